#include "core/engine/source_excerpts.h"

#include "core/io/recording_file.h"
#include "core/report/explanation_report.h"
#include "tests/support/counted_kernels.h"
#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

class SourceExcerpts : public testing::Test {
 protected:
  static std::string lines_up_to(int last) {
    std::string text;
    for (int line = 1; line <= last; ++line) text += std::to_string(line) + " \r\n";
    return text;
  }

  static RunData audit_with_findings_at(const std::string& path, const std::vector<int>& lines) {
    RunData run{.start = {.plan = {.task = Task::audit}}, .audit = AuditReport{}};
    for (const int line : lines)
      run.findings.emplace_back().occurrence = {.location = {"", path, line}};
    return run;
  }

  static std::vector<SourceExcerpt> excerpts_of(const RunData& run) {
    return ExcerptReader({run.start.plan}).excerpts_of(run);
  }

  Scratch scratch;
};

TEST_F(SourceExcerpts, AProgramsRunKeepsTwoLinesAroundEachFindingAndNoOthers) {
  const std::string path = scratch.write("a.py", lines_up_to(20));
  RunData run = audit_with_findings_at(path, {20, 1, 3});
  run.excerpts = excerpts_of(run);
  EXPECT_THAT(run.excerpts, ElementsAre(SourceExcerpt{path, 1, {"1", "2", "3", "4", "5"}},
                                        SourceExcerpt{path, 18, {"18", "19", "20"}}));
  EXPECT_EQ(parse_recording(format_recording({{run}})).runs.at(0).excerpts, run.excerpts);
  EXPECT_THAT(excerpts_of(audit_with_findings_at(path, {})), IsEmpty());
}

TEST_F(SourceExcerpts, AReportQuotesAnExplanationsHottestLinesFromThem) {
  RunData run{.start = {.workloads = {{"work", "Work"}}},
              .explanations = {conflicted("/far/tile.cu")}};
  const auto notes = [&] { return explanation_tables(run).at(1).notes; };
  EXPECT_THAT(notes(), IsEmpty());
  run.excerpts = {{"/far/tile.cu", 2, {"  load();", "sum();", "unlisted();"}}};
  EXPECT_THAT(notes(), ElementsAre("tile.cu:2: load();", "tile.cu:3: sum();"));
}

TEST_F(SourceExcerpts, ManyFindingsOrALongLineDoNotBringTheWholeFile) {
  std::vector<int> lines;
  for (int line = 10; line <= 1000; line += 10) lines.push_back(line);
  EXPECT_THAT(excerpts_of(audit_with_findings_at(scratch.write("a.cu", lines_up_to(1000)), lines)),
              SizeIs(40));
  const std::string path = scratch.write("b.cu", std::string(5000, 'x'));
  EXPECT_EQ(excerpts_of(audit_with_findings_at(path, {1})).at(0).lines.at(0),
            std::string(200, 'x') + "…");
}

TEST_F(SourceExcerpts, AFileThatIsNoSourceOrHasChangedMeanwhileIsNotQuoted) {
  EXPECT_THAT(excerpts_of(audit_with_findings_at(scratch.write("notes.txt", "a\n"), {1})),
              IsEmpty());
  const std::string path = scratch.write("a.cu", "a\n");
  EXPECT_THAT(excerpts_of(audit_with_findings_at(path, {1})), SizeIs(1));
  std::filesystem::last_write_time(
      path, std::filesystem::file_time_type::clock::now() + std::chrono::hours(1));
  EXPECT_THAT(excerpts_of(audit_with_findings_at(path, {1})), IsEmpty());
}

TEST_F(SourceExcerpts, ASweepQuotesOnlyWhatItCompiledAsItWasThen) {
  const std::string own = scratch.write("own.cu", "a\nb\nc\n");
  const std::string other = scratch.write("other.cu", "x\ny\nz\n");
  const RunData run{.start = {.plan = {.kernels = {{.source = {own}}}, .explains = true}},
                    .explanations = {conflicted(own), conflicted(other)}};
  const ExcerptReader reader({run.start.plan});
  scratch.write("own.cu", "edited\n");
  EXPECT_THAT(reader.excerpts_of(run), ElementsAre(SourceExcerpt{own, 1, {"a", "b", "c"}}));
  EXPECT_THAT(ExcerptReader({run.start.plan, {{own, "shipped\n"}}}).excerpts_of(run),
              ElementsAre(SourceExcerpt{own, 1, {"shipped"}}));
}

}  // namespace
}  // namespace syncscope
