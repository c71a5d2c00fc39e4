// The rules on real counters: of resources/kernels/limits.cu at 64 Mi on an H200, and of ten public
// tensor-core kernels on an H100.

#include "core/analysis/diagnosis.h"
#include "core/analysis/kernel_use.h"
#include "core/model/names.h"
#include "core/os/files.h"
#include "tests/support/limited_kernels.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

/// The file has a column for each kernel, with its time and then its counters.
std::map<std::string, Explanation> recorded_kernels(const std::string& file = "h200_counters.csv") {
  const std::string text = read_text_file(SYNCSCOPE_SOURCE "/tests/core/" + file);
  const auto lines = split(trimmed(text), '\n');
  const auto names = split(lines.at(0), ',');
  std::map<std::string, Explanation> kernels;
  for (std::size_t column = 1; column < names.size(); ++column) {
    Explanation one{{}, {}, {}, Duration{0.7}, 132, 66.9e12, {60 * kMi}};
    for (std::size_t row = 1; row < lines.size(); ++row) {
      const auto cells = split(lines[row], ',');
      one.counters[std::string(cells.at(0))] = std::stod(std::string(cells.at(column)));
    }
    one.time = Duration{one.counters.at("time_us")};
    if (one.counters.contains("resident_blocks"))
      one.resident_blocks = one.counters.at("resident_blocks");
    kernels[std::string(names[column])] = one;
  }
  return kernels;
}

TEST(RecordedCounters, EachKernelGetsItsLimitAloneAndItsFixGainsNoMoreThanWasSaid) {
  const auto kernels = recorded_kernels();
  for (const LimitedKernel& kernel : kLimitedKernels) {
    const Explanation& why = kernels.at(kernel.name);
    const std::vector<Limiter> limiters = diagnose(why).limiters;
    ASSERT_THAT(limiters, ElementsAre(Field(&Limiter::id, kernel.id))) << kernel.name;
    if (!kernel.fixed) continue;
    EXPECT_GE(kernels.at(kernel.fixed).time, limiters[0].floor.value_or(1) * why.time)
        << kernel.name;
  }
}

TEST(RecordedCounters, TheLinkInsideL2IsNotTakenForTheLimitOfAKernelThatStreams) {
  const auto kernels = recorded_kernels();
  EXPECT_EQ(diagnose(kernels.at("streaming")).regime, Regime::dram);
  EXPECT_EQ(diagnose(kernels.at("copying")).regime, Regime::latency);
  EXPECT_EQ(diagnose(kernels.at("strided")).regime, Regime::l2);
}

TEST(RecordedCounters, TheAdviceFitsWhatTheInstructionsAre) {
  const auto kernels = recorded_kernels();
  const auto main = [&](const char* name) { return findings_of(kernels.at(name), name).at(0); };
  EXPECT_TRUE(main("arithmetic").fact("mostly_arithmetic"));
  EXPECT_EQ(main("padded").id, "compute-bound");
  EXPECT_FALSE(main("padded").fact("mostly_arithmetic") || main("padded").fact("at_limit"));
  EXPECT_NEAR(main("in_doubles").number("fp32_share").value_or(0), 0.33, 0.005);
}

TEST(RecordedCounters, TensorCoreKernelsGetNsightComputesLimitAndNoImpossibleGain) {
  const auto kernels = recorded_kernels("h100_tensor_counters.csv");
  for (const auto& [name, id] : {std::pair{"wgmma_small_tiles", "memory-bound"},
                                 {"wgmma_pipelined", "memory-bound"},
                                 {"wgmma_persistent", "compute-bound"},
                                 {"wgmma_clusters", "compute-bound"},
                                 {"cublas", "compute-bound"},
                                 {"triton", "compute-bound"},
                                 {"cudnn_attention", "compute-bound"},
                                 {"flash_attention", "latency-bound"},
                                 {"wmma_from_global", "uncoalesced-access"},
                                 {"wmma_from_shared", "bank-conflicts"}}) {
    const Explanation& why = kernels.at(name);
    const std::vector<Limiter> limiters = diagnose(why).limiters;
    ASSERT_THAT(limiters, Not(IsEmpty())) << name;
    EXPECT_EQ(limiters[0].id, id) << name;
    EXPECT_TRUE(limiters.size() == 1 || std::string_view(name).starts_with("wmma")) << name;
    EXPECT_THAT(per_second(use_of(why).tensor_flops, limiters[0].floor.value_or(1) * why.time),
                AllOf(testing::Gt(200e12), testing::Lt(989e12)))
        << name;
  }
  EXPECT_TRUE(use_of(kernels.at("wgmma_persistent")).is_persistent);
  EXPECT_FALSE(use_of(kernels.at("wgmma_pipelined")).is_persistent);
  EXPECT_THAT(findings_of(kernels.at("wmma_from_shared"), "k").at(0).remedy,
              HasSubstr("by 16 bytes"));
}

}  // namespace
}  // namespace syncscope
