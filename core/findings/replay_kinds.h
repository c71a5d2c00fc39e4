#pragma once

// The findings of a profile that captures launches, and times them alone.
#include "core/model/finding.h"

namespace syncscope {

/// Without the fact `kernel`, this is just the evidence, which is a replay's `reason`.
inline constexpr std::string_view kReplayObservation =
    "[[{kernel} takes {in_program} in the program, and {alone} when it is replayed alone.]]"
    "[[ {beside} ran at the same time for {overlap} of its duration.]]"
    "[[ With a cold cache it takes {cold}.]]"
    "[[ The SM clock was {program_clock} in the program, and {replay_clock} in the replay.]]"
    "[[ Timed by the profiler, as it was in the program, it takes {traced} alone.]]"
    "[[{?either} Either cause would explain the difference.]]"
    "[[{?partly} That explains only part of the difference.]]"
    "[[{?no_cause} Neither the cache nor overlapping work explains the difference, and the SM "
    "clock [[{?has_clocks}does not either]][[{!has_clocks}could not be read]].]]"
    "[[{?shared} Another process is also using this GPU.]]";

inline constexpr FindingKind kReplayDiffersByCache{
    .id = "replay-differs",
    .variant = "cache",
    .title = "`{name}` is {change} {direction} alone, because its data stays in L2",
    .observation = kReplayObservation,
    .cause =
        "In a benchmark's loop the kernel finds its data in the L2 cache. In the program, other "
        "work has evicted it.",
    .remedy =
        "Benchmark it with --cache cold or rotate. To speed it up, fuse it with the kernel that "
        "writes its input, or work in pieces that fit in L2."};

inline constexpr FindingKind kReplayDiffersByOverlap{
    .id = "replay-differs",
    .variant = "overlap",
    .title = "`{name}` is {change} {direction} alone, because no other work overlaps it",
    .observation = kReplayObservation,
    .cause =
        "Work that overlaps shares the SMs and the memory bandwidth, so each part takes longer.",
    .remedy =
        "Judge the overlapping work by its combined time. A longer kernel is not a loss here."};

inline constexpr FindingKind kReplayDiffersByClocks{
    .id = "replay-differs",
    .variant = "clocks",
    .title = "`{name}` is {change} {direction} alone, because the SM clock differs",
    .observation = kReplayObservation,
    .cause = "The GPU lowers its clock when it is idle, hot or at its power limit.",
    .remedy =
        "Benchmark under the same load as the program's, and see nvidia-smi -q -d PERFORMANCE."};

inline constexpr FindingKind kReplayDiffersByTimer{
    .id = "replay-differs",
    .variant = "timer",
    .title = "`{name}` is {change} {direction} alone, because a different timer measured it",
    .observation = kReplayObservation,
    .cause =
        "The profiler, which timed it in the program, slows a kernel that has very many short "
        "blocks.",
    .remedy = "Trust the time of the replay, and compare only times from the same timer."};

inline constexpr FindingKind kReplayDiffersUnexplained{
    .id = "replay-differs",
    .variant = "unknown",
    .title = "`{name}` is {change} {direction} alone, and the cause was not found",
    .observation = kReplayObservation,
    .cause =
        "The replay's data lies at other addresses. Restoring what a kernel updates in place also "
        "changes what the caches hold.",
    .remedy = "Profile again, to see whether the difference remains."};

inline constexpr FindingKind kReplaySkipped{
    .id = "replay-skipped",
    .title = "{kernels} could not be replayed alone",
    .group_title = "Some kernels could not be replayed alone",
    .observation = "{kernels} could not be replayed: {reason}."};

inline constexpr FindingKind kNoKernelMatches{
    .id = "kernel-unmatched",
    .severity = Severity::warning,
    .title = "No kernel's name contains {pattern}",
    .observation =
        "Nothing matches {pattern}. The program launched [[{kernels}]][[{!kernels}no "
        "kernels]].",
    .remedy = "Give any part of a name. * stands for any text, and ? for one character."};

inline constexpr FindingKind kLaunchSaved{
    .id = "launch-captured",
    .title = "A launch of `{name}` was captured",
    .group_title = "Launches were captured",
    .observation =
        "{file} ({size}) holds launch {launch} of {kernel}, which took {time}. It contains the "
        "program's data.[[ Launches of about {usual_time} carry this kernel's time; to capture "
        "one, add --capture-launch {usual_launch}.]]",
    .remedy =
        "Time it with {command}. To try an edit, [[add {source}]][[{!source}add a .cu file]]."};

inline constexpr FindingKind kLaunchNotSaved{.id = "capture-failed",
                                             .severity = Severity::warning,
                                             .title = "A launch of {kernel} could not be captured",
                                             .group_title = "Some launches could not be captured",
                                             .observation = "{kernel} was not captured: {reason}."};

}  // namespace syncscope
