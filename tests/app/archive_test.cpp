#include "core/os/installation.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

/// A made-up archive in the folder `a`, whose window needs one library of a conda environment.
class Archive : public testing::Test {
 protected:
  void SetUp() override {
    if (scratch.shell("type cc readelf strip jq").status != 0)
      GTEST_SKIP() << "It needs cc, binutils and jq.";
    scratch.write("cache/info/about.json", R"({"home": "https://example.org/toolkit"})");
    scratch.write("cache/info/licenses/COPYING", "The terms.");
    scratch.write("env/conda-meta/toolkit.json",
                  R"({"name": "toolkit", "version": "6", "license": "LGPL-3.0-only",
                      "files": ["lib/libkit.so"], "link": {"source": "cache"}})");
    scratch.write("env/conda-meta/unused.json", R"({"name": "unused", "files": ["lib/libu.so"]})");
    ASSERT_EQ(scratch
                  .shell(R"sh(set -e; mkdir -p a/bin a/lib/syncscope/desktop
      echo "const char *fonts = \"$PWD/env/etc/fonts\", *keys = \"$PWD/env/share/xkb\";
        const char *line = \"$PWD/kernels/a.cu\";" |
        cc -xc - -shared -fPIC -nostdlib -Wl,-soname,libkit.so -o a/lib/syncscope/desktop/libkit.so
      cc -shared -nostdlib -Wl,--no-as-needed a/lib/syncscope/desktop/libkit.so -o a/bin/syncscope)sh")
                  .status,
              0);
  }

  void finish() const {
    const Printed printed =
        scratch.shell("'" SYNCSCOPE_SOURCE "/packaging/finish-archive' a $PWD/env $PWD");
    ASSERT_EQ(printed.status, 0) << printed.err;
  }
  Printed check() const {
    return scratch.shell("'" SYNCSCOPE_SOURCE "/packaging/check-archive' a $PWD/env $PWD/kernels");
  }

  Scratch scratch;
};

TEST_F(Archive, FinishingMovesItsPathsToTheSystemAndListsItsLicences) {
  const Printed unfinished = check();
  EXPECT_EQ(unfinished.status, 1);
  EXPECT_THAT(unfinished.err, AllOf(HasSubstr("libkit.so has no licence"),
                                    HasSubstr("libkit.so contains the path of the build")));
  finish();
  EXPECT_EQ(check().status, 0);
  EXPECT_EQ(scratch.shell("strings a/lib/syncscope/desktop/libkit.so | grep // | tr -s /").out,
            "/etc/fonts\n/usr/share/xkb\n/kernels/a.cu\n");
  EXPECT_THAT(scratch.read("a/share/doc/syncscope-cli/archive-libraries.txt"),
              AllOf(HasSubstr("toolkit 6\n  Licence: LGPL-3.0-only"), Not(HasSubstr("unused"))));
  EXPECT_EQ(scratch.read("a/share/doc/syncscope-cli/licences/toolkit/COPYING"), "The terms.");
}

TEST_F(Archive, OnlyTheWindowMayNeedTheWindowsLibraries) {
  finish();
  scratch.shell("cp a/bin/syncscope a/bin/syncscope-cli");
  EXPECT_EQ(check().err, "bin/syncscope-cli needs libkit.so, which is missing.\n");
}

TEST_F(Archive, OnlyTheWindowMayHaveASharedCxxLibrary) {
  finish();
  scratch.shell("cd a/lib/syncscope; cp desktop/libkit.so desktop/libstdc++.so.6");
  EXPECT_THAT(check().err, Not(HasSubstr("users' programs")));
  scratch.shell("cd a/lib/syncscope; mv desktop/libstdc++.so.6 .");
  EXPECT_THAT(check().err, HasSubstr("libstdc++.so.6 would be loaded into users' programs"));
}

TEST_F(Archive, NothingMayNeedANewerGlibc) {
  finish();
  const auto needing = [&](const std::string& version) {
    scratch.shell("echo 'GLIBC_" + version + R"sh( { f; };' > map
      echo 'void f(void) {}' | cc -xc - -shared -nostdlib -Wl,--version-script=map,-soname,libm.so.6 -o m.so
      echo 'void f(void); void g(void) { f(); }' | cc -xc - -xnone m.so -shared -fPIC -nostdlib -o a/bin/syncscope-cli)sh");
    return check().err;
  };
  EXPECT_EQ(needing("2.28"), "");
  EXPECT_EQ(needing("2.3"), "");
  EXPECT_EQ(needing("2.29"), "bin/syncscope-cli needs GLIBC_2.29.\n");
}

TEST(Installation, OnlyTheWindowOfAnArchiveLeavesUsersCodeToTheCommandLine) {
  const Scratch scratch;
  const auto window = scratch.write("a/bin/syncscope", "");
  const auto command_line = scratch.write("a/bin/syncscope-cli", "");
  create_symlink(window, scratch / "link");
  EXPECT_EQ(server_for(window), window);
  EXPECT_FALSE(desktop_libraries_of(window));

  scratch.write("a/lib/syncscope/desktop/fonts.conf", "");
  EXPECT_EQ(server_for(window), canonical(command_line));
  EXPECT_EQ(server_for(scratch / "link"), canonical(command_line));
  EXPECT_FALSE(desktop_libraries_of(command_line));
}

}  // namespace
}  // namespace syncscope
