// The preloaded library in real processes, and the reader on what it wrote.

#include <algorithm>
#include <cstring>
#include <random>
#include <set>

#include "core/audit/audit_analysis.h"
#include "core/engine/trace_folder.h"
#include "core/model/errors.h"
#include "core/model/names.h"
#include "core/os/files.h"
#include "core/trace/callers.h"
#include "core/trace/debug_info.h"
#include "core/trace/trace_reader.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope::trace {
namespace {

class AuditRecorder : public testing::Test {
 protected:
  /// `before` is run in the same shell, but is not recorded.
  Printed record(const std::string& command, const std::string& before = "") const {
    std::string script = before + " env";
    for (const std::string& entry : folder.environment()) script += " '" + entry + "'";
    return scratch.shell(script + " " + command);
  }

  std::vector<std::string> files() const {
    std::set<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      if (entry.path().extension() == ".trace") paths.insert(entry.path());
    }
    std::vector<std::string> contents;
    contents.reserve(paths.size());
    for (const auto& path : paths) contents.push_back(scratch.read(path));
    return contents;
  }

  /// Each of the program's own reads, as the source lines of its callers and then its hints.
  static std::vector<std::string> own_reads(const std::string& file, std::size_t depth) {
    Trace trace{{parse_trace(file)}};
    add_debug_info(trace);
    const ProcessTrace& process = trace.processes[0];
    std::vector<std::string> reads;
    for (const Read& read : process.threads.at(0).reads) {
      const Site frames = clock_read_frames(process, read.site);
      if (frames.empty()) continue;
      std::string& text = reads.emplace_back();
      for (std::size_t i = 0; i < std::min(depth, frames.size()); ++i) {
        const std::string source = read_text_file(process.names[frames[i].file]);
        text += split(source, '\n').at(frames[i].line - 1);
      }
      text += read.is_spent ? " spent" : read.is_no_timer ? " date" : "";
    }
    return reads;
  }

  Scratch scratch;
  TraceFolder folder;
};

TEST_F(AuditRecorder, ReadsHaveTheirLinesCallersAndHints) {
  const Printed printed = record(SYNCSCOPE_AUDIT_SUBJECT " clocks");
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.out, StartsWith("printed 1\n"));
  EXPECT_THAT(
      own_reads(files().at(0), 2),
      AllOf(testing::SizeIs(5 * 4),
            Contains(AllOf(HasSubstr("// chrono"), testing::EndsWith("spent"))),
            Contains(testing::EndsWith("// first caller date")),
            Contains(testing::EndsWith("// second caller")), Contains(HasSubstr("// processor"))));
}

TEST_F(AuditRecorder, PollingThreadsLeaveFewRecords) {
  record(SYNCSCOPE_AUDIT_SUBJECT " threads");
  const ProcessTrace process = parse_trace(files().at(0));
  EXPECT_EQ(process.threads.size(), 8U);
  EXPECT_THAT(process.threads, Each(Field(&ThreadTrace::reads, testing::SizeIs(32))));
}

TEST_F(AuditRecorder, ForkExecAndKillEachKeepTheirOwnReads) {
  EXPECT_EQ(record(SYNCSCOPE_AUDIT_SUBJECT " fork").status, 0);
  std::multiset<std::size_t> counts;
  for (const std::string& file : files()) counts.insert(own_reads(file, 1).size());
  EXPECT_THAT(counts, ElementsAre(1, 1, 2));
}

TEST_F(AuditRecorder, ProgramRunsOnWhenTheTraceCannotGrow) {
  EXPECT_EQ(record(SYNCSCOPE_AUDIT_SUBJECT " threads", "ulimit -f 64;").status, 0);
  EXPECT_LE(files().at(0).size(), 64 * kKi);
}

TEST_F(AuditRecorder, PythonKeepsItsBehaviourAndGivesScriptLines) {
  if (scratch.shell("python3 -c 'import ctypes'").status != 0) GTEST_SKIP() << "no Python";
  scratch.write("own/sitecustomize.py", "print('own hook')\n");
  scratch.write("script.py",
                "import logging, time\n"
                "class Timer: clock = time.perf_counter\n"
                "start = Timer().clock()\n"
                "logging.warning('a library reads the clock')\n"
                "time.time_ns()\n"
                "print(time.monotonic() >= start, time.time)\n");
  const Printed printed = record("PYTHONPATH=" + folder.path().string() + ":own python3 script.py");
  EXPECT_EQ(printed.out, "own hook\nTrue <built-in function time>\n");
  EXPECT_THAT(own_reads(files().back(), 1),
              ElementsAre("start = Timer().clock()", "time.time_ns()", StartsWith("print(")));
}

TEST_F(AuditRecorder, EachWayToPrintIsRecordedOnceAndLeftAsItIs) {
  const Printed printed = record(SYNCSCOPE_AUDIT_SUBJECT " print");
  std::array<std::string, 2> streams;
  for (const ProcessTrace process = parse_trace(files().at(0));
       const Output& output : process.threads.at(0).output)
    streams.at(output.is_error ? 1 : 0) += output.text;
  EXPECT_EQ(printed.out, "printf 1.50\nputs\nfputs cout 2.5\nwrite\nwritev\n");
  EXPECT_EQ(streams[0], printed.out);
  EXPECT_EQ(streams[1], "error 3\n");
}

TEST_F(AuditRecorder, PythonsSubtractionsAndBufferedOutputAreSeenAsTheyHappen) {
  if (scratch.shell("python3 -c 'import ctypes'").status != 0) GTEST_SKIP() << "no Python";
  scratch.write("script.py",
                "import datetime, time\n"
                "for clock in time.time, time.perf_counter_ns, datetime.datetime.now:\n"
                "    for turn in range(50):\n"
                "        start = clock()\n"
                "        print(type(start).__name__, 7.5 - turn, 10**30 - turn, True - 1)\n"
                "        clock() - start\n");
  const Printed printed = record("python3 script.py");
  EXPECT_EQ(printed.out, scratch.shell("python3 script.py").out);
  const ThreadTrace thread = parse_trace(files().back()).threads.at(0);
  ASSERT_THAT(thread.subtractions, testing::SizeIs(150));
  std::string output;
  for (const Output& piece : thread.output) output += piece.text;
  EXPECT_EQ(output, printed.out);
  EXPECT_LT(thread.output.front().at, thread.subtractions.front().at);
}

TEST_F(AuditRecorder, DamagedTraceIsRefusedOrReadButNeverCrashes) {
  record(SYNCSCOPE_AUDIT_SUBJECT " clocks");
  const std::string whole = files().at(0);
  wire::ChunkHead head;
  std::memcpy(&head, whole.data(), sizeof(head));
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string damaged = whole.substr(0, head.used);
    for (int j = 0; j < 3; ++j) damaged[random() % damaged.size()] = static_cast<char>(random());
    try {
      audit_trace({{parse_trace(damaged)}});
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 2000);
}

TEST_F(AuditRecorder, UnreadableFileBecomesAWarningThatNamesTheCause) {
  scratch.write("1-1.trace", std::string(100, 'x'));
  EXPECT_THAT(
      finding_with(audit_trace(read_traces(scratch.path())).findings, kNotRecorded).observation,
      HasSubstr("not from this version's library"));
}

}  // namespace
}  // namespace syncscope::trace
