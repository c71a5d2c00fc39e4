#pragma once

// The findings on what one call of a user's host function or Python callable does.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr std::string_view kNoWorkSeen =
    "The profiler saw no kernel, copy or memset from it.[[ This was seen at {case}[[ and in "
    "{others|other case|other cases}]].]]";

inline constexpr FindingKind kFunctionHasNoGpuWork{
    .id = "no-gpu-work",
    .variant = "function",
    .severity = Severity::warning,
    .title = "{workload} gives the GPU no work",
    .group_title = "Some functions give the GPU no work",
    .observation = kNoWorkSeen,
    .cause =
        "It runs on the CPU, or it returned early for these arguments. A GPU timer would measure "
        "nothing.",
    .remedy = "Check its arguments. syncscope-cli list shows the functions that launch kernels."};

inline constexpr FindingKind kCallableHasNoGpuWork{
    .id = "no-gpu-work",
    .variant = "callable",
    .severity = Severity::warning,
    .title = "{workload} gives the GPU no work",
    .group_title = "Some callables give the GPU no work",
    .observation = kNoWorkSeen,
    .cause =
        "Its data is on the CPU, it only creates a view, or it is evaluated lazily. A GPU timer "
        "would measure nothing.",
    .remedy = "Check that its inputs are on the GPU, and that it computes its result."};

inline constexpr FindingKind kCallableCachesResult{
    .id = "no-gpu-work",
    .variant = "cached",
    .severity = Severity::warning,
    .title = "{workload} gives the GPU work only in its first calls",
    .group_title = "Some callables give the GPU work only in their first calls",
    .observation =
        "The profiler saw GPU work in its first calls, and none after them.[[ This was seen at "
        "{case}[[ and in {others|other case|other cases}]].]]",
    .cause = "It caches its result, so timing later calls measures only the cache lookup.",
    .remedy = "Time the function whose result is cached."};

inline constexpr std::string_view kBlockingCallsSeen =
    "[[It calls {calls}.]][[{!calls}It does not return while its stream is blocked.]][[ This was "
    "seen at {case}[[ and in {others|other case|other cases}]].]]";

inline constexpr std::string_view kAllocateOnceRemedy =
    "Allocate once, outside the function, and let its caller synchronise.";

inline constexpr FindingKind kFunctionSynchronises{
    .id = "call-waits",
    .variant = "function",
    .severity = Severity::warning,
    .title = "{workload} waits for the GPU",
    .group_title = "Some functions wait for the GPU",
    .observation = kBlockingCallsSeen,
    .cause =
        "The gated timers cannot time a function that synchronises, so the profiler (cupti) gives "
        "the time that the GPU was busy. The events and the host timers include its host code too.",
    .remedy = kAllocateOnceRemedy};

inline constexpr FindingKind kFunctionAllocates{
    .id = "call-waits",
    .variant = "allocates",
    .severity = Severity::warning,
    .title = "{workload} allocates or synchronises",
    .group_title = "Some functions allocate or synchronise",
    .observation = kBlockingCallsSeen,
    .cause = "This takes host time in every call, which the gated timers do not include.",
    .remedy = kAllocateOnceRemedy};

inline constexpr FindingKind kCallableSynchronises{
    .id = "call-waits",
    .variant = "callable",
    .severity = Severity::warning,
    .title = "{workload} waits for the GPU",
    .group_title = "Some callables wait for the GPU",
    .observation = kBlockingCallsSeen,
    .cause =
        "Reading a value on the host, as .item() and .cpu() do, waits for all the GPU work before "
        "it. The profiler (cupti) gives the time that the GPU was busy, and the host time includes "
        "the synchronisation.",
    .remedy = "Return the tensor, and read it outside the callable."};

inline constexpr FindingKind kFunctionUsesOtherStream{
    .id = "work-on-other-stream",
    .variant = "function",
    .severity = Severity::warning,
    .title = "{workload} puts work on another stream",
    .group_title = "Some functions put work on other streams",
    .observation =
        "Some of its work is not on the stream that it was called on.[[ This was seen at {case}[[ "
        "and in {others|other case|other cases}]].]]",
    .cause =
        "Events on that stream alone would miss this work. These times cover all its streams, "
        "which can add a few microseconds.",
    .remedy =
        "In your own timer, make the timed stream wait for the others before the stop event, or "
        "synchronise the device."};

inline constexpr FindingKind kCallableUsesOtherStream{
    .id = "work-on-other-stream",
    .variant = "callable",
    .severity = Severity::warning,
    .title = "{workload} puts work on another stream",
    .group_title = "Some callables put work on other streams",
    .observation =
        "Nothing orders the caller's stream with [[{work}]][[{!work}that work]].[[ This was seen "
        "at {case}[[ and in {others|other case|other cases}]].]]",
    .cause =
        "Events on the caller's stream, such as those of do_bench, miss that work. The profiler "
        "(cupti) gives the time that the GPU was busy, on all streams.",
    .remedy =
        "Make the other stream wait for the caller's stream before the work, and make the caller's "
        "stream wait for it afterwards."};

inline constexpr FindingKind kCallableNotProfiled{
    .id = "no-profiler",
    .severity = Severity::warning,
    .title = "{workload} is timed only on the host",
    .group_title = "Some callables are timed only on the host",
    .observation =
        "The profiler could not be used: {reason}.[[ This was seen at {case}[[ and in "
        "{others|other case|other cases}]].]]",
    .cause =
        "Only the profiler shows which streams a callable uses, if any. So this is a host time, "
        "which includes the call and a synchronisation of the whole device.",
    .remedy = "To get the GPU time, make CUPTI available or stop the other profiler."};

inline constexpr FindingKind kCallableHostBound{
    .id = "host-bound",
    .title = "{workload} is limited by the host",
    .group_title = "Some callables are limited by the host",
    .observation =
        "A call takes {host_time} on the host and {gpu_time} on the GPU[[ at {case}]].[[ The same "
        "holds in {others|other case|other cases}.]]",
    .cause = "In a loop, the GPU would wait for Python, so a faster kernel would gain nothing.",
    .remedy = "Give each call more work, fuse calls, or replay them as a CUDA graph."};

inline constexpr FindingKind kWorkLaunchedByCall{
    .id = "call-launches",
    .title = "What {workload} launched",
    .group_title = "What the functions launched",
    .observation = "A call[[ at {case}]] launched {launches}[[; and {more|other|others}]].",
    .cause = "The profiler recorded one extra call, which was not among the timed ones.",
    .remedy = "Optimise the one with the largest share first."};

}  // namespace syncscope
