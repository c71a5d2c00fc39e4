#include <fmt/format.h>

#include "core/io/plan_file.h"
#include "core/sources/cuda_file/blas_reference.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/tensor_launcher.h"
#include "core/sources/source_files.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

class UserFunctions : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  }

  KernelScratch scratch;
};

constexpr const char* kFunctionsAndKernels = R"cu(
typedef float real;
__constant__ double taps[3], gain;
__global__ void fill(real* out, int n) { out[blockIdx.x] = taps[n] * gain; }
__global__ void lonely() {}
__device__ int on_device(int x) { return x; }
int elsewhere(int);
int on_cpu(int x) { return x + 1; }
struct Runner { void method() { lonely<<<1, 1>>>(); } };
namespace ns { static void run(real* __restrict__ out, const int n, cudaStream_t stream = 0) { fill<<<n, 1, 0, stream>>>(out, n); } }
extern "C" { cudaError_t both(real* out, int rows, int cols) { ns::run(out, elsewhere(rows * cols)); lonely<<<1, 1>>>(); return cudaSuccess; } }
template <class T> void typed(T* out, const size_t& n) { fill<<<1, 1>>>((real*)out, n); }
int never_defined();
int main() { both(nullptr, never_defined(), 1); }
)cu";

TEST_F(UserFunctions, ThoseThatUseTheGpuAreListedWithTheirKernels) {
  const KernelListing listing = list_kernels({scratch.write("a.cu", kFunctionsAndKernels)}, {}, {});
  EXPECT_THAT(listing.functions,
              ElementsAre(Field(&KernelInfo::name, "ns::run"), Field(&KernelInfo::name, "both"),
                          Field(&KernelInfo::name, "typed")));
  EXPECT_THAT(find_function(listing, "both").launches, ElementsAre("fill", "lonely"));
  const KernelInfo fill = find_kernel(listing, "fill");
  EXPECT_EQ(launcher_of(fill, listing), &listing.functions.front());
  EXPECT_EQ(flags_to_call(find_function(listing, "both")),
            "--call both --axis rows=4096 --axis cols=4096");
  EXPECT_THAT(refusal_of([&] { find_function(listing, "fill"); }),
              AllOf(HasSubstr("--kernel"), HasSubstr("ns::run")));
  EXPECT_THAT(refusal_of([&] { find_kernel(listing, "both"); }), HasSubstr("--call"));

  const KernelLaunch launch =
      LaunchRule(with_guesses({.arguments = {{"taps", "range(1, 2)"}, {"gain", "0.5"}}}, fill),
                 fill)
          .at(at_size(2));
  EXPECT_EQ(launch.constants.at("taps").bytes(), Bytes{24});
  EXPECT_EQ(launch.constants.at("gain").fill.value_or(ElementFill{}).value, 0.5);
}

TEST_F(UserFunctions, ALibraryHasTheirTypesAndLinksOnlyWhatTheyNeed) {
  KernelSource source{scratch.write("a.cu", kFunctionsAndKernels)};
  const KernelListing listing = list_kernels(source, {"call ns::run", "call typed<double>"}, {});
  EXPECT_EQ(signature_of(find_function(listing, "ns::run")),
            "ns::run(float* out, int n, cudaStream_t stream)");
  EXPECT_EQ(signature_of(find_function(listing, "typed<double>")),
            "typed<double>(double* out, unsigned long n)");
  EXPECT_THAT(refusal_of([&] { list_kernels(source, {"call both"}, {}); }),
              AllOf(HasSubstr("elsewhere(int)"), HasSubstr("--source")));
  source.sources = {scratch.write("it's more.cpp",
                                  "int elsewhere(int x) { return x; }\nint main() { return 0; }")};
  EXPECT_FALSE(find_function(list_kernels(source, {"call both"}, {}), "both").is_declared_only);
  EXPECT_THAT(refusal_of([&] { list_kernels(source, {"call f(); int x"}, {}); }),
              AllOf(StartsWith("call:"), HasSubstr("f(); int x")));
}

TEST_F(UserFunctions, ANeighbouringCommonFolderIsFoundAndAMissingHeaderIsNamed) {
  std::filesystem::create_directories(scratch / "Samples/one");
  std::filesystem::create_directories(scratch / "Common");
  const KernelSource source{scratch.write(
      "Samples/one/a.cu", "#include <helper_things.h>\n__global__ void k(Real* x) {}")};
  EXPECT_THAT(refusal_of([&] { list_kernels(source, {}, {}); }),
              AllOf(HasSubstr("helper_things.h"), HasSubstr(" -I")));
  scratch.write("Common/helper_things.h", "typedef double Real;");
  EXPECT_EQ(
      signature_of(list_kernels(source, {}, {.shipped = gather_sources(source)}).kernels.at(0)),
      "k(double* x)");
}

class ArgumentFills : public testing::Test {
 protected:
  static LaunchArgument supplied(const std::string& parameter, const std::string& text) {
    const KernelInfo kernel = kernel_with({parameter, "int n"});
    return LaunchRule(with_guesses({.arguments = {{"1", text}}}, kernel), kernel)
        .at({{"n", 4}, {"sms", 132}})
        .arguments[0];
  }

  static std::string refusal(const std::string& parameter, const std::string& text) {
    return refusal_of([&] { supplied(parameter, text); });
  }

  std::string saved(const std::string& header, std::size_t bytes) const {
    using namespace std::string_literals;
    return scratch.write("a b.npy", "\x93NUMPY\x01\x00\x76\x00"s + fmt::format("{:117}\n", header) +
                                        std::string(bytes, 'x'));
  }

  Scratch scratch;
};

TEST_F(ArgumentFills, ALengthIsAWholeNumberAndARangeHasTwoEnds) {
  EXPECT_THAT(refusal("float* x", "0.5"), HasSubstr("x=:0.5"));
  EXPECT_THAT(refusal("float* x", "n/8"), HasSubstr("x=:0.5"));
  EXPECT_EQ(supplied("float* x", ":0.5").count, 4U);
  EXPECT_EQ(supplied("float* x", "n/3").count, 1U);
  EXPECT_EQ(supplied("int* x", "range(-2, 2*n)").fill.value_or(ElementFill{}).end, 8);
  EXPECT_THAT(refusal("float* x", "range(2, 1)"),
              AllOf(StartsWith("argument x:"), HasSubstr("range")));
  EXPECT_THAT(refusal("float* x", "range(2)"), HasSubstr("2 values"));
}

TEST_F(ArgumentFills, InfinityMustBeWrittenAndTheNumberOfSmsHasAName) {
  EXPECT_EQ(supplied("float x", "-inf").number, -INFINITY);
  EXPECT_EQ(supplied("float* x", "n:inf").fill.value_or(ElementFill{}).value, INFINITY);
  EXPECT_THAT(refusal("float x", "min(1/0, 3)"), StartsWith("argument x:"));
  EXPECT_THAT(refusal("int x", "inf"), HasSubstr("2147483647"));
  EXPECT_EQ(supplied("int x", "2*sms").number, 264);
}

TEST_F(ArgumentFills, AnArrayFileGivesItsLengthOrTheCauseOfItsRefusal) {
  const std::string floats = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";
  const LaunchArgument argument = supplied("float* x", saved(floats, 24));
  EXPECT_EQ(argument.count, 6U);
  EXPECT_EQ(argument.file->bytes(), std::string(24, 'x'));
  EXPECT_THAT(refusal("float* x", "2*n:" + saved(floats, 24)), HasSubstr("8 values"));
  EXPECT_THAT(refusal("double* x", saved(floats, 24)),
              AllOf(HasSubstr("float32"), HasSubstr("float64")));
  EXPECT_THAT(refusal("float* x", saved(floats, 23)), HasSubstr("truncated"));
  EXPECT_THAT(
      refusal("float* x", saved("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }", 24)),
      HasSubstr("ascontiguousarray"));
  EXPECT_THAT(
      refusal("float* x", saved("{'descr': '>f4', 'fortran_order': False, 'shape': (), }", 4)),
      HasSubstr("little-endian"));
  EXPECT_THAT(refusal("float* x", scratch.write("text.npy", "1, 2, 3")), HasSubstr("numpy.save"));
  EXPECT_THAT(refusal("float* x", "missing.npy"), HasSubstr("missing.npy"));
}

TEST(TensorFunctions, AFunctionOfThemIsNotOfferedSinceItNeedsShapes) {
  KernelInfo function = kernel_with({"torch::Tensor a"}, "binding");
  function.is_host = true;
  function.launches = {"k"};
  EXPECT_EQ(refusal_of([&] { check_choice({}, function); }), "");
  EXPECT_EQ(launcher_of(kernel_with({}), {.functions = {function}}), nullptr);
}

TEST(ParameterNames, MatchByTheirWords) {
  const auto guess_for = [](const std::string& name) {
    return with_guesses({}, kernel_with({"float* out", "int " + name, "int n"})).arguments.at(name);
  };
  for (const char* name : {"color", "arrow", "inside", "counter", "dimmer"})
    EXPECT_EQ(guess_for(name), "1") << name;
  for (const char* name : {"cols", "ncols", "numRows", "out_col", "seqlen", "imageW", "numel"})
    EXPECT_EQ(guess_for(name), "n") << name;
  EXPECT_EQ(guess_for("block_size"), "block");
  EXPECT_EQ(with_guesses({}, kernel_with({"float* out", "int n", "int block_size"}),
                         {{"n", {8}}, {"block_size", {64}}})
                .block,
            "block_size");
}

TEST(BlasReference, FindsThePartsOfAProductByNameOrByOrder) {
  EXPECT_THAT(ProductRoles(kernel_with({"int M", "int N", "int K", "float* d_C", "float* d_A",
                                        "float* d_B"}),
                           "cublas")
                  .matrices(),
              ElementsAre(4, 5, 3));
  EXPECT_THAT(
      ProductRoles(kernel_with({"float* out", "float const* x", "float const* y", "int side"}),
                   "cublas")
          .matrices(),
      ElementsAre(1, 2, 0));
  EXPECT_THAT(
      refusal_of([] {
        return ProductRoles(kernel_with({"float* out", "float const* in", "int n"}), "cublas");
      }),
      StartsWith("reference:"));
}

TEST(BlasReference, TakesALayoutForEachMatrix) {
  EXPECT_EQ(blas_title("cublas"), "cuBLAS (row-major)");
  EXPECT_EQ(blas_title("cublas:ccc"), blas_title("cublas:column"));
  EXPECT_EQ(blas_title("cublas:rcr"), "cuBLAS (B column-major)");
  EXPECT_THAT(refusal_of([] { blas_title("cublas:rxr"); }), StartsWith("reference:"));
}

TEST_F(UserFunctions, AGlobalThatOnlyOtherCodeSetsIsNoticedAndMainIsOffered) {
  const KernelListing listing =
      list_kernels({scratch.write("a.cu", R"cu(
int calls, sms = 0, tile = 4;
void init() { tile = 8; cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0); }
__global__ void k(float* x) {}
void needs_init(float* x) { k<<<sms, tile>>>(x); }
void does_init(float* x) { init(); calls++; k<<<sms, calls>>>(x); }
void shadows(float* x, int sms) { k<<<sms, 1>>>(x); }
__global__ void unused() {}
int main() { does_init(0); })cu")},
                   {"call needs_init", "call does_init", "call shadows"}, {});
  EXPECT_THAT(find_function(listing, "needs_init").unset_globals,
              ElementsAre(testing::Pair("sms", Contains("init()"))));
  EXPECT_THAT(find_function(listing, "does_init").unset_globals, IsEmpty());
  EXPECT_THAT(find_function(listing, "shadows").unset_globals, IsEmpty());
  EXPECT_EQ(flags_for_real_launch(find_kernel(listing, "k"), listing), "--from-main --kernel k");
  EXPECT_EQ(flags_for_real_launch(find_kernel(listing, "unused"), listing), "");
}

TEST_F(UserFunctions, ALauncherOfTensorsIsToldByItsTextAndGetsTensorsOfItsShapes) {
  KernelChoice choice{.source = {scratch.write("a.cu", R"cu(#include <torch/types.h>
#define CHECK(x) \
  if (!x) { fail();
// void forward(float* old) {
torch::Tensor forward(const torch::Tensor& a, at::Tensor b, float scale) { return a; }
void plain(float* a /* no Tensor */) {})cu")},
                      .name = "forward",
                      .arguments = {{"a", "M,8:bf16"}},
                      .is_call = true};
  ASSERT_TRUE(is_tensor_launcher(choice));
  const PythonTwin twin = python_twin_of(choice, {}, "/m.so", 0, {{"M", {4}}});
  EXPECT_THAT(twin.text,
              HasSubstr("[_made(torch.bfloat16, p0, p1), _made(torch.float32, p2), float(p3)]"));
  EXPECT_THAT(twin.made_up, ElementsAre("a", "b"));
  choice.arguments["a"] = "M:halve";
  EXPECT_THAT(refusal_of([&] {
                python_twin_of(choice, {}, "/m.so", 0, {{"M", {4}}});
              }),
              HasSubstr("half"));
  choice.name = "plain";
  EXPECT_FALSE(is_tensor_launcher(choice));
}

TEST(CallPlan, KeepsItsFunctionAndHowItIsBuilt) {
  const Plan plan = parse_plan(
      R"({"kernels": [{"file": "a.cu", "call": "solve", "setup": "init", "sources": ["b.cu"], "libraries": ["z"]}]})");
  EXPECT_TRUE(plan.kernels.at(0).is_call);
  EXPECT_EQ(plan.kernels[0].source.setup, "init");
  EXPECT_EQ(parse_plan(format_plan(plan)), plan);
  EXPECT_THAT(refusal_of([] {
                parse_plan(R"({"kernels": [{"file": "a.cu", "call": "f", "name": "k"}]})");
              }),
              HasSubstr("call"));
}

}  // namespace
}  // namespace syncscope
