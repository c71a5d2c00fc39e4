#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "core/findings/profile_kinds.h"
#include "core/findings/recording_gap_kinds.h"
#include "core/model/kernel_names.h"
#include "core/profile/profile_analysis.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/scripted_program.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

class ScriptedProfile : public testing::Test {
 protected:
  Analysis profile() const { return profile_trace({{program.process}}); }

  ScriptedProgram program;
};

TEST_F(ScriptedProfile, ALongWaitBehindABusyGpuCostsNothingAndAShortOneMayCostMuch) {
  for (int i = 0; i < 10; ++i) program.launch(50'000).wait().at(1);
  for (int i = 0; i < 100; ++i) program.launch(300).wait().at(2).host(300);
  program.launch(1).wait().at(3);
  const AuditReport report = profile().report;
  EXPECT_EQ(report.waits.at(0).location.text, "main.cu:2");
  EXPECT_NEAR(report.waits.at(0).cost.count(), 30'000, 500);
  EXPECT_EQ(report.waits.at(1).location.text, "main.cu:1");
  EXPECT_NEAR(report.waits.at(1).waited.count(), 500'000, 100);
  EXPECT_LT(report.waits.at(1).cost.count(), 500);
  const Finding costly = finding_with(profile().findings, "costly-wait");
  EXPECT_EQ(fact_text(costly, "location"), "main.cu:2");
  EXPECT_NEAR(costly.number("share").value_or(0), 0.5, 0.01);
  EXPECT_THAT(profile().findings.back(), has_kind(kOtherSynchronisationsAreCheap));
}

TEST_F(ScriptedProfile, TwoWaitsThatCoverEachOtherCostOnlyTogether) {
  for (int i = 0; i < 100; ++i) program.launch(300).wait().at(1).wait().at(2).host(300);
  const AuditReport report = profile().report;
  EXPECT_LT(report.waits.at(0).cost.count(), 500);
  EXPECT_NEAR(report.splits.at(0).all_waits.count(), 30'000, 1000);
  EXPECT_THAT(ids_of(profile().findings), ElementsAre("host-work", "free-waits"));
  EXPECT_THAT(profile().findings.back(), has_kind(kNoCostlySynchronisation));
}

TEST_F(ScriptedProfile, CostsAreTheGainsOfRandomPrograms) {
  const auto write = [](unsigned seed, std::uint32_t without) {
    std::mt19937 random(seed);
    const auto up_to = [&](unsigned most) { return static_cast<int>(random() % most); };
    ScriptedProgram written;
    for (int step = 0; step < 300; ++step) {
      written.host(up_to(200)).launch(30 + up_to(300));
      if (const auto line = static_cast<std::uint32_t>(1 + up_to(8)); line <= 4 && line != without)
        written.wait().at(line);
    }
    return written.wait().at(9);
  };
  for (unsigned seed = 0; seed < 20; ++seed) {
    const ScriptedProgram whole = write(seed, 0);
    const std::vector<SyncCost> waits = profile_trace({{whole.process}}).report.waits;
    ASSERT_EQ(waits.size(), 5U);
    for (const SyncCost& wait : waits) {
      const Duration gain = whole.now() - write(seed, wait.location.line).now();
      EXPECT_NEAR(wait.cost.count(), gain.count(), 0.05 * gain.count() + 10)
          << seed << wait.location.text;
    }
  }
}

TEST_F(ScriptedProfile, AGraphIsOfferedOnlyWhereTheHostIsTheLimit) {
  program.launch(100'000);
  for (int i = 0; i < 1000; ++i) program.launch(1).at(1).host(15);
  program.wait().at(2);
  EXPECT_THAT(ids_of(profile().findings), Not(Contains("tiny-launches")));

  program = {};
  for (int i = 0; i < 1000; ++i) program.launch(1).at(3).host(15);
  program.wait().at(4);
  const Finding finding = finding_with(profile().findings, "tiny-launches");
  EXPECT_EQ(fact_text(finding, "location"), "main.cu:3");
  EXPECT_NEAR(finding.number("gain").value_or(0), 18, 0.1);
}

TEST_F(ScriptedProfile, TheSplitAddsUpToTheRun) {
  const Time began = program.now();
  program.host(7000)
      .launch(1000)
      .copy(500)
      .host(300)
      .call(CallKind::load, 2000)
      .launch(1000)
      .wait();
  const RunSplit split =
      profile_trace(
          {.processes = {program.process}, .began = began, .ended = program.host(200).now()})
          .report.splits.at(0);
  EXPECT_NEAR(split.start_up.count(), 9000, 10);
  EXPECT_EQ(split.busy, Duration{2000});
  EXPECT_EQ(split.copying, Duration{500});
  EXPECT_NEAR(split.idle.count(), 500, 10);
  EXPECT_EQ(split.whole(), program.now() - began);
}

TEST_F(ScriptedProfile, WhatWasNotRecordedIsNoIdleTime) {
  const Time began = program.now();
  program.launch(1000).wait().host(500).launch(1000).wait();
  const auto profile_of_30_s = [&] {
    return profile_trace({.processes = {program.process},
                          .began = began,
                          .ended = began + std::chrono::seconds(30)});
  };
  EXPECT_TRUE(profile_of_30_s().is_wholly_recorded());
  EXPECT_GT(profile_of_30_s().report.splits.at(0).idle, std::chrono::seconds(29));

  program.process.cut_at = program.now();
  Analysis cut = profile_of_30_s();
  EXPECT_THAT(cut.findings.at(0), has_kind(kTraceTooLarge));
  EXPECT_NEAR(cut.findings[0].number("from").value_or(0), 2510, 5);
  EXPECT_EQ(cut.findings[0].number("run"), 30e6);
  EXPECT_TRUE(cut.report.splits.at(0).is_partial);
  EXPECT_NEAR(cut.report.splits[0].idle.count(), 500, 10);

  program.process.cut_at = {};
  program.launch(50'000).wait().launch(1000).wait();
  program.process.work[2].start = program.process.work[2].end = {};
  cut = profile_of_30_s();
  EXPECT_THAT(cut.findings.at(0), has_kind(kWorkWithoutTimes));
  EXPECT_EQ(cut.findings[0].number("calls"), 1);
  EXPECT_NEAR(cut.report.splits.at(0).idle.count(), 500, 10);
  EXPECT_EQ(cut.report.kernels.at(0).count, 3U);
}

TEST_F(ScriptedProfile, EachLaunchNeedsItsWorkUnlessItWasCapturedOrFailed) {
  program.launch(10).call(CallKind::capture_begin, 1).call(CallKind::launch, 5);
  program.call(CallKind::capture_end, 1).call(CallKind::launch, 5, 9).wait();
  EXPECT_TRUE(profile().is_wholly_recorded());
  program.call(CallKind::launch, 5).wait();
  EXPECT_FALSE(profile().is_wholly_recorded());
}

TEST_F(ScriptedProfile, AKernelKeepsItsIdentityWhateverOthersRun) {
  const auto launch = [&](const char* name, int length) {
    program.launch(length).process.work.back().name = program.process.add_name(name);
  };
  launch("scale(float*, int)", 30);
  EXPECT_EQ(profile().points.at(0).workload, "scale(float*, int)");
  EXPECT_EQ(profile().report.kernels.at(0).name, "scale");
  launch("scale(__half*, int)", 20);
  launch("scale(float*, long)", 10);
  EXPECT_EQ(profile().points.at(0).workload, "scale(float*, int)");
  EXPECT_THAT(profile().report.kernels,
              ElementsAre(Field(&KernelTotals::name, "scale [float, int]"),
                          Field(&KernelTotals::name, "scale [__half]"),
                          Field(&KernelTotals::name, "scale [float, long]")));
}

TEST_F(ScriptedProfile, EachShapeHasItsRowUntilThereAreTooMany) {
  for (std::uint32_t blocks = 1; blocks <= 88; ++blocks) {
    program.launch(static_cast<int>(blocks * blocks));
    program.process.work.back().shape = blocks;
    program.process.shapes.push_back({{blocks, 2, 1}, {256, 1, 1}});
  }
  const std::vector<KernelTotals> kernels = profile().report.kernels;
  ASSERT_EQ(kernels.size(), 64U);
  EXPECT_EQ(std::ranges::find(kernels, "other", &KernelTotals::grid)->count, 25U);
  EXPECT_EQ(std::tie(kernels[0].grid, kernels[0].block, kernels[0].median),
            std::tuple("88x2", "256", Duration{88 * 88}));
}

TEST_F(ScriptedProfile, InstancesOfOneLongTemplateAreToldApart) {
  for (const char* functor : {"CUDAFunctor_add", "MulFunctorOfTwo"}) {
    program.launch(10).process.work.back().name =
        program.process.add_name(std::string("void at::native::each<4, at::native::") + functor +
                                 "<float>, std::array<char*, 3ul> >(int, AParameterWithALongName)");
  }
  EXPECT_THAT(profile().report.kernels,
              ElementsAre(Field(&KernelTotals::name, "each<CUDAFunctor_add…>"),
                          Field(&KernelTotals::name, "each<MulFunctorOfTwo…>")));
}

TEST(KernelNames, TheFunctorOrTheLambdasFunctionIsKept) {
  EXPECT_EQ(
      telling_name(
          "void at::native::vectorized_elementwise_kernel<4, "
          "at::native::BinaryFunctor<c10::BFloat16, "
          "float, at::native::binary_internal::MulFunctor<float> >, std::array<char*, 3ul> >(int)"),
      "vectorized_elementwise_kernel<MulFunctor…>");
  EXPECT_EQ(telling_name("void "
                         "at::native::unrolled_kernel<at::native::direct_copy(at::"
                         "TensorIteratorBase&)::{lambda()#3}::"
                         "operator()() const::{lambda(float)#1}, 4, TrivialOffsetCalculator<1, "
                         "unsigned int> >(int)"),
            "unrolled_kernel<direct_copy…>");
}

TEST(KernelNames, LongOnesThatStartAlikeGetTheWordsThatDiffer) {
  const std::string start = "k<" + std::string(kShownNameLength, 'a');
  EXPECT_THAT(distinct_kernel_names({{start + ", int>()", start + ", int>"},
                                     {start + ", long>()", start + ", long>"},
                                     {"other()", "other"}}),
              ElementsAre(testing::Pair(testing::_, start + ", int> [int]"),
                          testing::Pair(testing::_, start + ", long> [long]"),
                          testing::Pair("other()", "other")));
}

}  // namespace
}  // namespace syncscope::trace
