#include "core/os/files.h"
#include "tests/ui/window_fixture.h"

namespace syncscope {
namespace {

TEST(WindowsManual, ItsPagesAndTheHelpNameTheSameFlagsAndExports) {
  const Scratch scratch;
  const Printed differences = scratch.shell("source='" SYNCSCOPE_SOURCE "'; '" SYNCSCOPE_DESKTOP
                                            R"sh(' --help > help
    . "$source/packaging/completion.bash"
    named_in() { cat "$@" | tr -d '\\' | grep -oE -- '--[a-z][a-z-]*' | sort -u; }
    _syncscope_flags < help > flags
    named_in "$source/packaging/syncscope.1" | diff flags -
    named_in "$source"/docs/{window,cli}.md | comm -23 flags - | grep -vx -- --version)sh");
  EXPECT_EQ(differences.out, "");
  for (const std::string& text :
       {scratch.read("help"), read_text_file(SYNCSCOPE_SOURCE "/packaging/syncscope.1"),
        read_text_file(SYNCSCOPE_SOURCE "/docs/window.md")}) {
    for (const std::string& ending : export_endings())
      EXPECT_THAT(text, testing::AnyOf(HasSubstr(" " + ending), HasSubstr("`" + ending + "`")));
  }
}

}  // namespace
}  // namespace syncscope
