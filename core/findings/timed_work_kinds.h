#pragma once

// The findings on the work inside an audited program's timers.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kTimedGraphLacksKernel{
    .id = "launch-missed-capture",
    .severity = Severity::warning,
    .title = "A kernel is missing from the timed graph",
    .observation =
        "The timer at {location} measured {read}[[ for `{function}`]], but its graph does not "
        "contain `{work}`, which ran once during the capture and would have added {time}.[[ These "
        "are the medians of {count} measurements.]]",
    .cause =
        "A launch on a stream that is not being captured runs at once, and is not added to the "
        "graph.",
    .remedy =
        "Launch it on the capturing stream. In a PyTorch extension that is "
        "at::cuda::getCurrentCUDAStream()."};

inline constexpr FindingKind kTimedLaunchesBlock{
    .id = "launch-blocking",
    .variant = "timer",
    .severity = Severity::warning,
    .title = "CUDA_LAUNCH_BLOCKING is set",
    .observation =
        "The timer at {location} measured {read}[[ for `{function}`]], with each launch waiting "
        "for its kernel. The GPU was busy for {time}.[[ These are the medians of {count} "
        "measurements.]]",
    .cause =
        "With that setting no kernel overlaps another kernel or the host, and each launch includes "
        "a synchronisation.",
    .remedy = "Unset it for timing. It is meant for finding which launch failed."};

inline constexpr FindingKind kTimedDebugBuild{
    .id = "debug-build",
    .variant = "timer",
    .severity = Severity::warning,
    .title = "The timed kernel is a debug build",
    .observation =
        "The timer at {location} measured {read}[[ for `{function}`]], but `{work}` was compiled "
        "with -G.[[ These are the medians of {count} measurements.]]",
    .cause =
        "That flag turns off the optimisation of device code, which can make it many times slower.",
    .remedy = "Build without -G. For source lines, use -lineinfo."};

inline constexpr FindingKind kTimedDataStaysInL2{
    .id = "hot-cache",
    .variant = "timer",
    .title = "The data stays in the L2 cache",
    .observation =
        "The timer at {location} measured {read}, and all of the program's device memory fits in "
        "L2, so each launch of `{work}` finds its data there.[[ These are the medians of {count} "
        "measurements.]]",
    .cause =
        "A bandwidth that is calculated from this time is the cache's, which can be several times "
        "that of device memory.",
    .remedy =
        "To measure device memory, rotate through buffers that add up to several times the size of "
        "L2, or flush the cache."};

inline constexpr FindingKind kTimedKernelIsEmpty{
    .id = "timed-work-missing",
    .variant = "empty",
    .severity = Severity::warning,
    .title = "The timed kernel is empty",
    .observation =
        "The timer at {location} measured {read}, but the code of `{work}` does nothing except "
        "exit.[[ These are the medians of {count} measurements.]]",
    .cause = "The compiler removes every computation whose result is never stored.",
    .remedy =
        "Write the result to global memory. A store under a condition that never holds is enough."};

inline constexpr FindingKind kTimedLaunchesDoLess{
    .id = "timed-work-missing",
    .variant = "stale",
    .severity = Severity::warning,
    .title = "The timed launches do far less than the first",
    .observation =
        "The timer at {location} measured {read}, but one earlier launch of `{work}` with the same "
        "arguments took {time}, over 20 times as long as each timed one.[[ These are the medians "
        "of {count} measurements.]]",
    .cause =
        "That launch changed state that the kernel reads, such as a counter, a queue or a flag, so "
        "the later ones find little to do.",
    .remedy = "Reset that state before each launch."};

inline constexpr FindingKind kTimedGpuIsShared{
    .id = "shared-gpu",
    .variant = "timer",
    .severity = Severity::warning,
    .title = "Another process used the GPU",
    .observation =
        "The timer at {location} measured {read} while another process had work on the same GPU.[[ "
        "These are the medians of {count} measurements.]]",
    .cause =
        "The GPU is time-sliced between processes, so their turns fall inside your kernels and "
        "your timers.",
    .remedy =
        "See who they are with nvidia-smi, and measure when they are idle or on another GPU."};

inline constexpr FindingKind kTimedDataIsZero{
    .id = "inputs-all-zero",
    .variant = "timer",
    .title = "The timed kernel runs on zeros",
    .observation =
        "The timer at {location} measured {read}, and {zero} of the {buffers|buffer|buffers} that "
        "`{work}` was given held only zeros in the first 16 KB.[[ These are the medians of {count} "
        "measurements.]]",
    .cause = "Zeros draw less power, so the GPU keeps higher clocks than it would on real data.",
    .remedy = "Time it on values like the real ones, such as random numbers."};

inline constexpr FindingKind kTimerFollowsIdleSpell{
    .id = "after-idle",
    .title = "The timer starts after a pause",
    .observation =
        "The timer at {location} measured {read}, starting after the GPU had been idle for "
        "{time}.[[ These are the medians of {count} measurements.]]",
    .cause =
        "After a pause the host's caches are cold and both processors may have slowed down, so the "
        "first launch and wait take longer.",
    .remedy =
        "To time the steady state, take the samples back to back, or run the work once just before "
        "each."};

}  // namespace syncscope
