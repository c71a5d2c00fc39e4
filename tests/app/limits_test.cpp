#include <fmt/format.h>
#include <unistd.h>

#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
// A sanitizer reserves terabytes of addresses.
constexpr const char* kMemoryCap = "";
#else
constexpr const char* kMemoryCap = "ulimit -v 1048576; ";
#endif

TEST(Limits, InputPastALimitIsRefusedByNameInAGibibyte) {
  const Scratch scratch;
  scratch.write("deep.json", std::string(100'000, '['));
  scratch.write("long.csv", std::string(3'000'000, '\n') + "1,2\n");
  scratch.write("wide.csv", "1,2\n3,4\n" + std::string(100'000, ','));
  for (const auto& [command, words] : std::vector<std::pair<const char*, const char*>>{
           {"truncate -s 2G big; $cli show big", "larger than 1 GiB"},
           {"$cli show /dev/zero", "larger than 256 MiB"},
           {"$cli show deep.json", "nested more than 64"},
           {"$cli show long.csv", "lines"},
           {"$cli show wide.csv", "columns"},
           {"$cli sweep copy --sizes 1:1e15:+1", "10,000"},
           {"$cli sweep copy --samples 1e9", "1,000,000"},
           {"$cli sweep copy --device cpu --sizes 1:5000:+1 --samples 1e6", "samples in all"},
       }) {
    const Printed printed = scratch.shell(fmt::format("{}{}", kMemoryCap, command));
    EXPECT_EQ(printed.status, 2) << command;
    EXPECT_THAT(printed.err, HasSubstr(words)) << command;
  }
}

TEST(Outputs, AFullDiskOrAClosedPipeCostsNoOtherOutput) {
  const Scratch scratch;
  const std::string sweep = "$cli sweep copy --device cpu --sizes 8 --samples 2 ";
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
