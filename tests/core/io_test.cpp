#include "core/io/csv.h"
#include "core/io/document.h"
#include "core/io/html_report.h"
#include "core/io/plan_file.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/os/files.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

TEST(PlanFile, OnlyWorkloadsAreRequired) {
  EXPECT_EQ(parse_plan(R"({"workloads": ["copy"]})"), (Plan{.workloads = {{"copy", ""}}}));
}

TEST(PlanFile, ReadsEveryFieldAndWritesItBack) {
  const Plan plan =
      parse_plan(R"({"workloads": ["copy", {"name": "spin", "sizes": [1, "1K"]}], "sizes": 64,
    "timers": "naive, events", "device": "cpu", "cache": "cold", "samples": 5, "precision": 0.5,
    "time_limit": 0.25, "launch_limit": 3})");
  EXPECT_EQ(plan, (Plan{Task::sweep,
                        "cpu",
                        {{"copy", ""}, {"spin", "1,1K"}},
                        "64",
                        {"naive", "events"},
                        CacheMode::cold,
                        {5, 0.005, Duration{250'000}},
                        Duration{3e6},
                        {}}));
  EXPECT_EQ(parse_plan(format_plan(plan)), plan);
}

TEST(PlanFile, ARefusalNamesTheField) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, const char*>>{
           {"", "empty"},
           {"{\n\"workloads\": [,]}", "line 2"},
           {"[]", "plan:"},
           {R"({"worklaods": []})", "\"workloads\""},
           {R"({"workloads": 3})", "workloads:"},
           {R"({"workloads": [{"sizes": "1"}]})", "\"name\""},
           {R"({"workloads": [{"name": "a", "size": 1}]})", "\"sizes\""},
           {R"({"sizes": {}})", "sizes:"},
           {R"({"cache": "warm"})", "cache:"},
           {R"({"samples": 0})", "samples:"},
           {R"({"samples": 2.5})", "samples:"},
           {R"({"timers": []})", "timers:"},
           {R"({"precision": "1"})", "precision:"},
           {std::string(100'000, '['), "nested"}}) {
    EXPECT_THAT(refusal_of([json = text] { parse_plan(json); }), HasSubstr(words));
  }
}

TEST(Files, APlanReadsTheSameWithAByteOrderMarkOrInUtf16) {
  const Scratch scratch;
  const std::string plain = "{\"workloads\":\r\n[\"copy\"]}";
  std::string wide = "\xFF\xFE";
  for (const char c : plain) wide.append({c, '\0'});
  EXPECT_EQ(open_plan(scratch.write("marked.json", "\xEF\xBB\xBF" + plain)), parse_plan(plain));
  EXPECT_EQ(open_plan(scratch.write("wide.json", wide)), parse_plan(plain));
}

TEST(Files, ErrorsNameThePath) {
  const Scratch scratch;
  EXPECT_THAT(refusal_of([&] { open_plan(scratch / "gone.json"); }),
              HasSubstr("gone.json: No such file"));
  EXPECT_THAT(refusal_of([&] { open_plan(scratch.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of([&] { open_plan(scratch.write("bad.json", "{")); }),
              HasSubstr("bad.json:"));
  EXPECT_THAT(refusal_of([&] { write_file(scratch / "no/out.csv", "x"); }),
              HasSubstr("no/out.csv: No such file"));
}

TEST(Files, JsonBehindACommentOrAFenceIsNotTakenForATable) {
  const auto refusal = [](const std::string& text) {
    return refusal_of([&] { parse_document(text, "t"); });
  };
  const std::string plan = "{\r\n  \"workloads\": [\"copy\"]\r\n}\r\n";
  EXPECT_THAT(refusal("```json\n" + plan + "```\n"), HasSubstr("code fence"));
  EXPECT_THAT(refusal("// nightly\n" + plan), HasSubstr("comment"));
  EXPECT_NO_THROW(parse_document("# nightly\nn,ms\n1,2\n2,3\n", "t"));
}

TEST(Files, WritingGoesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  fs::permissions(scratch.write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", scratch / "link");
  write_file(scratch / "link", "new");
  EXPECT_EQ(scratch.read("real"), "new");
  EXPECT_TRUE(fs::is_symlink(scratch / "link"));
  EXPECT_EQ(fs::status(scratch / "real").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Csv, HasOneRowAPointAndNumbersOnlyWhereOk) {
  RunData run = overlay_run();
  run.points = {timed_point("add", 1000, "events", 2.5),
                {{"add", at_size(2000)}, "events", Status::out_of_memory, "too \"big\", sorry"}};
  EXPECT_EQ(
      format_csv({{run}}),
      "workload,device,size,timer,cache,samples,median_us,mean_us,stddev_us,min_us,max_us,ci_low_"
      "us,"
      "ci_high_us,gb_per_s,gflop_per_s,status,note,parameters,run,outcome,tick_us,sm_mhz,joules\r\n"
      "add,Made-up "
      "GPU,1000,events,hot,3,2.5,2.5,0.025,2.475,2.525,2.475,2.525,4.8,,ok,,,,completed,,,\r\n"
      "add,Made-up GPU,2000,events,hot,,,,,,,,,,,out-of-memory,\"too \"\"big\"\", "
      "sorry\",,,completed,,,\r\n");
}

TEST(Csv, AFormulaStaysText) {
  for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"})
    EXPECT_EQ(csv_text(formula), "'" + formula);
  EXPECT_EQ(csv_text("a-b"), "a-b");
}

TEST(RecordingFile, KeepsEverythingThroughARoundTrip) {
  RunData run = overlay_run();
  run.calibration = Calibration{Duration{2.2}, Duration{0.01}};
  run.link_check = LinkCheck{{"", {5, 16}, {5, 16}, {4, 8}, 0, 1}, {kMi}, Duration{5}};
  run.start.device.properties = {{"Driver", "580"}};
  run.points[0].sensors = Sensors{1980, 2619, 41, 132.5, {"temperature"}};
  run.points[0].at["block"] = 128;
  run.points[0].correction = Duration{0.1 + 0.2};
  run.points[0].settled = false;
  run.findings = {
      {"id", Severity::warning, "Title", "Seen ≈ 3 µs", "Cause", "Remedy", Verdict::reproduced}};
  run.timelines = {
      {"id", "Title", "events", {{SpanKind::work, "k", Duration{1}, Duration{2}, 1, 0}}}};
  run.charts = {{"id",
                 "Title",
                 {"x", Quantity::bytes, true},
                 {},
                 {{"s", Color::red, Stroke::dots, {{1, 2}}}},
                 {{{"s"}, Color::sky, {{1, 1}}, {{1, 3}}}},
                 {{"m", 1, {}}},
                 {{"row", "bar", Color::green, 1, 2}}}};
  const Recording recording{{run, overlay_run()}};
  EXPECT_TRUE(parse_recording(format_recording(recording)) == recording);
}

TEST(RecordingFile, ARefusalSaysWhatIsWrong) {
  const auto refusal = [](const std::string& rest) {
    return refusal_of([&] { parse_recording(R"({"format": "syncscope", )" + rest + "}"); });
  };
  EXPECT_THAT(refusal(R"("version": 99)"), HasSubstr("99"));
  EXPECT_THAT(refusal(R"("version": 1, "runs": [])"), HasSubstr("no runs"));
  EXPECT_THAT(refusal(R"("version": 1, "runs": [{"points": [{"size": -1}]}])"),
              StartsWith("size:"));
}

TEST(Csv, JoinedFilesOfSamplesKeepEachRunsCorrection) {
  const std::string header = "workload,size,timer,correction_us,sample,sample_us\n";
  const Scratch scratch;
  const Recording joined = open_recording(scratch.write(
      "joined.csv", header + "add,8,calibrated,2,1,7\n" + header + "add,8,calibrated,3,1,8\n"));
  ASSERT_THAT(joined.runs, SizeIs(2));
  for (const RunData& run : joined.runs) EXPECT_EQ(median_at(run, 8, "calibrated"), 5);
}

TEST(RecordingFile, TheExampleHasEveryPageFromARealGpu) {
  const Recording example = open_recording(SYNCSCOPE_SOURCE "/resources/example.syncscope");
  std::vector<Task> tasks;
  for (const RunData& run : example.runs) {
    tasks.push_back(run.start.plan.task);
    EXPECT_THAT(run.start.device.name, StartsWith("NVIDIA"));
    EXPECT_THAT(failures_of(run), IsEmpty());
  }
  EXPECT_THAT(tasks, ElementsAre(Task::sweep, Task::sweep, Task::bandwidth, Task::calibration,
                                 Task::pitfalls, Task::audit, Task::ceilings, Task::sweep,
                                 Task::sweep, Task::profile, Task::profile, Task::audit));
  EXPECT_THAT(example.runs.at(11).findings, Contains(Field(&Finding::id, "stream-race")));
  EXPECT_THAT(example.runs.at(8).explanations, SizeIs(1));
  EXPECT_THAT(example.runs.at(4).findings,
              AllOf(Not(IsEmpty()), Each(Field(&Finding::verdict, Verdict::reproduced))));
}

TEST(Reports, NamesStayText) {
  RunData run = overlay_run();
  run.start.workloads[0].title = "<script>\033[2J";
  EXPECT_THAT(format_html_report({{run}}, ""),
              AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script"))));
  EXPECT_THAT(format_text_report({{run}}), HasSubstr("<script>?[2J"));
}

}  // namespace
}  // namespace syncscope
