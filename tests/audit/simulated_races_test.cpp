// Audits of races from end to end, on the simulated GPU.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "core/findings/race_kinds.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/marked_races.h"
#include "tests/audit/simulated_audit.h"
#include "tests/support/matchers.h"

#if defined(SYNCSCOPE_MOCK_CUDA) && defined(__x86_64__)

namespace syncscope::trace {
namespace {

class SimulatedRaces : public SimulatedAudit {
 protected:
  SimulatedRaces() { job = "audit --races"; }
};

TEST_F(SimulatedRaces, EachCaseGivesItsMarkedFindingsAndNoOthers) {
  const std::string program = command_for("races.cu", kKeepCallers) + " ";
  for (const std::string& name : kRaceCases) {
    const std::set<std::string> marks = marks_of_race_case(name);
    const syncscope::Run run = audited(program + name, marks.empty() || name == "waits" ? 0 : 1);
    EXPECT_EQ(marks_of(run.findings), marks) << name;
    EXPECT_EQ(report.exit_status, 0) << name;
  }
  audited(program + "crash", 1);
  EXPECT_THAT(report.ending, HasSubstr("signal 11"));

  audited(program + "waits", 0);
  EXPECT_THAT(report.waits,
              Contains(AllOf(Field(&SyncCost::call, "cudaDeviceSynchronize"),
                             Field(&SyncCost::verdict, WaitVerdict::needed),
                             Field(&SyncCost::reason, HasSubstr("The timer at races.cu")))));
}

TEST_F(SimulatedRaces, BothLinesReachEveryOutputAndEitherCanBeIgnored) {
  const std::string command = command_for("races.cu", kKeepCallers) + " write_early";
  const syncscope::Run run = audited(command, 1, "--sarif a.sarif --json");
  const Occurrence where = run.findings.at(0).occurrence.value_or(Occurrence{});
  EXPECT_THAT(run.findings[0].observation, HasSubstr("a pinned buffer of 256 KiB (from races.cu:"));
  EXPECT_EQ(where.addition.value_or(Addition{}).line, "cudaDeviceSynchronize();");
  const auto json = nlohmann::json::parse(printed.out);
  EXPECT_EQ(json["findings"][0]["occurrence"]["other_place"], where.other_location.text);
  EXPECT_EQ(json["races"], 1);
  const auto result = nlohmann::json::parse(scratch.read("a.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"],
            where.other_location.line);

  const Timeline& timeline = run.timelines.at(0);
  ASSERT_THAT(timeline.edges, SizeIs(1));
  EXPECT_EQ(timeline.lanes.at(timeline.edges[0].earlier.lane).kind, LaneKind::stream);
  EXPECT_EQ(timeline.lanes.at(timeline.edges[0].later.lane).kind, LaneKind::thread);

  for (const Location& location : {where.location, where.other_location}) {
    EXPECT_THAT(audited(command, 0, "--ignore " + location.text).timelines.at(0).edges, IsEmpty());
    EXPECT_THAT(printed.opening(), HasSubstr("Coverage: 2 of 2 copies"));
  }
}

TEST_F(SimulatedRaces, AScriptsWaitsHaveTheirLinesAndNoneIsNeedlessInAPartialRecording) {
  const std::string command =
      script("x @ x\ntorch.cuda.synchronize()\nx @ x\ntorch.cuda.synchronize()\n");
  EXPECT_THAT(marks_of(audited(command, 0).findings),
              ElementsAre("a.py:4 needless-wait", "a.py:6 needless-wait"));
  EXPECT_THAT(report.waits,
              Contains(Field(&SyncCost::reason, HasSubstr("Nothing waits after it"))));

  scratch.write("b.py", "import sys\nsys.path.append('" SYNCSCOPE_SOURCE
                        "/tests/mocks/site-packages')\n" +
                            scratch.read("a.py"));
  EXPECT_THAT(audited("sh python -I b.py", 1).findings, ElementsAre(has_kind(kRacesUnseen)));
  EXPECT_THAT(report.waits, Each(Field(&SyncCost::verdict, WaitVerdict::unknown)));
}

TEST_F(SimulatedRaces, ItTakesNoRequiredTimers) {
  const Printed refused = scratch.shell("$cli audit --races --require-timers -- true");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("checks no timers"));
}

}  // namespace
}  // namespace syncscope::trace

#endif
