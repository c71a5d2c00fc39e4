#pragma once

// The findings on how a user's kernel or host function was compiled and launched.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kCompiledForDebug{
    .id = "debug-build",
    .variant = "file",
    .severity = Severity::warning,
    .title = "This is a debug build",
    .observation = "{file} was compiled with -G.",
    .cause =
        "-G turns off the optimiser for device code, which often makes it several times slower.",
    .remedy = "Remove -G. To see source lines in a profiler, -lineinfo is enough."};

inline constexpr FindingKind kUnsetConstants{
    .id = "unset-constants",
    .severity = Severity::warning,
    .title = "Constant memory is all zeros",
    .observation = "{workload} reads {constants}, which nothing initialises.",
    .cause = "The file's host code, which would set its __constant__ variables, is not run.",
    .remedy =
        "If the values control loops or addresses, fill them as in --arg {first}=random, or call "
        "the function that sets them."};

inline constexpr FindingKind kUnsetGlobals{
    .id = "unset-globals",
    .severity = Severity::warning,
    .title = "{workload} reads a global variable that is still zero",
    .group_title = "Some functions read global variables that are still zero",
    .observation = "It reads {globals}, which only {setters} would set.",
    .cause = "Only the function is called, and not the code that runs before it in the program.",
    .remedy =
        "[[Add --setup {setup}.]][[{!setup}{?has_main}Run the file's program with --from-main.]]"
        "[[{!setup}{!has_main}Set it in a function with no parameters, and name that with "
        "--setup.]]"};

inline constexpr FindingKind kLaunchAsUsed{
    .id = "own-launch",
    .title = "How {workload} was [[{?is_call}called]][[{!is_call}launched]]",
    .group_title = "How each was launched",
    .observation =
        "[[{settings}. ]][[Random values fill {sized_by_test}, with lengths found by test "
        "launches.]][[{!settings}{!sized_by_test}It needs no generated arguments.]]",
    .cause =
        "[[Its signature and its code were used to guess {guessed}.]][[{!guessed}Nothing was "
        "guessed.]]",
    .remedy =
        "[[To time it as the file launches it, use `{call_flags}`.]]"
        "[[{!call_flags}The time holds only for this launch. To time your program's, "
        "capture it with `profile --capture`.]]"};

inline constexpr std::string_view kResourcesUsed =
    "Compiled for {architecture}, it uses {registers|register|registers} per thread and [[{shared} "
    "of]][[{!shared}no]] static shared memory, and [[spills {spills}]][[{!spills}does not "
    "spill]].[[ Its theoretical occupancy is {occupancy}[[, with [[{?several_blocks}up to "
    "]]{dynamic_shared} of dynamic shared memory]].]]";

inline constexpr FindingKind kKernelResources{
    .id = "own-resources",
    .title = "{kernel} uses {registers|register|registers} per thread",
    .group_title = "The kernels' registers and occupancy",
    .observation = kResourcesUsed,
    .cause =
        "Registers, shared memory and the block size limit how many threads an SM can hold, and so "
        "how much latency it can hide.",
    .remedy = "Full occupancy is not always fastest. Sweep the block size to find out."};

inline constexpr FindingKind kKernelSpills{
    .id = "own-spills",
    .severity = Severity::warning,
    .title = "{kernel} spills registers",
    .group_title = "Some kernels spill registers",
    .observation = kResourcesUsed,
    .cause = "Values that do not fit in registers go to local memory, which is far slower.",
    .remedy = "Relax its launch bounds or --maxrregcount, or keep fewer values live at once."};

inline constexpr FindingKind kLaunchInDoubt{
    .id = "launch-doubtful",
    .severity = Severity::warning,
    .title = "The launch of {workload} may be wrong",
    .group_title = "Some launches may be wrong",
    .observation =
        "{evidence}[[ This was seen at {case}[[ and in {others|other case|other cases}]].]]",
    .cause =
        "A launch or inputs that differ from the author's may do other work, or only part of it. "
        "So it gets no throughput, knee, output comparison or winner.",
    .remedy = "To time the right launch, [[{command}]][[{!command}give its --grid and --block]]."};

inline constexpr FindingKind kGridCorrected{
    .id = "launch-mended",
    .title = "The guessed grid of {workload} was corrected",
    .group_title = "Some guessed grids were corrected",
    .observation = "{correction}[[ This was at {case}.]]",
    .cause = "Test launches showed which grid does all of the work with no idle blocks.",
    .remedy =
        "The block size is still a guess. Give --grid and --block, or use --call with the host "
        "function that launches the kernel."};

inline constexpr FindingKind kPastEndOfBuffer{
    .id = "past-the-end",
    .severity = Severity::warning,
    .title = "{workload} goes just past the end of a buffer",
    .group_title = "Some code goes just past the end of a buffer",
    .observation =
        "It {accesses}.[[ This was seen at {case}[[ and in {others|other case|other cases}]].]]",
    .cause =
        "This often means that a bounds check is missing. The buffer was made longer, so the time "
        "is still valid.",
    .remedy =
        "If the access is intended, give the length, as in --arg in=n+1. If not, compute-sanitizer "
        "can find the line."};

inline constexpr FindingKind kBuffersAsUsed{
    .id = "own-buffers",
    .title = "The buffers of {workload}",
    .group_title = "The buffers that were used",
    .observation =
        "[[Test launches[[ at {case}]] found these lengths: {lengths}. ]][[These are restored "
        "before each sample: {restored}. ]][[These are in host memory, because the host code reads "
        "them: {on_host}.]]",
    .cause =
        "A buffer is made long enough for all that the code writes, and for each read that affects "
        "the result. If its old contents affect the result, it is restored outside the timers.",
    .remedy = "Use --arg to give a buffer a different length or fill."};

inline constexpr FindingKind kFastestBlockSize{
    .id = "best-block",
    .title = "Blocks of {best} threads are [[{?as_fast}among the ]]fastest for {workload}",
    .group_title = "The fastest block sizes",
    .observation =
        "Blocks of {best} take {time}[[ at {case}]], and the slowest, blocks of {worst}, take "
        "{worst_time}.[[ These sizes are within 1% of the fastest, or within the noise: "
        "{as_fast}.]]",
    .cause = "Small blocks cost more to schedule, and large ones fill an SM less evenly.",
    .remedy = "Choose the block size at the problem size and on the GPU that your program uses."};

}  // namespace syncscope
