#include "core/sources/cuda_file/blas_reference.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/model/names.h"
#include "core/sources/cuda_file/kernel_job.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/parameter_names.h"

namespace syncscope {
namespace {

/// Whether each of A, B and C is column-major.
std::array<bool, 3> layouts_in(std::string_view reference) {
  const std::size_t colon = reference.find(':');
  std::string layout = colon == reference.npos ? "row" : lower_case(reference.substr(colon + 1));
  if (layout == "row" || layout == "col" || layout == "column") layout.assign(3, layout[0]);
  if (layout.size() != 3 || layout.find_first_not_of("rc") != layout.npos)
    throw InputError(fmt::format(
        "reference: {} is not a layout. Give row, column, or r or c for each of A, B and C, as in "
        "cublas:rcr.",
        in_quotes(layout)));
  return {layout[0] == 'c', layout[1] == 'c', layout[2] == 'c'};
}

class BlasInstance : public Instance {
 public:
  BlasInstance(const KernelWorkload& kernel, const Site& site, std::uint32_t seed)
      : site_(site),
        buffers_(kernel, site, seed),
        roles_(kernel.instance_at(site.request.at).kernel, kernel.given().reference) {}

  std::size_t count_arrays() override { return buffers_.count_arrays(); }
  Array open(std::size_t index) override {
    Array array = buffers_.open(index);
    // The kernel may ignore the old C where the product does not.
    array.is_output = false;
    return array;
  }

  void run(std::optional<std::uint32_t> /*seed*/) override { multiply(arrays()); }

  std::optional<ValuesInDouble> run_in_double(std::uint32_t /*seed*/) override {
    ValuesInDouble values{arrays()};
    for (const std::size_t parameter : roles_.matrices()) {
      Array& matrix = values.arrays[buffer_index(buffers_.arguments(), parameter)];
      const std::shared_ptr<Buffer> memory =
          site_.device.allocate(MemoryKind::device, Bytes{matrix.view.count} * sizeof(double));
      const Array wide{.view = {Scalar::f64, memory->data(), matrix.view.count},
                       .is_on_device = true,
                       .digits = digits_of(Scalar::f64),
                       .owner = memory};
      tools_.transform(matrix, wide);
      matrix = wide;
    }
    multiply(values.arrays);
    return values;
  }

 private:
  std::vector<Array> arrays() {
    std::vector<Array> all(count_arrays());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = open(i);
    return all;
  }

  void multiply(const std::vector<Array>& all) {
    const auto array_of = [&](std::size_t parameter) {
      return all[buffer_index(buffers_.arguments(), parameter)];
    };
    MatrixProduct product = roles_.product_in(buffers_.arguments(), [&](std::size_t parameter) {
      return tools_.value_at(array_of(parameter), 0);
    });
    for (std::size_t i = 0; i < product.matrices.size(); ++i) {
      const ArrayView matrix = array_of(roles_.matrices().at(i)).view;
      product.matrices.at(i) = static_cast<std::byte*>(matrix.data);
      product.scalar = matrix.scalar;
    }
    site_.device.multiply(site_.stream, product);
    tools_.wait();
  }

  Site site_;
  KernelJob buffers_;
  ProductRoles roles_;
  ArrayTools tools_{site_.device, site_.stream};
};

}  // namespace

std::unique_ptr<Instance> make_blas_instance(const KernelWorkload& kernel, const Site& site,
                                             std::uint32_t seed) {
  return std::make_unique<BlasInstance>(kernel, site, seed);
}

bool is_blas_reference(std::string_view reference) {
  const std::string name = lower_case(reference.substr(0, reference.find(':')));
  return name == "cublas" || name == "cublas-sgemm" || name == "cublas-hgemm";
}

std::string blas_title(std::string_view reference) {
  const std::array<bool, 3> by_columns = layouts_in(reference);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < by_columns.size(); ++i) {
    if (by_columns.at(i)) names.emplace_back(1, "ABC"[i]);
  }
  if (names.empty() || names.size() == by_columns.size())
    return names.empty() ? "cuBLAS (row-major)" : "cuBLAS (column-major)";
  return fmt::format("cuBLAS ({} column-major)", format_list(names));
}

ProductRoles::ProductRoles(const KernelInfo& kernel, std::string_view reference)
    : is_column_major_(layouts_in(reference)), title_(blas_title(reference)) {
  std::vector<std::size_t> pointers;
  std::vector<ValueType> types;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const ValueType& type = types.emplace_back(value_type_of(kernel.parameters[i]));
    const std::string name = name_in_words(kernel.parameters[i].name);
    for (const char* role : {"a", "b", "c", "m", "n", "k", "alpha", "beta", "lda", "ldb", "ldc"}) {
      if (has_any_word(name, {role}) && !(names_a_pitch(name) && role[1] == '\0'))
        named_.emplace(role, i);
    }
    if (type.pointers == 1 && type.scalar && name != "alpha" && name != "beta")
      pointers.push_back(i);
    if (type.pointers == 0 && type.is_integer() && !names_a_pitch(name) && !names_a_tuning(name))
      sides_.push_back(i);
  }
  const auto has_all = [&](std::initializer_list<const char*> roles) {
    return std::ranges::all_of(roles, [&](const char* role) { return named_.contains(role); });
  };
  if (has_all({"m", "n", "k"})) sides_ = {named_["m"], named_["n"], named_["k"]};
  if (sides_.size() == 1) sides_.assign(3, sides_[0]);
  // The one that is not const is the product, and else the last.
  std::ranges::stable_sort(pointers, {}, [&](std::size_t i) { return !types[i].is_const; });
  if (has_all({"a", "b", "c"})) pointers = {named_["a"], named_["b"], named_["c"]};
  const auto is_like_first = [&](std::size_t i) {
    return types[i].pointers == 1 && types[i].scalar == types[pointers[0]].scalar &&
           is_real(types[i].scalar.value_or(Scalar::u8));
  };
  if (pointers.size() != 3 || sides_.size() != 3 || !std::ranges::all_of(pointers, is_like_first)) {
    throw InputError(fmt::format(
        "reference: cuBLAS can only check a matrix multiplication, which takes three buffers of "
        "one floating-point type and either M, N and K or a single size. {} does not.",
        signature_of(kernel)));
  }
  std::ranges::copy(pointers, matrices_.begin());
}

MatrixProduct ProductRoles::product_in(const KernelLaunch& launch,
                                       const std::function<double(std::size_t)>& scalar_at) const {
  const auto number = [&](const char* role, double otherwise) {
    const auto found = named_.find(role);
    if (found == named_.end()) return otherwise;
    return launch.arguments[found->second].fill ? scalar_at(found->second)
                                                : launch.arguments[found->second].number;
  };
  const double m = launch.arguments[sides_[0]].number;
  const double n = launch.arguments[sides_[1]].number;
  const double k = launch.arguments[sides_[2]].number;
  const auto sizes = [](double a, double b, double c) {
    return std::array{static_cast<Size>(a), static_cast<Size>(b), static_cast<Size>(c)};
  };
  // How many rows or columns each has, and how long those are.
  std::array<Size, 3> lines = sizes(m, k, m);
  std::array<Size, 3> lengths = sizes(k, n, n);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_column_major_.at(i)) std::swap(lines.at(i), lengths.at(i));
  }
  const auto pitch = [&](const char* role, Size length) {
    return number(role, static_cast<double>(length));
  };
  const MatrixProduct product{
      .scalar = launch.arguments[matrices_[2]].fill.value_or(ElementFill{}).scalar,
      .sides = sizes(m, n, k),
      .pitches =
          sizes(pitch("lda", lengths[0]), pitch("ldb", lengths[1]), pitch("ldc", lengths[2])),
      .alpha = number("alpha", 1),
      .beta = number("beta", 0),
      .is_column_major = is_column_major_};
  for (std::size_t i = 0; i < matrices_.size(); ++i) {
    const LaunchArgument& matrix = launch.arguments[matrices_.at(i)];
    const Size needed = (lines.at(i) - 1) * product.pitches.at(i) + lengths.at(i);
    if (matrix.count >= needed) continue;
    throw PointError(Status::wrong_result,
                     fmt::format("it uses {} values of {}, but {} uses {} for M = {}, N = {} "
                                 "and K = {}",
                                 matrix.count, matrix.key, title_, needed, m, n, k));
  }
  return product;
}

}  // namespace syncscope
