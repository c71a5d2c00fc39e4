#pragma once

#include "core/findings/make_finding.h"

// The findings of a sweep of a captured launch and its edits.
namespace syncscope {

inline constexpr FindingKind kCaptureAsUsed{
    .id = "own-launch",
    .variant = "captured",
    .title = "{workload} runs on the program's own launch and data",
    .group_title = "How each was launched",
    .observation =
        "It is launch {launch} of {kernel}[[ at {location}]]: a grid of {grid} with blocks of "
        "{block}[[ in clusters of {cluster}]][[ and {shared} of dynamic shared memory]], on "
        "{memory} of data.[[ In the program it took {time}.]][[ It was captured on another GPU, "
        "the {device}.]]"};

inline constexpr FindingKind kEditAsUsed{
    .id = "own-launch",
    .variant = "edit",
    .title = "{workload} runs on the captured arguments",
    .group_title = "How each was launched",
    .observation =
        "It has a grid of {grid} with blocks of {block}, and uses {registers|register|registers} "
        "per thread.[[ It spills {spills}.]]",
    .remedy = "If the edit needs another launch, give --grid, --block or --shared."};

inline constexpr FindingKind kCaptureReproduces{
    .id = "capture-reproduces",
    .title = "{workload} reproduces its saved outputs",
    .group_title = "The captures reproduce their saved outputs",
    .observation = "The replay gave the outputs of the program's launch {agreement}."};

inline constexpr FindingKind kCaptureRestored{
    .id = "own-buffers",
    .variant = "captured",
    .title = "{workload} updates memory in place",
    .group_title = "Some kernels update memory in place",
    .observation = "These are restored before each sample, outside the timers: {arrays}."};

inline constexpr FindingKind kCaptureUnverified{
    .id = "capture-unverified",
    .severity = Severity::warning,
    .title = "{workload} writes nothing, so its replay was not verified",
    .group_title = "Some captures write nothing, so their replays were not verified",
    .observation = "No memory changed in the program's launch, or in the replay.",
    .cause = "The kernel may have had no work to do, or its outputs had their values already.",
    .remedy = "Capture a launch that has new outputs, such as the first, with --capture-launch."};

}  // namespace syncscope
