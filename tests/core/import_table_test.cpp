#include "core/io/csv.h"
#include "core/io/document.h"
#include "core/os/files.h"
#include "tests/support/matchers.h"
#include "tests/support/readings.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

RunData table_run(std::string_view text, const ImportOptions& options = {}) {
  return std::get<Recording>(parse_document(text, "t", options)).runs.at(0);
}

using SizeAndTime = std::pair<Size, double>;

std::vector<SizeAndTime> times_in(const RunData& run) {
  std::vector<SizeAndTime> times;
  times.reserve(run.points.size());
  for (const Point& point : run.points)
    times.emplace_back(point.size(), point.summary.value_or(Summary{}).median.count());
  return times;
}

auto the_three_times() {
  return ElementsAre(SizeAndTime(1024, 2.5), SizeAndTime(65536, 12.25),
                     SizeAndTime(1048576, 1103.5));
}

TEST(TableImport, TablesAsPeopleSaveThemReadAlike) {
  for (const char* text : {
           "size,time (us)\n1024,2.5\n65536,12.25\n1048576,1103.5\n",
           "SIZE;TIME [µs]\r\n1024;2,5\r\n65536;12,25\r\n1.048.576;1.103,5\r\n",
           "N\tms\n1024\t0.0025\n\n65536\t0.01225\n1048576\t1.1035",
           "My results, 2 runs\n\nsize,time\n1K,2.5 us\n64K,12.25us\n1M,1.1035 ms\n",
           "\"n\",\"time_us\"\n\"1,024\",2.5\n\"65,536\",12.25\n\"1,048,576\",\"1,103.5\"\n",
           "| Size | Time (ns) |\n|--|--:|\n| 2^10 | 2500 |\n|2^16|12250|\n|2^20|1103500|\n",
           "   size   kernel time (s)\n   1024   2.5e-6\n  65536   1.225e-5\n1048576   0.0011035\n",
           "time (us),GB/s,elements\n2.5,1,1024\n12.25,2,65536\n1103.5,3,1048576\n",
           "Size (KiB),Time,Unit\n1,2.5,us\n64,12.25,us\n1024,1.1035,ms\nTotal,1118,us\n",
           "```\nk,n,us\n,,us\na,1024,2.5\na,65536,12.25\na,1M,1103.5\nTotal,9,1118.25\n```\n",
           "size time\u00A0(us)\n1024 2.5\n65536 12.25\n1048576 1103.5\n",
           "sep=;\nsize;time\n;us\n1024;2,5\n65536;12,25\n1048576;1103,5\n",
       }) {
    EXPECT_THAT(times_in(table_run(text)), the_three_times()) << text;
  }
}

TEST(TableImport, EachFormIsReadWholeOrRefusedByItsLine) {
  const std::string forms = read_text_file(SYNCSCOPE_SOURCE "/tests/tables/forms.txt");
  int count = 0;
  for (std::size_t end = 0, name = 0; (name = forms.find("\n@@ ", end)) != forms.npos; ++count) {
    const std::size_t start = forms.find('\n', name + 1) + 1;
    const std::size_t answer = forms.find("\n=> ", start) + 1;
    end = forms.find('\n', answer);
    ASSERT_GT(answer, start);
    SCOPED_TRACE(forms.substr(name, start - name));
    const std::string text = forms.substr(start, answer - start);
    const std::string expected = forms.substr(answer + 3, end - answer - 3);
    if (expected.starts_with("line "))
      EXPECT_THAT(refusal_of([&] { readings_of_text(text); }), StartsWith(expected));
    else
      EXPECT_EQ(readings_of_text(text), expected);
  }
  EXPECT_GT(count, 100);
}

TEST(TableImport, ATimeThatIsNoNumberFailsItsPointAndSaysWhere) {
  const RunData run = table_run("n,ms\n1,2\n2,3\n2,nan\n");
  EXPECT_EQ(run.points.at(0).status, Status::ok);
  EXPECT_EQ(run.points.at(1).status, Status::failed);
  EXPECT_EQ(run.points[1].note, "line 4 gives \"nan\"");
  EXPECT_EQ(readings_of_text("workload,size,timer,median_us\na,1,events,inf\na,2,events,3\n"),
            "a events: 1→failed 2→3");
}

TEST(TableImport, ALineThatIsLeftOutIsNamed) {
  EXPECT_THAT(describe_columns(table_run("n,ms\n1,2\n2,3\nTotal,5\n").start.columns),
              HasSubstr("line 4"));
  EXPECT_THAT(describe_columns(table_run("n,ms\n1,2\n2,3\n").start.columns),
              Not(HasSubstr("line")));
}

TEST(TableImport, GzipIsUnpackedWithinTheLimitAndOnlyWhenWhole) {
  const Scratch scratch;
  scratch.write("t.csv", "n,us\n8,2\n" + std::string(5000, '\n'));
  ASSERT_EQ(scratch.shell("gzip t.csv && head -c 40 t.csv.gz > cut.gz").status, 0);
  EXPECT_EQ(readings_in(open_recording(scratch / "t.csv.gz")), "us: 8→2");
  EXPECT_THAT(refusal_of([&] { read_text_file(scratch / "t.csv.gz", Bytes{1000}); }),
              HasSubstr("larger than"));
  EXPECT_THAT(refusal_of([&] { open_recording(scratch / "cut.gz"); }), HasSubstr("cut short"));
}

TEST(TableImport, CompareSeesARegressionInAPrintedTableOrBeyondNvbenchsNoise) {
  const Scratch scratch;
  const auto status = [&](const char* before, const char* after) {
    return scratch
        .shell(fmt::format("$cli compare '{0}/{1}' '{0}/{2}'", SYNCSCOPE_SOURCE "/tests/tables",
                           before, after))
        .status;
  };
  EXPECT_EQ(status("pandas-before.txt", "pandas-after.txt"), 1);
  EXPECT_EQ(status("pandas-before.txt", "pandas-before.txt"), 0);
  EXPECT_EQ(status("nvbench-noise-percent-old.csv", "nvbench-noise-percent-new.csv"), 1);
}

TEST(TableImport, ByteOrderMarksAndUtf16AreRead) {
  const Scratch scratch;
  const std::string text = "size\tus\n1024\t2.5\n65536\t12.25\n1048576\t1103.5\n";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : text) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& bytes : {"\xEF\xBB\xBF" + text, little, big})
    EXPECT_THAT(times_in(open_recording(scratch.write("t.txt", bytes)).runs.at(0)),
                the_three_times());
}

TEST(TableImport, WhatIsAmbiguousNamesTheOptionThatSettlesIt) {
  const char* const no_unit = "1024 2.5\n2048 3.5\n";
  EXPECT_THAT(refusal_of([&] { table_run(no_unit); }),
              AllOf(HasSubstr("line 1"), HasSubstr("--unit")));
  EXPECT_EQ(median_at(table_run(no_unit, {.unit = TimeUnit::ms}), 2048, "time"), 3500);

  const char* const no_mark = "n\ttime (us)\n1\t1,500\n2\t2,500\n";
  EXPECT_THAT(refusal_of([&] { table_run(no_mark); }),
              AllOf(HasSubstr("line 2"), HasSubstr("--decimal")));
  EXPECT_EQ(median_at(table_run(no_mark, {.decimal = DecimalMark::comma}), 2, "time"), 2.5);
  EXPECT_EQ(median_at(table_run(no_mark, {.decimal = DecimalMark::point}), 2, "time"), 2500);
}

TEST(TableImport, ABadRowIsRefusedByItsLine) {
  for (const char* row : {"2,slow", "2,-1", "two,3", "2,3,4", "2,3 kg", "2.5,3"}) {
    const std::string text = std::string("n,time (us)\n1,1.5\n\n") + row + "\n4,5.5\n8,9.5\n";
    EXPECT_THAT(refusal_of([&] { table_run(text); }), StartsWith("line 4")) << row;
  }
}

TEST(TableImport, RepeatedSizesAreSamplesAndLabelsAreWorkloads) {
  const RunData run = table_run("kernel,n,us\nadd,8,1\nadd,8,5\nadd,8,2\nmul,8,7\n");
  ASSERT_EQ(run.points.size(), 2U);
  EXPECT_EQ(run.points[0].samples.size(), 3U);
  EXPECT_THAT(times_in(run), ElementsAre(SizeAndTime(8, 2), SizeAndTime(8, 7)));
  EXPECT_EQ(run.points[1].workload, "mul");
}

TEST(TableImport, ATimeThatFallsSuggestsAFailedLaunch) {
  const std::string rising = "n,us\n1000,10\n10000,11\n100000,40\n1000000,400\n10000000,4000\n";
  EXPECT_THAT(ids_of(table_run(rising).findings), Not(Contains("time-falls")));
  EXPECT_THAT(ids_of(table_run(rising + "100000000,3\n").findings), Contains("time-falls"));
}

TEST(TableImport, OurOwnCsvComesBackTheSame) {
  RunData run = overlay_run();
  run.points[0].workload = "=SUM(A1)";
  run.points[1] = {{"add", at_size(16)}, "events", Status::timeout, "a, \"b\""};
  const std::string csv = format_csv(Recording{{run}});
  EXPECT_EQ(format_csv(Recording{{table_run(csv)}}), csv);
  EXPECT_EQ(table_run(csv).points[0].workload, "=SUM(A1)");
  const RunData raw = table_run(format_samples_csv(Recording{{run}}));
  EXPECT_EQ(point_of(raw, 64, "events").samples.size(), 3U);
  EXPECT_DOUBLE_EQ(median_at(raw, 64, "events"), 6);
}

}  // namespace

TEST(TableImport, OurCsvTellsRunsOnLikeMachinesApart) {
  Recording nodes{{overlay_run(), overlay_run()}};
  nodes.runs[0].name = "ssh node1";
  for (const std::string& csv : {format_csv(nodes), format_samples_csv(nodes)}) {
    EXPECT_THAT(std::get<Recording>(parse_document(csv, "t")).runs,
                ElementsAre(Field(&RunData::name, "ssh node1"), Field(&RunData::name, "2")));
  }
}

TEST(TableImport, OurCsvSurvivesSorting) {
  const Recording runs{{noisy_run(1, 10, 3, 4), noisy_run(2, 50, 3, 4)}};
  const Scratch scratch;
  for (const std::string& csv : {format_csv(runs), format_samples_csv(runs)}) {
    scratch.write("t.csv", csv);
    const std::string sorted =
        scratch.shell("head -1 t.csv; tail -n +2 t.csv | sort -r -t, -k8").out;
    ASSERT_NE(sorted, csv);
    const Recording back = std::get<Recording>(parse_document(sorted, "t"));
    ASSERT_THAT(back.runs, SizeIs(2));
    for (const RunData& run : back.runs) {
      const RunData& original = runs.runs.at(std::stoul(run.name) - 1);
      EXPECT_THAT(run.points, SizeIs(3));
      EXPECT_NEAR(median_at(run, 2, "events"), median_at(original, 2, "events"), 1e-6);
    }
  }
}

TEST(TableImport, OurCsvWithSemicolonsKeepsItsTemplatesAndItsGuesses) {
  const RunData run = table_run(
      "workload;device;size;timer;cache;samples;median_us;status;note\n"
      "k<1, 2, 3, 4>;GPU;8;events;hot;3;1.5;ok;guessed launch, in doubt\n"
      "k<5, 6, 7, 8>;GPU;8;events;hot;;;failed;\n"
      "k<6, 7, 8, 9>;GPU;8;events;hot;;;failed;\n");
  EXPECT_EQ(run.points.at(0).workload, "k<1, 2, 3, 4>");
  EXPECT_EQ(run.points[0].launch, Launch::doubtful);
}

TEST(TableImport, NumbersOnlyBeyondTheHeadingsAreRefused) {
  EXPECT_THAT(refusal_of([] { table_run("a,b\nx,y,1,2\nx,y,3,4\n"); }),
              HasSubstr("it has 4 cells"));
}

}  // namespace syncscope
