// The analysis, on traces of tests/audit/programs that were recorded on an H100 or an H200.

#include <fmt/format.h>

#include <algorithm>

#include "core/audit/audit_analysis.h"
#include "core/os/files.h"
#include "core/profile/profile_analysis.h"
#include "core/timeline/listed_spans.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/marked_steps.h"
#include "tests/audit/trace_text.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

Analysis analysis_of_recorded(const std::string& program) {
  return audit_trace(parse_trace_text(read_text_file(kAuditTests / "traces" / (program + ".txt"))));
}

std::vector<std::string> recorded_verdicts(const std::string& program) {
  std::vector<std::string> verdicts;
  for (const AuditedTimer& timer : analysis_of_recorded(program).report.timers) {
    verdicts.push_back(
        fmt::format("{} x{} {}", timer.location.line, timer.count, name_of(timer.verdict)));
  }
  return verdicts;
}

TEST(RecordedAudit, EveryProgramGivesItsMarkedFindingsAndNoOthers) {
  for (const std::string& program : kMarkedPrograms) {
    const Analysis analysis = analysis_of_recorded(program);
    EXPECT_EQ(marks_of(analysis.findings), marks_in(program));
    EXPECT_EQ(analysis.report.timers.empty(), program == kProgramWithNoTimer) << program;
  }
  EXPECT_EQ(marks_in("wrong_six.cu").size(), 6U);
}

TEST(RecordedAudit, RightTimersAreListedAsSoundAtTheirCallersLines) {
  EXPECT_THAT(recorded_verdicts("right_streams.cu"), ElementsAre("23 x4 sound", "27 x4 sound"));
  EXPECT_THAT(recorded_verdicts("right_scopes.cu"),
              ElementsAre("18 x1 sound", "23 x3 sound", "25 x3 sound", "28 x3 sound"));
  EXPECT_THAT(recorded_verdicts("right_threads.cu"), ElementsAre("33 x1 sound", "13 x12 sound"));
  EXPECT_THAT(recorded_verdicts("right_polling.cu"), ElementsAre("9 x1 sound", "16 x1 sound"));
  EXPECT_THAT(recorded_verdicts("right_graph.cu"), ElementsAre("19 x1 sound"));
  EXPECT_THAT(recorded_verdicts("right_cupy.py"), ElementsAre("23 x3 sound", "25 x3 sound"));
}

TEST(RecordedAudit, TimestampsAreNoTimersAndDeliberateOverlapIsNotWrong) {
  EXPECT_THAT(recorded_verdicts("right_logging.cu"), IsEmpty());
  EXPECT_THAT(recorded_verdicts("right_training.py"), ElementsAre("23 x2 sound"));
  EXPECT_THAT(recorded_verdicts("right_overlap.cu"),
              ElementsAre("6 x1 sound", "18 x3 doubtful", "18 x3 sound"));
}

TEST(RecordedAudit, TrueTimesAreThoseOfTheKnownKernel) {
  const Analysis analysis = analysis_of_recorded("wrong_six.cu");
  const Occurrence early = analysis.findings.at(1).occurrence.value_or(Occurrence{});
  EXPECT_EQ(early.count, 5U);
  EXPECT_LT(early.read.value_or(Duration::max()).count(), 50);
  EXPECT_NEAR(early.truth.value_or(Duration{}).count(), 2000, 50);
  EXPECT_EQ(fact_text(analysis.findings.at(1), "work"), "spin");
  EXPECT_NEAR(analysis.findings.at(1).number("time").value_or(0), 2000, 5);

  const Occurrence copy = analysis.findings.at(2).occurrence.value_or(Occurrence{});
  EXPECT_NEAR(copy.read.value_or(Duration{}).count(), 2000, 50);
  EXPECT_LT(copy.truth.value_or(Duration::max()).count(), 50);

  const KernelTotals& spin = analysis.report.kernels.at(0);
  EXPECT_EQ(spin.name, "spin");
  EXPECT_EQ(spin.count, 8U);
  EXPECT_NEAR(spin.median.count(), 2000, 5);
  EXPECT_NEAR(spin.total.count(), 6 * 2000 + 50 + 1, 20);
  EXPECT_THAT(analysis.report.device, HasSubstr("H100"));
}

TEST(RecordedAudit, ADownloadThatTakesOverATimerShowsInWhatItHolds) {
  const std::vector<AuditedTimer> timers = analysis_of_recorded("wrong_jax.py").report.timers;
  const auto share_of_copies = [](const AuditedTimer& timer) {
    Duration copies{};
    for (const TimerPart& part : timer.parts)
      copies += part.kind == PartKind::copy ? part.time : Duration{};
    return copies / timer.read.value_or(Duration{});
  };
  EXPECT_LT(share_of_copies(timers.at(1)), 0.1);
  EXPECT_GT(share_of_copies(timers.at(2)), 0.8);
}

TEST(RecordedAudit, TimelineTiesEachPieceOfWorkToItsCall) {
  const Timeline timeline = analysis_of_recorded("right_graph.cu").timeline;
  const std::vector<ListedSpan> spans = listed_spans(timeline, SIZE_MAX).spans;
  std::map<std::string, int> causes;
  for (const Span& span : spans) {
    if (span.kind == SpanKind::work) ++causes[spans.at(static_cast<std::size_t>(span.cause)).name];
  }
  EXPECT_THAT(causes, ElementsAre(testing::Pair("cudaGraphLaunch", 16),
                                  testing::Pair("cudaLaunchKernel", 1)));
  EXPECT_EQ(std::ranges::count(spans, SpanKind::timer, &Span::kind), 1);
  EXPECT_THAT(spans, Contains(AllOf(Field(&Span::location, testing::Ne(std::nullopt)),
                                    Field(&Span::tone, testing::Ne(std::nullopt)))));
  EXPECT_EQ(std::ranges::count(spans, SpanKind::blocked, &Span::kind), 3);
}

TEST(RecordedProfile, ATrainingLoopHasItsModulesAndEachSlowdownItsLineAndGain) {
  expect_steps_explained([](const std::string& mode) {
    const Analysis analysis = profile_trace(parse_trace_text(
        read_text_file(kAuditTests / "traces" / ("steps.py." + mode + ".txt.gz"))));
    return std::pair(analysis.report, analysis.findings);
  });
}

}  // namespace
}  // namespace syncscope::trace
