#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/blas_reference.h"
#include "core/sources/cuda_file/compiler_options.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/kernel_workload.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/library_source.h"
#include "core/sources/source.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

using KernelWorkloads = std::vector<std::shared_ptr<KernelWorkload>>;

struct FoundKernel {
  const KernelChoice& choice;
  std::vector<Coordinates> places;  ///< Of its instances, on the axes that are compiled in.
  CompiledFiles files;              ///< One for each place.
  KernelInstances instances;
  std::string name;
};

/// The sizes of a kernel are known before it is compiled only where the plan gives them.
std::vector<Coordinates> instance_coordinates(const KernelChoice& choice,
                                              const std::set<std::string>& axes,
                                              const SourceContext& context) {
  const std::string& sizes = choice.sizes.empty() ? context.order.plan.sizes : choice.sizes;
  std::vector<AxisGroup> brought;
  if (!context.space.has(kSizeAxis) && !sizes.empty())
    brought.push_back(axis_of_sizes(kSizeAxis, parse_sizes(sizes)));
  if (axes.contains(kSizeAxis) && brought.empty() && !context.space.has(kSizeAxis))
    throw InputError("sizes: they must be given, because {n} is compiled into the kernel.");
  return context.space.combinations(axes, brought);
}

void find_instances(FoundKernel& found, const Vocabulary& axes) {
  const KernelChoice& choice = found.choice;
  found.name = choice.name;
  for (std::size_t i = 0; i < found.places.size(); ++i) {
    const CompiledFile& file = *found.files[i];
    if (!file.error.empty()) {
      if (found.instances.axes.empty() && !names_an_instance(choice.name))
        throw InputError(file.error);
      found.instances.failures[found.places[i]] = first_error_in(file.error);
      continue;
    }
    const KernelInfo& kernel = (choice.is_call ? find_function : find_kernel)(
        file.listing, filled_in(choice.name, found.places[i]));
    if (choice.is_call &&
        std::ranges::count(file.listing.kernels, kernel.name, &KernelInfo::name) > 0)
      find_function({.kernels = file.listing.kernels}, kernel.name);
    check_choice(choice, kernel, axes);
    if (is_blas_reference(choice.reference))
      static_cast<void>(ProductRoles(kernel, choice.reference));
    found.instances.built.try_emplace(found.places[i], choice, found.files[i], kernel, axes);
    if (placeholders_in(choice.name).empty()) found.name = kernel.name;
  }
}

/// A misspelt name deserves better than the compiler's message.
void require_callable(const CompileRequest& request, const CompileSetting& setting) {
  const std::string name(function_in(request.instance));
  const auto plain = compile_all({{request.source}}, setting).front();
  if (plain->error.empty() && !names_an_instance(name)) {
    const KernelInfo& function = find_function(plain->listing, name);
    if (function.symbol.empty()) check_choice({}, function);
  }
}

std::vector<FoundKernel> compile_and_find(const SourceContext& context) {
  std::vector<FoundKernel> found;
  std::vector<CompileRequest> requests;
  for (const KernelChoice& choice : context.order.plan.kernels) {
    if (is_python(choice) || uses_capture(choice)) continue;
    if (!choice.inputs.empty())
      throw InputError(
          "inputs: only a Python function or a launcher of tensors takes it. To give a kernel the "
          "same values, make that function its reference.");
    const std::set<std::string> axes = axes_compiled_in(choice.source, choice.name, context.space);
    found.push_back({.choice = choice,
                     .places = instance_coordinates(choice, axes, context),
                     .instances = {axes}});
    for (const Coordinates& at : found.back().places)
      requests.push_back(request_at(choice.source, instance_name(choice), at));
    require_few_instances(requests.size(), axes);
  }
  const CompileSetting setting = compile_setting(context);
  const CompiledFiles files = compile_all(requests, setting);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (is_call(requests[i].instance) && !files[i]->error.empty())
      require_callable(requests[i], setting);
  }
  const auto has_failed = [](const auto& file) { return !file->error.empty(); };
  if (std::ranges::all_of(files, has_failed)) throw InputError(files.front()->error);
  for (auto next = files.begin(); FoundKernel & one : found) {
    one.files.assign(next, next + std::ssize(one.places));
    next += std::ssize(one.places);
    find_instances(one, context.space.vocabulary());
  }
  return found;
}

/// Kernels of one source share one listing.
void add_listings(std::vector<FoundKernel>& all) {
  for (auto one = all.begin(); one != all.end(); ++one) {
    const auto shares_source = [&](const FoundKernel& other) {
      return other.choice.source == one->choice.source && !other.instances.built.empty();
    };
    const auto first = std::ranges::find_if(all, shares_source);
    if (first < one) one->instances.listing = first->instances.listing;
    if (first != one) continue;
    CompiledFiles files;
    for (const FoundKernel& other : all) {
      if (shares_source(other)) files.insert(files.end(), other.files.begin(), other.files.end());
    }
    one->instances.listing = std::make_shared<const KernelListing>(joined_listing(files));
  }
}

/// Without a template's arguments where they are axes or long, and no other kernel needs them.
std::string title_of(const FoundKernel& one, const std::vector<FoundKernel>& all,
                     const std::string& name) {
  constexpr std::size_t kLongestTitle = 24;
  if (!one.choice.title.empty()) return one.choice.title;
  const std::string_view bare = template_name(name);
  const auto is_unwieldy = [&](const FoundKernel& kernel) {
    return kernel.name.size() > kLongestTitle || !placeholders_in(kernel.name).empty();
  };
  const bool is_alone = std::ranges::count_if(all, [&](const FoundKernel& other) {
                          return template_name(other.name) == bare && is_unwieldy(other);
                        }) == 1;
  return is_alone && is_unwieldy(one) && name.ends_with('>') ? std::string(bare) : name;
}

/// An instance that does not compile fails its own cases. If none compiles, or a file that has no
/// instances does not, this throws InputError.
KernelWorkloads build_kernel_workloads(const SourceContext& context) {
  std::vector<FoundKernel> found = compile_and_find(context);
  add_listings(found);
  const Plan& plan = context.order.plan;
  const auto index_of = [&](const FoundKernel& one) {
    return static_cast<std::size_t>(&one.choice - plan.kernels.data());
  };
  std::vector<KernelChoice> named = plan.kernels;
  for (const FoundKernel& one : found) named[index_of(one)].name = one.name;
  KernelWorkloads workloads;
  for (FoundKernel& one : found) {
    const std::string name = distinct_name(index_of(one), named, plan.workloads);
    workloads.push_back(std::make_shared<KernelWorkload>(
        WorkloadInfo{.name = name, .title = title_of(one, found, name), .choice = index_of(one)},
        one.choice, std::move(one.instances), context.space, context.device.multiprocessors));
  }
  const auto compiled = std::ranges::find_if(workloads, &KernelWorkload::first_instance);
  for (const auto& workload : workloads) {
    if (!workload->first_instance()) workload->copy_axes_of(**compiled);
  }
  return workloads;
}

class CudaFileSource : public UsersSource {
 public:
  std::vector<PlannedWorkload> load(const SourceContext& context) const override {
    std::vector<PlannedWorkload> all_planned;
    for (const auto& workload : build_kernel_workloads(context))
      all_planned.push_back({workload, workload->given().sizes, workload});
    return all_planned;
  }

  void list(const SourceContext& context) const override {
    const std::vector<KernelChoice>& kernels = context.order.plan.kernels;
    for (const KernelSource& source : files_in(context.order.plan)) {
      context.emit(list_kernels(source, instances_asked_of(source, kernels),
                                {context.device.architecture, context.order.files, context.stop},
                                context.space));
    }
  }

 private:
  bool takes(const KernelChoice& choice) const override {
    return !is_python(choice) && !uses_capture(choice);
  }
};

}  // namespace

const Source& cuda_file_source() {
  static const CudaFileSource source;
  return source;
}

}  // namespace syncscope
