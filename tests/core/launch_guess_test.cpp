#include "core/sources/cuda_file/launch_guess.h"

#include "core/sources/cuda_file/axis_use.h"
#include "core/sources/cuda_file/launch_rule.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

using ArgumentTexts = std::map<std::string, std::string>;

KernelLaunch launch_of(const KernelChoice& choice, const KernelInfo& kernel, Size n,
                       std::optional<Size> threads = {}) {
  Coordinates at = at_size(n);
  if (threads) at[kBlockAxis] = *threads;
  return LaunchRule(with_guesses(choice, kernel), kernel).at(at);
}

std::string choice_refusal(const KernelChoice& choice, const std::vector<std::string>& parameters) {
  return refusal_of([&] { check_choice(choice, kernel_with(parameters)); });
}

TEST(LaunchGuess, TheCommonShapeNeedsNoSettings) {
  const KernelInfo kernel =
      kernel_with({"float* out", "int const* index", "float a", "int offset", "int count"});
  EXPECT_EQ(with_guesses({}, kernel).arguments, (ArgumentTexts{{"out", "n:random"},
                                                               {"index", "n:index(n)"},
                                                               {"a", "0.5"},
                                                               {"offset", "0"},
                                                               {"count", "n"}}));
  const KernelLaunch launch = launch_of({}, kernel, 1000);
  EXPECT_THAT(launch.shape.grid, ElementsAre(4, 1, 1));
  EXPECT_EQ(launch.arguments[0].bytes().count, 4000U);
  EXPECT_EQ(read_scalar(launch.arguments[4].value.data(), Scalar::i32), 1000);
}

TEST(LaunchGuess, TheCodeDecidesTheGridAndTheSharedMemory) {
  KernelInfo kernel = kernel_with({"double* out", "int side"});
  kernel.dimensions = 2;
  kernel.uses_dynamic_shared = true;
  kernel.most_threads = 128;
  const KernelLaunch launch = launch_of({}, kernel, 20);
  EXPECT_THAT(launch.shape.block, ElementsAre(8, 8, 1));
  EXPECT_THAT(launch.shape.grid, ElementsAre(3, 3, 1));
  EXPECT_EQ(launch.shape.shared.count, 8U * 64);
  EXPECT_EQ(launch.arguments[0].count, 400U);
  EXPECT_THAT(launch_of({}, kernel, 20, 32).shape.block, ElementsAre(8, 4, 1));
}

TEST(LaunchGuess, WithNoCountTheBuffersCoverTheGrid) {
  EXPECT_EQ(launch_of({}, kernel_with({"float4* data"}), 1000).arguments[0].count, 4U * 1024);
  EXPECT_EQ(with_guesses({}, kernel_with({"float* data", "int iterations"})).arguments,
            (ArgumentTexts{{"data", "grid*block:random"}, {"iterations", "1"}}));
}

TEST(LaunchGuess, SizesFollowTheGrowthOfTheBuffers) {
  const KernelInfo kernel = kernel_with({"float* data", "int n"});
  EXPECT_EQ(with_guesses({}, kernel).sizes, "1K:64M:x4");
  EXPECT_EQ(with_guesses({.arguments = {{"data", "n*n"}}}, kernel).sizes, "32:8K:x2");
  EXPECT_EQ(with_guesses({}, kernel_with({"int M", "int N", "int K", "float* C"})).sizes,
            "32:2K:x2");
}

TEST(LaunchGuess, WhatIsGivenStaysAndPositionsCountFromOne) {
  const KernelInfo kernel = kernel_with({"float* a", "float* b", "int "});
  const KernelChoice whole =
      with_guesses({.block = "64", .arguments = {{"1", "2*n"}, {"b", "zero"}, {"3", "7"}}}, kernel);
  EXPECT_EQ(whole.block, "64");
  EXPECT_EQ(whole.arguments, (ArgumentTexts{{"a", "2*n:random"}, {"b", "n:zero"}, {"3", "7"}}));
  EXPECT_EQ(with_guesses(whole, kernel), whole);
}

TEST(LaunchGuess, WhatCannotBeSuppliedIsRefusedByName) {
  EXPECT_THAT(choice_refusal({}, {"Params p"}),
              AllOf(StartsWith("argument p:"), HasSubstr("Params")));
  EXPECT_THAT(choice_refusal({}, {"float** rows"}), StartsWith("argument rows:"));
  EXPECT_THAT(choice_refusal({}, {"Body* bodies"}), StartsWith("argument bodies:"));
  EXPECT_EQ(choice_refusal({.arguments = {{"p", "zero"}, {"rows", "null"}, {"bodies", "16*n"}}},
                           {"Params p", "float** rows", "Body* bodies"}),
            "");
}

TEST(LaunchGuess, ABadSettingNamesItsField) {
  const std::vector<std::string> usual{"float* x", "int n"};
  EXPECT_THAT(choice_refusal({.grid = "1,2,3,4"}, usual), StartsWith("grid:"));
  EXPECT_THAT(choice_refusal({.blocks = "2048"}, usual), StartsWith("blocks:"));
  EXPECT_THAT(choice_refusal({.flops = "2*"}, usual), StartsWith("flops:"));
  EXPECT_THAT(choice_refusal({.arguments = {{"y", "1"}}}, usual), HasSubstr("k(float* x, int n)"));
  EXPECT_THAT(choice_refusal({.arguments = {{"x", "n:randm"}}}, usual), HasSubstr("\"random\""));
  EXPECT_THAT(choice_refusal({.arguments = {{"n", "1, 2"}}}, usual), StartsWith("argument n:"));
}

TEST(LaunchGuess, ACountThatDoesNotFitItsTypeIsNotWrappedRound) {
  EXPECT_THAT(refusal_of([] {
                launch_of({}, kernel_with({"char* x", "int n"}), 2 * kGi);
              }),
              AllOf(StartsWith("argument n:"), HasSubstr("2147483647")));
}

TEST(LaunchGuess, AKernelIsFoundByAnyNameThatIsNotAmbiguous) {
  const KernelListing listing{
      "a.cu",
      {{"ns::add<float, 4>", "s1"}, {"ns::add<int, 4>", "s2"}, {"ns::sum", "s3"}, {"later", ""}}};
  EXPECT_EQ(find_kernel(listing, "ns::add<int,4>").symbol, "s2");
  EXPECT_EQ(find_kernel(listing, "sum").symbol, "s3");
  EXPECT_THAT(refusal_of([&] { find_kernel(listing, "add"); }),
              HasSubstr("ns::add<float, 4>; ns::add<int, 4>."));
  EXPECT_THAT(refusal_of([&] { check_choice({}, find_kernel(listing, "later")); }),
              HasSubstr("later is a template"));
}

TEST(LaunchGuess, AScalarTakesTheAxisOfItsNameAndTheBuffersFollow) {
  KernelInfo gemm = kernel_with(
      {"int M", "int N", "int K", "float alpha", "float const* A", "float const* B", "float* C"});
  gemm.dimensions = 2;
  const Vocabulary axes = Space(Plan{.axes = {{"M,K", "8x4"}, {"alpha", "2"}}}).vocabulary();
  const KernelChoice guess = with_guesses({}, gemm, axes);
  EXPECT_EQ(guess.arguments, (ArgumentTexts{{"M", "M"},
                                            {"N", "n"},
                                            {"K", "K"},
                                            {"alpha", "alpha"},
                                            {"A", "M*K:random"},
                                            {"B", "K*n:random"},
                                            {"C", "M*n:random"}}));
  EXPECT_EQ(guess.grid, "ceil(n/block.x), ceil(M/block.y)");
  EXPECT_EQ(with_guesses({.arguments = {{"K", "2*K"}}}, gemm, axes).arguments.at("A"),
            "M*(2*K):random");
}

TEST(LaunchGuess, AnAxisIsAShapeIfItChangesTheWorkAndOtherwiseTuning) {
  const Space space(
      Plan{.axes = {{"rows", "8,16"}, {"cols", "4"}, {"TILE", "2,4"}, {"threads", "32,64"}}});
  KernelInfo kernel = kernel_with({"float* out", "int rows", "int cols"});
  kernel.dimensions = 2;
  const auto use_of = [&](const KernelChoice& given) {
    const auto reads =
        LaunchRule(with_guesses(given, kernel, space.vocabulary()), kernel, space.vocabulary())
            .reads();
    const AxisRoles roles = roles_of(reads, {"TILE"}, space);
    return std::pair(roles, doubt_about(given, roles, {"TILE"}, space));
  };
  EXPECT_EQ(use_of({.grid = "rows/TILE", .block = "threads"}),
            std::pair(AxisRoles{{"rows", Role::shape},
                                {"cols", Role::shape},
                                {"TILE", Role::tuning},
                                {"threads", Role::tuning}},
                      std::string()));
  EXPECT_THAT(use_of({}).second, HasSubstr("TILE"));
  EXPECT_THAT(use_of({.block = "TILE,TILE"}).second, IsEmpty());
}

}  // namespace
}  // namespace syncscope
