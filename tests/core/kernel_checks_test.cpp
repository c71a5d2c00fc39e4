#include "core/sources/cuda_file/kernel_workload.h"
#include "core/timers/rig.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

class KernelChecks : public testing::Test {
 protected:
  static std::shared_ptr<KernelWorkload> pretend(const std::string& symbol,
                                                 const KernelChoice& choice = {},
                                                 const std::vector<std::string>& parameters = {
                                                     "float* out", "float const* in", "int n"}) {
    KernelInstances instances;
    instances.built.try_emplace({}, choice, std::make_shared<CompiledFile>(),
                                kernel_with(parameters, symbol));
    return std::make_shared<KernelWorkload>(WorkloadInfo{symbol, symbol}, choice,
                                            std::move(instances));
  }

  /// "ok", or the status and the reason.
  std::string outcome_of(const Subject& subject) {
    try {
      return name_of(
          rig.measure(rig.prepare_and_check(subject), find_timer("synced"), {.count = 3}).status);
    } catch (const PointError& error) {
      return name_of(error.status()) + ": " + error.what();
    }
  }

  std::string compared(const std::string& symbol, const KernelChoice& choice = {}) {
    const auto variant = pretend(symbol, choice);
    const auto reference = pretend("copies");
    variant->compare_with(*reference);
    return outcome_of({*variant, at_size(100)});
  }

  PretendGpuBackend backend;
  std::unique_ptr<Device> device = backend.open(backend.survey().devices.front());
  Rig rig{*device, backend.catalogue(), [](const Record&) {}, {}};
};

TEST_F(KernelChecks, AWriteOutOfBoundsFailsEvenWhenItCopiesAnotherGuardZone) {
  EXPECT_EQ(outcome_of({*pretend("unbounded"), at_size(1024)}), "ok");
  for (const CacheMode cache : {CacheMode::hot, CacheMode::rotate}) {
    EXPECT_THAT(
        outcome_of({*pretend("unbounded"), at_size(1000), cache}),
        AllOf(StartsWith("failed"), HasSubstr(" out"), HasSubstr("1000"), HasSubstr("1023")));
  }
  EXPECT_THAT(outcome_of({*pretend("underruns"), at_size(8)}),
              AllOf(StartsWith("failed"), HasSubstr(" out"), HasSubstr("-2")));
}

TEST_F(KernelChecks, AnOverrunThatOnlyLaterLaunchesMakeIsCaughtToo) {
  EXPECT_THAT(outcome_of({*pretend("creeps"), at_size(8)}),
              AllOf(StartsWith("failed"), HasSubstr("index 8")));
}

TEST_F(KernelChecks, RotatedCopiesAreEachWithinTheirMemory) {
  EXPECT_EQ(outcome_of({*pretend("copies"), at_size(20'001), CacheMode::rotate}), "ok");
}

TEST_F(KernelChecks, RoundingPassesAndOneWrongValueDoesNot) {
  EXPECT_EQ(compared("nearly"), "ok");
  EXPECT_THAT(compared("nearly", {.tolerance = "0"}), StartsWith("wrong-result"));
  EXPECT_THAT(compared("slips"),
              AllOf(StartsWith("wrong-result: out"), HasSubstr("1 of 100"), HasSubstr("index 99")));
  EXPECT_EQ(compared("slips", {.tolerance = "0.1"}), "ok");
}

TEST_F(KernelChecks, AKernelMustDoItsWorkInTheTimedLaunchesToo) {
  bool works = true;
  pretend_bodies()["lazy"] = [&](const LaunchShape&, void** arguments) {
    if (works)
      std::copy_n(*static_cast<float**>(arguments[1]), 100, *static_cast<float**>(arguments[0]));
  };
  const auto lazy = pretend("lazy");
  const auto reference = pretend("copies");
  lazy->compare_with(*reference);
  const Subject subject{*lazy, at_size(100)};
  const CheckedJob checked = rig.prepare_and_check(subject);
  const auto measure = [&] { return rig.measure(checked, find_timer("synced"), {.count = 3}); };
  EXPECT_EQ(measure().status, Status::ok);
  works = false;
  EXPECT_THAT(measure, testing::ThrowsMessage<PointError>(HasSubstr("in a timed call")));
  pretend_bodies().erase("lazy");
}

TEST_F(KernelChecks, KernelsAreComparedOnlyOnTheSameInputs) {
  EXPECT_THAT(compared("copies", {.arguments = {{"in", "zero"}}}),
              AllOf(StartsWith("failed"), HasSubstr("fill")));
  EXPECT_THAT(refusal_of([] {
                pretend("a")->compare_with(*pretend("b", {}, {"double* out", "double const* in"}));
              }),
              StartsWith("reference:"));
}

TEST_F(KernelChecks, ALaunchThatCannotBeMadeFailsItsPointWithTheCause) {
  EXPECT_THAT(outcome_of({*pretend("copies", {.block = "1024"}), at_size(8)}),
              AllOf(StartsWith("failed"), HasSubstr("1024"), HasSubstr("512")));
  EXPECT_THAT(outcome_of({*pretend("copies"), {{"n", 8}, {"block", 1024}}}),
              StartsWith("unsupported"));
  EXPECT_THAT(outcome_of({*pretend("copies", {.grid = "n/256"}), at_size(8)}),
              StartsWith("failed: grid:"));
}

TEST_F(KernelChecks, BytesAndFlopsComeFromTheirExpressions) {
  const auto counted = pretend("copies", {.bytes = "8*n", .flops = "n"});
  EXPECT_EQ(counted->work(at_size(64)), (Work{512, 64, {512}}));
  EXPECT_EQ(counted->info().limit, Limit::memory);
  EXPECT_EQ(pretend("copies")->info().limit, Limit::none);
}

}  // namespace
}  // namespace syncscope
