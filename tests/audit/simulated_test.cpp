// `syncscope-cli audit` from end to end, on programs that run on the simulated GPU.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "core/io/document.h"
#include "core/io/html_report.h"
#include "core/io/recording_file.h"
#include "core/os/files.h"
#include "core/report/report.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/marked_programs.h"
#include "tests/audit/simulated_audit.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

#ifdef SYNCSCOPE_MOCK_CUDA

namespace syncscope::trace {
namespace {

const std::string kEarlyStop = "start = time.time()\nx @ x\nprint(time.time() - start)\n";

class SimulatedTwins : public SimulatedAudit, public testing::WithParamInterface<std::string> {};

TEST_P(SimulatedTwins, WrongOnesGiveTheirFindingsWithTheRightOnesTimes) {
  const std::string wrong = "wrong_" + GetParam();
  const syncscope::Run run = audited(command_for(wrong), 1);
  EXPECT_EQ(report.exit_status, 0) << printed.err;
  EXPECT_EQ(marks_of(run.findings), marks_in(wrong));
  const std::vector<AuditedTimer> buggy = report.timers;

  EXPECT_THAT(audited(command_for("right_" + GetParam()), 0).findings, IsEmpty());
  EXPECT_EQ(report.exit_status, 0) << printed.err;
  EXPECT_THAT(report.timers, Each(Field(&AuditedTimer::verdict, Not(Soundness::wrong))));
  if (GetParam() == "triton.py")
    std::erase_if(report.timers,
                  [](const auto& timer) { return timer.verdict != Soundness::sound; });
  std::size_t known = 0;
  for (std::size_t i = 0; i < buggy.size(); ++i) {
    const double truth = buggy[i].truth.value_or(Duration{}).count();
    if (truth == 0) continue;
    ++known;
    const AuditedTimer& twin = report.timers.at(i);
    const double right = twin.read.value_or(Duration{}).count();
    EXPECT_NEAR(truth, right, std::max(0.15 * right, 5.0))
        << buggy[i].location.text << " and " << twin.location.text;
  }
  EXPECT_GT(2 * known, buggy.size());
}

INSTANTIATE_TEST_SUITE_P(Programs, SimulatedTwins, testing::ValuesIn(kTwinPrograms));

TEST_F(SimulatedAudit, SettingsThatDistortARightTimerAreFound) {
  const std::string program = command_for("settings.cu");
  const auto ids = [&](const std::string& command, int status) {
    return marks_of(audited(command, status).findings);
  };
  EXPECT_THAT(ids(program + " 16 8", 0), IsEmpty());
  EXPECT_THAT(ids(program + " 16 1", 0), ElementsAre("settings.cu:16 hot-cache"));
  EXPECT_THAT(ids("env CUDA_LAUNCH_BLOCKING=1 " + program + " 16 8", 1),
              ElementsAre("settings.cu:16 launch-blocking"));
  EXPECT_EQ(report.timers.at(0).truth, std::nullopt);
  EXPECT_THAT(ids("env CUDA_LAUNCH_BLOCKING=0 " + program + " 16 8", 0), IsEmpty());
  EXPECT_THAT(ids(command_for("settings.cu", "-lineinfo") + " 16 8", 0), IsEmpty());
  EXPECT_THAT(ids(command_for("settings.cu", "-G") + " 16 8", 1),
              ElementsAre("settings.cu:16 debug-build"));
  EXPECT_EQ(report.timers.at(0).truth, std::nullopt);
}

TEST_F(SimulatedAudit, ZerosInAKernelsBuffersAreNotedAndOtherDataIsNot) {
  const std::string program = command_for("zeros.cu");
  EXPECT_THAT(marks_of(audited(program, 0).findings), ElementsAre("zeros.cu:19 inputs-all-zero"));
  EXPECT_THAT(audited(program + " filled", 0).findings, IsEmpty());
}

TEST_F(SimulatedAudit, TwoDecoratedFunctionsAreTwoTimersThoughNeitherIsPrinted) {
  audited(script("def timed(function):\n    def wrapper():\n        start = time.time()\n        "
                 "function()\n"
                 "        return time.time() - start\n    return wrapper\n"
                 "one = timed(lambda: (x @ x).item())\ntwo = timed(lambda: (x @ x @ x).item())\n"
                 "for _ in range(3):\n    one()\n    two()\n"),
          0);
  EXPECT_THAT(report.timers, ElementsAre(Field(&AuditedTimer::name, "from a.py:14"),
                                         Field(&AuditedTimer::name, "from a.py:15")));
}

TEST_F(SimulatedAudit, EveryFormatHasThePrintedTimesAndWhatATimerHolds) {
  const std::string command = script(
      "start = time.time()\nx @ x\nprint(f'<b>product {(time.time() - start) * 1e3:.4f} "
      "ms')\nprint('limit 30 s')\n");
  const std::string html = format_html_fragment(audited(command, 1));
  EXPECT_THAT(printed.out,
              AllOf(HasSubstr("the work takes 2.7"), HasSubstr("not matched"), HasSubstr("│███")));
  EXPECT_THAT(html, AllOf(HasSubstr("gemm: 2.7"), HasSubstr("b&#62;product"),
                          Not(HasSubstr("<b>product"))));
  audited(command, 1, "--json");
  const auto json = nlohmann::json::parse(printed.out);
  EXPECT_EQ(json["printed_matched"], 1);
  EXPECT_EQ(json["printed_unmatched"], 1);
  EXPECT_EQ(report.printed.at(0).location.line, 5);
  EXPECT_EQ(report.timers.at(0).parts.back().name, "gemm");
}

TEST_F(SimulatedAudit, AContextManagersTimerIsLocatedAtEachWith) {
  const std::string sections =
      "import contextlib\n@contextlib.contextmanager\ndef section():\n"
      "    start = time.time()\n    yield\n    print(time.time() - start)\n"
      "with section():\n    (x @ x).item()\nwith section():\n    x @ x\n";
  const std::vector<Finding> findings = audited(script(sections), 1).findings;
  ASSERT_THAT(marks_of(findings), ElementsAre("a.py:13 timer-stopped-early"));
  EXPECT_EQ(
      findings[0].occurrence.value_or(Occurrence{}).addition.value_or(Addition{}).location.line,
      10);
}

TEST_F(SimulatedAudit, CProfileFindsAFunctionThatEndsWithAnOperatorInC) {
  const std::string profiled =
      "import cProfile, functools\nclass Fast:\n"
      "    __neg__ = staticmethod(functools.partial(torch.runtime.simulated_launch, b'k', 5000, "
      "None))\n"
      "def model(y):\n    return -y\ndef report(y):\n    torch.cuda.synchronize()\n"
      "y = Fast()\nreport(model(y))\nwith cProfile.Profile():\n    report(model(y))\n";
  EXPECT_THAT(marks_of(audited(script(profiled), 1).findings),
              ElementsAre("a.py:14 timer-stopped-early"));
  EXPECT_THAT(report.timers, testing::SizeIs(1));
}

TEST_F(SimulatedAudit, AWarmUpsLabelCountsAcrossABlankLine) {
  const std::string cold =
      "import torch, time\nx = torch.ones(4096, device='cuda')\nx.item()\n"
      "start = time.time()\n(x @ x).item()\ntook = time.time() - start\n\n";
  scratch.write("a.py", cold + "print('warm-up', took)\n");
  audited("sh python a.py", 0);
  scratch.write("a.py", cold + "print('product', took)\n");
  audited("sh python a.py", 1);
}

TEST_F(SimulatedAudit, EveryReportSaysWhatWasJudgedAndWhatWasNot) {
  const std::string command = script("start = time.time()\nx @ x\ntime.time() - start\n");
  audited(command, 1, "--markdown a.md");
  EXPECT_NEAR(report.untimed / report.work, 0.5, 0.01);
  EXPECT_THAT(printed.out, AllOf(HasSubstr("1 wrong"), HasSubstr("50%"),
                                 HasSubstr("torch.cuda.synchronize()"), HasSubstr("a.py:7")));
  EXPECT_THAT(scratch.read("a.md"), HasSubstr("1 wrong"));
  audited(command, 1, "--json");
  const auto json = nlohmann::json::parse(printed.out);
  EXPECT_EQ(json["timers_judged"], 1);
  EXPECT_EQ(json["timers_wrong"], 1);
}

TEST_F(SimulatedAudit, ABugAtSeveralLocationsIsExplainedOnce) {
  const syncscope::Run run =
      audited(script(kEarlyStop + "torch.cuda.synchronize()\n" + kEarlyStop), 1);
  const std::string cause = run.findings.at(0).cause.substr(0, 30);
  EXPECT_THAT(printed.out, AllOf(HasSubstr("a.py:7"), HasSubstr("a.py:11"), HasSubstr(cause)));
  EXPECT_EQ(printed.out.find(cause), printed.out.rfind(cause));
}

TEST_F(SimulatedAudit, RequiredTimersFailOnlyWhenNoneWasJudged) {
  audited(script(""), 0);
  EXPECT_THAT(report.timers, IsEmpty());
  audited(script(""), 1, "--require-timers");
  EXPECT_THAT(printed.err, HasSubstr("--require-timers"));
  audited(script("start = time.time()\n(x @ x).item()\nprint(time.time() - start)\n"), 0,
          "--require-timers");
}

TEST_F(SimulatedAudit, ATimerThatIsMeantIsIgnoredByFlagOrByComment) {
  for (const char* flags :
       {"--ignore a.py:5", "--ignore ./a.py:5", "--ignore $PWD/a.py", "--ignore a.py"}) {
    EXPECT_THAT(audited(script(kEarlyStop), 0, flags).findings, IsEmpty());
    EXPECT_EQ(report.timers.at(0).verdict, Soundness::ignored);
    EXPECT_THAT(report.notes, Each(Not(HasSubstr("a.py"))));
  }
  audited(script(kEarlyStop), 1, "--ignore a.py:50");
  EXPECT_THAT(report.notes, Contains(HasSubstr("a.py:50")));
  audited(
      script(
          "start = time.time()  # SyncScope : ignore\r\nx @ x\r\nprint(time.time() - start)\r\n"),
      0);
  audited(script("# syncscope: ignore\n\n" + kEarlyStop), 1);
}

TEST_F(SimulatedAudit, TwoFilesOfOneNameAreTwoLocations) {
  scratch.shell("mkdir src vendor");
  const std::string timer =
      "import time, torch\ndef run(x):\n    start = time.time(){}\n    x @ x\n"
      "    print(time.time() - start)\n    torch.cuda.synchronize()\n";
  for (const char* file : {"src/utils.py", "vendor/utils.py"})
    scratch.write(file, fmt::format(fmt::runtime(timer), ""));
  const std::string both = script(
      "import src.utils, vendor.utils\nsrc.utils.run(x)\nif sys.argv[1:]: vendor.utils.run(x)\n");
  const auto left_by = [&](const std::string& flags, const char* arguments = " vendor") {
    return marks_of(audited(both + arguments, 1, flags).findings);
  };
  const std::string in_src = "src/utils.py:3 timer-stopped-early";
  const std::string in_vendor = "vendor/utils.py:3 timer-stopped-early";
  EXPECT_THAT(left_by("--sarif a.sarif"), ElementsAre(in_src, in_vendor));
  EXPECT_THAT(scratch.read("a.sarif"), HasSubstr(R"("uri": "vendor/utils.py")"));
  EXPECT_THAT(left_by("--ignore vendor/utils.py"), ElementsAre(in_src));
  EXPECT_THAT(left_by("--ignore ./src/utils.py:3"), ElementsAre(in_vendor));
  EXPECT_THAT(left_by("--ignore utils.py"), ElementsAre(in_src, in_vendor));
  EXPECT_THAT(report.notes,
              Contains(AllOf(HasSubstr("src/utils.py"), HasSubstr("vendor/utils.py"))));
  EXPECT_THAT(left_by("--ignore vendor/utils.py", ""),
              ElementsAre("utils.py:3 timer-stopped-early"));
  scratch.write("vendor/utils.py", fmt::format(fmt::runtime(timer), "  # syncscope: ignore"));
  EXPECT_THAT(left_by(""), ElementsAre(in_src));
}

TEST_F(SimulatedAudit, SarifNamesTheFileFromHereAndTheLine) {
  script(kEarlyStop);
  scratch.shell("mkdir 'my src'; mv a.py 'my src'");
  audited("sh python 'my src/a.py'", 1, "--sarif a.sarif");
  const auto sarif = nlohmann::json::parse(scratch.read("a.sarif"));
  EXPECT_EQ(sarif["version"], "2.1.0");
  const auto& result = sarif["runs"][0]["results"].at(0);
  EXPECT_EQ(result["ruleId"], "timer-stopped-early");
  EXPECT_EQ(result["level"], "warning");
  EXPECT_EQ(result["locations"][0]["physicalLocation"],
            nlohmann::json::parse(
                R"({"artifactLocation": {"uri": "my%20src/a.py"}, "region": {"startLine": 5}})"));
  EXPECT_EQ(scratch.shell("$cli show a.syncscope --sarif -").out, scratch.read("a.sarif"));
}

TEST_F(SimulatedAudit, ASweepGivesEachTimerACurveAgainstTheTrueTime) {
  const std::string command = script("x.side = int(sys.argv[1])\n" + kEarlyStop);
  const syncscope::Run run = audited(command + " {n}", 1, "--axis n=128:8K:x4 --csv a.csv");
  EXPECT_EQ(report_of(run).key_figures.at(0).value, "1");  // The timers that were checked.
  ASSERT_EQ(run.findings.size(), 1U);
  EXPECT_EQ(fact_text(run.findings[0], "at"), "n=8192");
  EXPECT_THAT(run.findings[0].observation,
              AllOf(HasSubstr("n=8192"), HasSubstr("a.py:6"), HasSubstr("3 of 4")));
  const Chart chart = report_of(run).charts({}, {}).charts.at(0);
  EXPECT_THAT(chart.title, AllOf(HasSubstr("a.py:6"), HasSubstr("wrong")));
  ASSERT_EQ(chart.series.size(), 2U);
  EXPECT_EQ(chart.series[0].vertices.size(), 4U);
  EXPECT_EQ(chart.series[1].vertices.back().x, 8192);
  EXPECT_NEAR(chart.series[0].vertices.back().y, 15, 2);
  EXPECT_NEAR(chart.series[1].vertices.back().y, 22005, 10);
  EXPECT_THAT(scratch.read("a.csv"), HasSubstr("a.py:6,Simulated GPU,2048,true,"));
}

TEST_F(SimulatedAudit, ASweepNamesTheRunThatFailedAndGoesOn) {
  audited(script("if sys.argv[1] == 'half': sys.exit(3)\n" + kEarlyStop) + " {T}", 1,
          "--axis T=half,float");
  EXPECT_EQ(report.ending, "exited with status 3 at T=half");
  EXPECT_THAT(report.timers, ElementsAre(Field(&AuditedTimer::at, Coordinates{{"T", "float"}})));
}

TEST_F(SimulatedAudit, AProfilerThatIsTurnedAwayIsNamed) {
  audited(script(""), 0);
  EXPECT_THAT(report.notes, Each(Not(HasSubstr("CUPTI"))));
  for (const std::string call :
       {"cuptiSubscribe", "cuptiSubscribe_v2", "cuptiActivityRegisterCallbacks"}) {
    audited(script("print(torch.cuda.runtime." + call + "(None, None, None))\n(x @ x).item()"), 0);
    EXPECT_THAT(printed.out, StartsWith("39\n"));
    EXPECT_THAT(report.notes, Contains(HasSubstr("CUPTI")));
    EXPECT_EQ(report.kernels.at(0).count, 2U);
  }
}

TEST_F(SimulatedAudit, AnEventThatWasNeverRecordedIsFound) {
  EXPECT_THAT(
      marks_of(
          audited(script("a, b = torch.cuda.Event(True), torch.cuda.Event(True)\na.record()\nx "
                         "@ x\na.elapsed_time(b)\n"),
                  1)
              .findings),
      ElementsAre("a.py:8 event-not-ready"));
}

TEST_F(SimulatedAudit, AThreadThatLaunchesOnItsOwnIsNotCountedInTheHostsTimer) {
  audited(script("from concurrent.futures import ThreadPoolExecutor\n"
                 "launch = lambda pool=ThreadPoolExecutor(1): pool.submit(lambda: x @ x).result()\n"
                 "for turn in range(10):\n"
                 "  launch()\n"
                 "  start = time.time()\n"
                 "  torch.cuda.runtime.usleep(50)\n"
                 "  if turn % 2: launch()\n"
                 "  took = time.time() - start\n"),
          0);
  EXPECT_THAT(report.timers, IsEmpty());
}

}  // namespace
}  // namespace syncscope::trace

#endif
