#include "core/model/plan.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

/// Gives a script `$source`, `$commands`, and `flags_of COMMAND`.
Printed with_flags(const std::string& script) {
  return Scratch().shell("source='" SYNCSCOPE_SOURCE R"sh('; . "$source/tests/support/flags.sh"
    commands=$($cli --help | awk '/^[^ ]/ { here = tolower($1) ~ /^subcommands/ } here && /^  [a-z]/ { print $1 }')
    flags_of() { $cli $1 --help | _syncscope_flags; }
    for command in '' $commands; do flags_of "$command"; done | sort -u > flags
    test $(wc -l < flags) -gt 25 || exit 1
  )sh" + script);
}

TEST(Manual, ItsPagesAndTheHelpNameTheSameCommandsAndFlags) {
  const Printed differences = with_flags(R"sh(
    named_in "$source/packaging/syncscope-cli.1" | diff flags -
    named_in "$source/docs/cli.md" | comm -13 flags - | sed 's/^/only in cli.md: /'
    for command in $commands; do
      $cli $command --help | grep -q "^  syncscope-cli $command" || echo "no example: $command"
      grep -qE "^.B[RI]? $command" "$source/packaging/syncscope-cli.1" || echo "no page: $command"
    done)sh");
  EXPECT_EQ(differences.status, 0);
  EXPECT_EQ(differences.out, "");
}

TEST(Manual, EachCommandTakesTheFlagsThatItIsShownWith) {
  const Printed refused = with_flags(R"sh(
    for command in $commands; do
      grep -ohE "(syncscope-cli |^\| .)$command [^|#&\`]*" "$source"/README.md "$source"/docs/*.md <($cli $command --help) |
        sed -E "s/ -- .*//; s/'[^']*'//g" | named_in | comm -13 <(flags_of $command) - | sed "s/^/$command /"
    done
    # A profile has the audit's outputs and ways of running, and all but its checks.
    comm -23 <(flags_of audit) <(flags_of profile) | grep -vxE -- '--ignore|--require-timers|--races'
    true)sh");
  EXPECT_EQ(refused.status, 0);
  EXPECT_EQ(refused.out, "");
}

TEST(Manual, TheHelpGivesTheDefaultsOfARun) {
  const Scratch scratch;
  for (const Task task : {Task::sweep, Task::bandwidth}) {
    const std::string help = scratch.shell("$cli " + name_of(task) + " --help").out;
    const auto default_of = [&](const std::string& flag) {
      const std::size_t start = help.find("default: ", help.find("  " + flag + " ")) + 9;
      return help.substr(start, help.find(')', start) - start);
    };
    const Plan plan = default_plan(task);
    EXPECT_EQ(default_of("--cache"), name_of(plan.cache));
    EXPECT_DOUBLE_EQ(std::stod(default_of("--precision")) / 100, plan.sampling.precision);
    EXPECT_DOUBLE_EQ(std::stod(default_of("--time-limit")) * 1e6, plan.sampling.time_limit.count());
    EXPECT_EQ(default_of("--timers"),
              task == Task::sweep ? "naive,events,calibrated" : "naive,synced");
  }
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
  EXPECT_EQ(offers("compare --a"), "--allow-missing\n");
  EXPECT_EQ(offers("profile --r"), "--replay\n");
  EXPECT_EQ(offers("profile --no-r"), "--no-replay\n");
  EXPECT_EQ(offers("sweep --u"), "\n");
  EXPECT_EQ(offers("sweep trans"), "transpose transpose-naive\n");
  EXPECT_EQ(offers("sweep copy --timers naive,g"), "naive,gated naive,graph\n");
  EXPECT_EQ(offers("pitfall h"), "hot-cache hidden-tf32 host-read-early host-write-early\n");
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

TEST(Toolchain, AnOldSystemGoesTheCondaWayAndANewOneDoesNot) {
  const Scratch scratch;
  scratch.write("environment.yml", "name: any\n");
  const auto choose = [&](const char* glibc) {
    scratch.write("bin/getconf", std::string("#!/bin/sh\necho glibc ") + glibc);
    return scratch.shell(
        "chmod -f +x bin/getconf bin/micromamba; for tool in bash sort cmp cp rm mkdir; do ln -sf "
        "$(type -P $tool) bin; done; "
        "env -i PATH=$PWD/bin bash -euc 'source \"$0\"; choose_toolchain $PWD; echo "
        "${CONDA_PREFIX:-none}' '" SYNCSCOPE_SOURCE "/scripts/toolchain'");
  };
  EXPECT_EQ(choose("2.36").out, "none\n");
  const Printed without_conda = choose("2.35");
  EXPECT_EQ(without_conda.status, 1);
  EXPECT_THAT(without_conda.err, AllOf(HasSubstr("too old"), HasSubstr("Miniforge")));

  scratch.write("bin/micromamba", "#!/bin/sh\nmkdir \"$6\" && echo made >> log");
  EXPECT_THAT(choose("2.35").out, testing::EndsWith("/build-conda\n"));
  choose("2.35");
  EXPECT_EQ(scratch.read("log"), "made\n");
}

TEST(Toolchain, AnOldNvccLeavesTheCpuQueue) {
  const Scratch scratch;
  scratch.write("nvcc", "#!/bin/sh\necho 'Cuda compilation tools, release 11.5, V11.5.119'");
  const Printed printed = scratch.shell(
      "chmod +x nvcc; cmake -DSYNCSCOPE_CUDA=ON -DCMAKE_CUDA_COMPILER=$PWD/nvcc -P "
      "'" SYNCSCOPE_SOURCE "/cmake/Cuda.cmake'");
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.err, HasSubstr("CPU"));
}

}  // namespace
}  // namespace syncscope
