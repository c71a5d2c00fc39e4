#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/io/recording_file.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

TEST(CompareCommand, ItsExitStatusTellsCi) {
  const Scratch scratch;
  scratch.write("a.syncscope", format_recording({{noisy_run(1, 100)}}));
  scratch.write("b.syncscope", format_recording({{noisy_run(2, 120)}}));
  scratch.write("other.csv", "n,ms\n1,2\n2,3\n");
  const Printed slower = scratch.shell("$cli compare a.syncscope b.syncscope");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, HasSubstr("1 slower"));
  EXPECT_THAT(slower.err, HasSubstr("does not pass: 1 point is slower"));
  EXPECT_EQ(scratch.shell("$cli compare b.syncscope a.syncscope").status, 0);
  EXPECT_EQ(scratch.shell("$cli compare a.syncscope b.syncscope --threshold 30").status, 0);
  EXPECT_EQ(scratch.shell("$cli compare a.syncscope b.syncscope --threshold -1").status, 2);
  EXPECT_EQ(scratch.shell("$cli compare a.syncscope other.csv").status, 2);
}

TEST(CompareCommand, ATenfoldRegressionFailsInEveryKindOfFileAndIsListedFirst) {
  const Scratch scratch;
  for (const char* name :
       {"aggregates-{}.json", "eight-{}.csv", "naive-{}.csv", "single-{}.csv", "two-gpus-{}.csv"}) {
    const auto against_before = [&](const char* side) {
      return scratch.shell(fmt::format(
          "$cli compare --json '{0}'/{1} '{0}'/{2}", SYNCSCOPE_SOURCE "/tests/regressions",
          fmt::format(fmt::runtime(name), "before"), fmt::format(fmt::runtime(name), side)));
    };
    const Printed slower = against_before("after");
    EXPECT_EQ(slower.status, 1) << name;
    const auto report = nlohmann::json::parse(slower.out);
    EXPECT_EQ(report.at("passed"), false);
    EXPECT_NEAR(report.at("points").at(0).at("ratio").get<double>(), 10, 1) << name;
    EXPECT_EQ(against_before("before").status, 0) << name;
  }
}

TEST(CompareCommand, StrictFailsOnWhatIsLeftOpen) {
  const Scratch scratch;
  scratch.write("a.csv", "kernel,n,ms\nv1,8,1\n");
  scratch.write("b.csv", "kernel,n,ms\nv2,8,1.15\n");
  const Printed unpaired = scratch.shell("$cli compare a.csv b.csv");
  EXPECT_EQ(unpaired.status, 2);
  EXPECT_THAT(unpaired.err, HasSubstr("--pair OLD=NEW"));

  const Printed lenient = scratch.shell("$cli compare --pair v1=v2 a.csv b.csv");
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.out, AllOf(HasSubstr("ambiguous"), HasSubstr("over 25% counts")));
  const Printed strict = scratch.shell("$cli compare --pair v1=v2 a.csv b.csv --strict");
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.err, HasSubstr("1 point is ambiguous"));
  EXPECT_EQ(scratch.shell("$cli compare a.csv a.csv --strict").status, 0);
}

}  // namespace
}  // namespace syncscope
