#include "core/analysis/conclude.h"
#include "core/io/document.h"
#include "core/io/history.h"
#include "core/io/json.h"
#include "core/io/plan_file.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/model/words.h"
#include "core/os/files.h"
#include "core/report/source_marks.h"
#include "core/timeline/timeline_index.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

// The files in tests/stored were written by a release. They are never changed: if a test here
// fails, it is the code that has broken a promise.
const std::filesystem::path kVersionOne = SYNCSCOPE_SOURCE "/tests/stored/1";

/// The values of `stored` that are missing from `rewritten`, or differ. New ones do not count.
std::vector<std::string> values_lost(const std::string& stored, const std::string& rewritten) {
  std::vector<std::string> lost;
  for (const Json& step : Json::diff(parse_json(stored), parse_json(rewritten))) {
    if (step["op"] != "add" && step["path"] != "/version") lost.push_back(step["path"]);
  }
  return lost;
}

TEST(Stored, EveryVersionOneRecordingOpensWholeAndIsReportedWithAllItsFindings) {
  for (const char* name :
       {"recording", "programs", "profile", "explanation", "python", "steps", "history/1"}) {
    SCOPED_TRACE(name);
    const std::filesystem::path path = (kVersionOne / name) += ".syncscope";
    const Recording recording = open_recording(path);
    EXPECT_THAT(values_lost(read_text_file(path), format_recording(recording)), IsEmpty());
    const std::string report =
        without_spaces(replaced_everywhere(format_text_report(recording, Detail::full), "\n", ""));
    for (const RunData& run : recording.runs) {
      for (const Finding& finding : run.findings) {
        for (const std::string& text : {finding.title, finding.observation, finding.remedy})
          EXPECT_THAT(report, HasSubstr(without_spaces(text)));
      }
    }
  }
}

TEST(Stored, AVersionOneProfileKeepsItsReplayAndItsExplanation) {
  const RunData run = open_recording(kVersionOne / "profile.syncscope").runs.at(0);
  EXPECT_EQ(run.task(), Task::profile);
  const AuditReport report = run.audit.value_or(AuditReport{});
  EXPECT_TRUE(report.kernels.at(0).replay.has_value());
  EXPECT_EQ(report.waits.at(0).location.line, 17);
  EXPECT_THAT(run.explanations, SizeIs(1));
  EXPECT_THAT(run.timelines.at(0).spans, Contains(Field(&Span::location, "solver.cu:17")));
}

TEST(Stored, APackedTimelineKeepsItsStepsAndItsWork) {
  const RunData run = open_recording(kVersionOne / "steps.syncscope").runs.at(0);
  const trace::TimelineIndex index(run.timelines.at(0));
  EXPECT_EQ(index.steps().size(), 40U);
  Duration kernels{};
  const AuditReport report = run.audit.value_or(AuditReport{});
  for (const KernelTotals& kernel : report.kernels) kernels += kernel.total;
  EXPECT_NEAR(Duration(index.totals(std::array{trace::Window{}}).busy.at(0)).count(),
              kernels.count(), 1);
}

TEST(Stored, ConcludingAVersionOneRunAgainRepeatsNoFinding) {
  for (const char* name : {"explanation.syncscope", "python.syncscope"}) {
    RunData run = open_recording(kVersionOne / name).runs.at(0);
    conclude(run);
    ASSERT_THAT(run.findings, Contains(Field(&Finding::is_derived, true)));
    for (const Finding& finding : run.findings) {
      const auto is_old_twin = [&](const Finding& other) {
        return other.id == finding.id && other.is_derived != finding.is_derived;
      };
      EXPECT_FALSE(std::ranges::any_of(run.findings, is_old_twin)) << finding.id;
    }
  }
}

TEST(Stored, AVersionOneHistoryListsAProfileAndAKernelTableOnTheirPages) {
  const History history(kVersionOne / "history");
  const std::vector<RunCard> cards = history.cards();
  ASSERT_THAT(cards, SizeIs(2));
  const RunData profile = history.load(cards[0]);
  const RunData table = history.load(cards[1]);
  EXPECT_EQ(profile.task(), Task::profile);
  EXPECT_EQ(table.task(), Task::kernel_table);
  EXPECT_EQ(cards[0].task, profile.job().listed_with);
  EXPECT_EQ(cards[1].task, table.job().listed_with);
  const std::string stored = read_text_file(kVersionOne / "history/2.syncscope");
  EXPECT_THAT(values_lost(stored, format_recording(parse_recording(stored))), IsEmpty());
}

TEST(Stored, AVersionOneAuditAndProfileKeepTheirLinesAndTheirFailure) {
  const Recording recording = open_recording(kVersionOne / "programs.syncscope");
  const RunData& audit = recording.runs.at(0);
  EXPECT_EQ(
      source_of_location(audit, audit.findings.at(0).occurrence.value_or(Occurrence{}).location),
      (SourceMark{"/tmp/project/train.py", 5}));
  EXPECT_EQ(audit.early_end(), "");
  const RunData& profile = recording.runs.at(1);
  const KernelTotals kernel = profile.audit.value_or(AuditReport{}).kernels.at(0);
  EXPECT_EQ(std::tie(kernel.full_name, kernel.location.text, kernel.location.line),
            std::tuple("gemm", "train.py:3 +1", 3));
  EXPECT_EQ(profile.early_end(), "the program failed");
}

TEST(Stored, AVersionOnePlanOpensWhole) {
  const std::string text = read_text_file(kVersionOne / "plan.json");
  EXPECT_THAT(values_lost(text, format_plan(parse_plan(text))), IsEmpty());
}

TEST(Stored, AVersionOneJournalKeepsItsPoints) {
  const Recording recording = open_recording(kVersionOne / "journal.records");
  ASSERT_EQ(recording.runs.size(), 1U);
  EXPECT_THAT(recording.runs[0].points,
              AllOf(testing::SizeIs(4), Each(Field(&Point::samples, testing::SizeIs(3)))));
}

}  // namespace

}  // namespace syncscope
