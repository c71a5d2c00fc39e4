#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

TEST(ManualPage, NamesEveryFlag) {
  const Printed missing = Scratch().shell(R"(
    for command in devices list sweep run bandwidth calibrate pitfall audit show compare; do $cli $command --help; done |
      grep -oE -- ' --[a-z][a-z-]*' | sort -u > flags
    test $(wc -l < flags) -gt 25 || exit 1
    tr -d '\\' < ')" SYNCSCOPE_SOURCE R"(/packaging/syncscope-cli.1' > page
    while read -r flag; do grep -qw -- "$flag" page || echo "$flag"; done < flags)");
  EXPECT_EQ(missing.status, 0);
  EXPECT_EQ(missing.out, "");
}

TEST(Completion, OffersCommandsFlagsAndNames) {
  const auto offers = [](const std::string& words) {
    return Scratch()
        .shell(". '" SYNCSCOPE_SOURCE "/packaging/completion.bash'; COMP_WORDS=(\"$cli\" " + words +
               R"sh()
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _syncscope "$cli" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")sh")
        .out;
  };
  EXPECT_EQ(offers("c"), "calibrate compare\n");
  EXPECT_EQ(offers("compare --th"), "--threshold\n");
  EXPECT_EQ(offers("sweep trans"), "transpose transpose-naive\n");
  EXPECT_EQ(offers("sweep copy --timers naive,g"), "naive,gated naive,graph\n");
  EXPECT_EQ(offers("pitfall h"), "hot-cache hidden-tf32\n");
  EXPECT_EQ(offers("audit -- prog --th"), "\n");
}

TEST(Layers, AFolderOfCoreMayUseOnlyThoseBeforeIt) {
  const Scratch tree;
  const std::string check = SYNCSCOPE_SOURCE "/scripts/check-layers .";
  tree.write("core/io/a.h", "#include \"core/model/b.h\"\n");
  EXPECT_EQ(tree.shell(check).status, 0);
  tree.write("core/model/b.h", "#include \"core/io/a.h\"\n");
  EXPECT_EQ(tree.shell(check).status, 1);
  EXPECT_THAT(tree.shell(check).out, StartsWith("core/model/b.h:1:"));
}

}  // namespace
}  // namespace syncscope
