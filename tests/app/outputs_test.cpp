#include <fmt/format.h>
#include <unistd.h>

#include "core/io/document.h"
#include "core/io/recording_file.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

constexpr const char* kShortSweep = "$cli sweep copy --device cpu --sizes 8 --samples 2 ";

TEST(Outputs, OneThatWouldDestroyAFileIsRefused) {
  const Scratch scratch;
  for (const char* name : {"a.syncscope", "b.syncscope", "renamed"})
    scratch.write(name, format_recording({{overlay_run()}}));
  scratch.write("my.cu", "__global__ void k() {}\n");
  scratch.write("t.csv", "n,ms\n1,2\n");
  scratch.write("plan.json", R"({"workloads": ["copy"], "device": "cpu"})");
  const std::string before = scratch.shell("ln -s t.csv link; ln t.csv hard; cksum *").out;
  const std::string sweep = kShortSweep;
  for (const auto& [command, words] : std::vector<std::pair<std::string, const char*>>{
           {"$cli show --csv a.syncscope b.syncscope", "holds a recording"},
           {"$cli show t.csv --csv ./t.csv", "also an input"},
           {"$cli show t.csv --csv link", "also an input"},
           {"$cli show t.csv --markdown hard", "also an input"},
           {"$cli show - --csv t.csv < t.csv", "also an input"},
           {"$cli compare a.syncscope t.csv --csv t.csv", "also an input"},
           {"$cli run plan.json --save plan.json", "also an input"},
           {sweep + "--csv my.cu", "holds source code"},
           {sweep + "--csv renamed", "holds a recording"},
           {sweep + "--trace plan.json", "holds a plan"},
           {sweep + "--save t.csv", "holds a table"},
           {sweep + "--csv new --markdown ./new", "the same file"}}) {
    const Printed printed = scratch.shell(command);
    EXPECT_EQ(printed.status, 2) << command;
    EXPECT_THAT(printed.err, HasSubstr(words)) << command;
  }
  EXPECT_EQ(scratch.shell("cksum *").out, before);
}

TEST(Outputs, AnEarlierOneOfItsKindIsReplaced) {
  const Scratch scratch;
  const std::string outputs = " --csv a.csv --save a.syncscope --markdown a.md --trace a.json";
  ASSERT_EQ(scratch.shell("$cli sweep saxpy --device cpu --sizes 8" + outputs).status, 0);
  const Printed again = scratch.shell(kShortSweep + outputs);
  EXPECT_EQ(again.status, 0) << again.err;
  EXPECT_EQ(scratch.shell("grep -li saxpy *; ls").out, "a.csv\na.json\na.md\na.syncscope\n");
}

TEST(Outputs, ARunThatMeasuredNothingReplacesNoResult) {
  const Scratch scratch;
  const std::string outputs = " --save a.syncscope --csv a.csv --markdown a.md";
  ASSERT_EQ(scratch.shell(kShortSweep + outputs).status, 0);
  const std::string sums = "cksum a.syncscope a.csv a.md";
  const std::string before = scratch.shell(sums).out;
  const Printed failed =
      scratch.shell("$cli sweep copy --device cpu --sizes 2^50 --timers events" + outputs);
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(scratch.shell(sums).out, before);
  EXPECT_THAT(failed.err, AllOf(HasSubstr("a.partial.syncscope"), HasSubstr("a.partial.csv"),
                                HasSubstr("a.partial.md")));
  EXPECT_THAT(failures_of(open_recording(scratch / "a.partial.syncscope").runs.at(0)),
              Not(IsEmpty()));

  // A script must not go on with the earlier file, as it would after a status of 0.
  for (const char* command :
       {"audit --save a.syncscope -- true", "audit --save a.syncscope -- false",
        "show a.partial.syncscope --save a.syncscope"}) {
    EXPECT_EQ(scratch.shell(fmt::format("$cli {}", command)).status, 1) << command;
    EXPECT_EQ(scratch.shell(sums).out, before) << command;
  }
  EXPECT_EQ(scratch.shell("ls a.partial*.syncscope | wc -l").out, "4\n");
}

TEST(Outputs, ARunWithFailedPointsReplacesOnlyAnotherSuchRun) {
  const Scratch scratch;
  const std::string outputs = " --save a.syncscope --csv a.csv";
  ASSERT_EQ(scratch.shell(kShortSweep + outputs).status, 0);
  const std::string before = scratch.read("a.syncscope") + scratch.read("a.csv");
  const std::string failing = "$cli sweep copy --device cpu --timers events --sizes 2^50,";
  EXPECT_THAT(scratch.shell(failing + "16" + outputs).err, HasSubstr("has points that failed"));
  EXPECT_EQ(scratch.read("a.syncscope") + scratch.read("a.csv"), before);
  scratch.shell(failing + "32 --save a.partial.syncscope");
  EXPECT_GT(median_at(open_recording(scratch / "a.partial.syncscope").runs.at(0), 32, "events"), 0);
}

TEST(Outputs, AnEmptyRunCanBeRepeatedAndARejectedOneLeavesNoFile) {
  const Scratch scratch;
  const std::string audit = "CUDA_VISIBLE_DEVICES= $cli audit --save b.syncscope -- true";
  EXPECT_EQ(scratch.shell(audit + " && " + audit).status, 0);
  EXPECT_EQ(scratch.shell("$cli sweep no-such-workload --save c.syncscope").status, 2);
  EXPECT_EQ(scratch.shell("ls").out, "b.syncscope\n");
}

TEST(Outputs, ARecordingGetsTheUsualModeAndLeavesTheHistoryAlone) {
  const Scratch scratch;
  const Printed printed = scratch.shell(
      fmt::format("umask 022; export HOME=$PWD/home XDG_DATA_HOME=$PWD/home; {0}--save a.syncscope "
                  "> /dev/null; "
                  "install -m 600 /dev/null b; {0}--save b > /dev/null; stat -c '%a %n' *",
                  kShortSweep));
  EXPECT_EQ(printed.out, "644 a.syncscope\n600 b\n");
}

TEST(Outputs, AStreamIsAddedTo) {
  const Scratch scratch;
  for (const char* redirection : {"/dev/stdout >>log", "/dev/fd/3 3>>log", "/dev/stderr 2>>log"}) {
    scratch.write("log", "earlier\n");
    EXPECT_EQ(scratch.shell(fmt::format("{}--csv {}", kShortSweep, redirection)).status, 0);
    EXPECT_THAT(scratch.read("log"), StartsWith("earlier\nworkload,")) << redirection;
  }
}

TEST(Outputs, EveryMeasuringCommandWritesATrace) {
  const Scratch scratch;
  scratch.write("plan.json", R"({"workloads": ["copy"], "sizes": "8"})");
  for (const char* command :
       {"sweep copy --sizes 8", "run plan.json", "calibrate", "bandwidth --tests d2d --sizes 4K"}) {
    const Printed printed =
        scratch.shell(fmt::format("$cli {} --device cpu --samples 2 --trace -", command));
    EXPECT_EQ(printed.status, 0) << printed.err;
    EXPECT_THAT(printed.out, HasSubstr(R"("ph":"X")")) << command;
  }
}

TEST(Outputs, WhatIsWrittenOpensAgain) {
  const Scratch scratch;
  scratch.write("a.syncscope", format_recording({{overlay_run()}}));
  const Printed written =
      scratch.shell("$cli show a.syncscope --csv a.csv --samples-csv b.csv --json > c.json");
  ASSERT_EQ(written.status, 0) << written.err;
  for (const char* name : {"a.csv", "b.csv", "c.json"})
    EXPECT_DOUBLE_EQ(median_at(open_recording(scratch / name).runs.at(0), 64, "events"), 6) << name;

  // Past the count of lines that another's table may have.
  scratch.write("long.csv", scratch.read("b.csv") + std::string(2'100'000, '\n') +
                                "add,Made-up GPU,3,events,hot,,0,1,7,,completed,\n");
  EXPECT_EQ(median_at(open_recording(scratch / "long.csv").runs.at(0), 3, "events"), 7);
}

TEST(Outputs, NoControlOrDirectionCodeOfAUsersTextGetsOut) {
  const Scratch scratch;
  const std::vector<std::string> codes{"\033", "\a", "\xC2\x9B", {'\xE2', '\x80', '\xAE'}, "\xFF"};
  const std::string name = codes[0] + "]0;a" + codes[1] + codes[2] + "2J" + codes[3] + "é";
  RunData run = overlay_run();
  run.name = run.start.device.name = run.start.workloads[0].title = run.finish.error = name;
  run.finish.outcome = Outcome::failed;
  for (Point& point : run.points) point.workload = point.note = name;
  scratch.write("a.syncscope", format_recording({{run}}));
  scratch.write("name", name + codes[4]);
  for (const char* command :
       {"show a.syncscope", "show a.syncscope --csv -", "show a.syncscope --markdown -",
        "show a.syncscope --json", "compare a.syncscope a.syncscope", "show \"$(< name)\"",
        "sweep \"$(< name)\"", "devices \"--$(< name)\""}) {
    const Printed printed = scratch.shell(fmt::format("$cli {} 2>&1", command));
    EXPECT_THAT(printed.out, HasSubstr("é")) << command;
    for (const std::string& code : codes) EXPECT_THAT(printed.out, Not(HasSubstr(code))) << command;
  }
  EXPECT_EQ(open_recording(scratch / "a.syncscope").runs.at(0).name, name);
}

TEST(Outputs, AFullDiskOrAClosedPipeCostsNoOtherOutput) {
  const Scratch scratch;
  const std::string sweep = kShortSweep;
  const Printed full = scratch.shell(sweep + "--csv /dev/full --save a.syncscope");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, AllOf(HasSubstr("/dev/full"), HasSubstr("No space left")));
  EXPECT_THAT(scratch.read("a.syncscope"), HasSubstr("samples_us"));

  const Printed closed =
      scratch.shell("exec 3> >(true); wait $!; " + sweep + "--csv - --save b.syncscope >&3");
  EXPECT_EQ(closed.status, 0) << closed.err;
  EXPECT_THAT(scratch.read("b.syncscope"), HasSubstr("samples_us"));
}

TEST(Outputs, AReadOnlyFolderIsRefusedBeforeMeasuring) {
  const Scratch scratch;
  // Root may write anywhere, unless it gives that power up.
  const std::string mortal =
      geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override " : "";
  if (scratch.shell("mkdir -m 555 locked && " + mortal + "test ! -w locked").status != 0)
    GTEST_SKIP() << "Every folder is writable here.";
  const Printed printed =
      scratch.shell(mortal + "$cli sweep spin --sizes 1:9000:+1 --csv locked/a.csv");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, AllOf(HasSubstr("locked/a.csv"), HasSubstr("Permission denied")));
  EXPECT_EQ(printed.out, "");
}

}  // namespace
}  // namespace syncscope
