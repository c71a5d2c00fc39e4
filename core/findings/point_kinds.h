#pragma once

// The findings on points that have no time, or whose time needs care.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr std::string_view kPointsWithNoTime =
    "{points|point has|points have} no time. {workload}[[ at {case}]][[: {note}]].";

inline constexpr FindingKind kLaunchFailed{
    .id = "failed",
    .severity = Severity::warning,
    .title = "Some launches failed",
    .observation = kPointsWithNoTime,
    .cause =
        "A launch that fails returns at once, so a timer that does not check for errors would "
        "have shown it as fast.",
    .remedy =
        "Check cudaGetLastError after every launch, and the result of every synchronisation."};

inline constexpr FindingKind kUserKernelFailed{
    .id = "failed",
    .variant = "kernel",
    .severity = Severity::warning,
    .title = "Your kernel failed",
    .observation = kPointsWithNoTime,
    .cause =
        "Either the kernel has a bug, or it needs a different launch configuration, longer buffers "
        "or different template arguments.",
    .remedy =
        "Check the launch that was used, or use --call with the host function that launches the "
        "kernel. If the launch is right, compute-sanitizer can find the line. A function that uses "
        "global variables may need --setup."};

inline constexpr FindingKind kCapturedLaunchFailed{
    .id = "failed",
    .variant = "captured",
    .severity = Severity::warning,
    .title = "A captured launch or its edit has no time",
    .observation = kPointsWithNoTime,
    .cause =
        "A capture is timed only if it reproduces its saved outputs, and an edit only if it runs "
        "on the same arguments."};

inline constexpr FindingKind kCallableFailed{
    .id = "failed",
    .variant = "callable",
    .severity = Severity::warning,
    .title = "Your callable could not be timed",
    .observation = kPointsWithNoTime,
    .cause =
        "The callable or its factory function raised an exception, crashed, or gave nothing to "
        "time or to check.",
    .remedy = "Call it yourself with these arguments to see the whole traceback."};

inline constexpr FindingKind kOutputsDiffer{
    .id = "wrong-result",
    .severity = Severity::warning,
    .comes_first = true,
    .title = "The outputs differ",
    .observation = kPointsWithNoTime,
    .cause =
        "The output differs from the reference by more than rounding explains. A wrong result is "
        "not timed.",
    .remedy =
        "A built-in workload is checked against the CPU. If one of those is wrong, suspect the "
        "GPU: an overclock, heat or failing memory."};

inline constexpr FindingKind kUserKernelOutputsDiffer{
    .id = "wrong-result",
    .variant = "kernel",
    .severity = Severity::warning,
    .comes_first = true,
    .title = "The outputs differ",
    .observation = kPointsWithNoTime,
    .cause =
        "On the same inputs, the kernel and its reference wrote values that differ by more than "
        "the tolerance. A wrong result has no time, and wins at no size.",
    .remedy = "Fix the kernel, or raise the tolerance if the difference is only rounding."};

inline constexpr FindingKind kCallableOutputsDiffer{
    .id = "wrong-result",
    .variant = "callable",
    .severity = Severity::warning,
    .comes_first = true,
    .title = "The outputs differ",
    .observation = kPointsWithNoTime,
    .cause =
        "On the same inputs, the callable must give what its reference gives, in every call and "
        "within the tolerance. A wrong result has no time, and wins at no size.",
    .remedy =
        "Check that both get the same inputs, which inputs= makes sure of. If the difference is "
        "only rounding, as with TF32, raise the tolerance."};

inline constexpr FindingKind kSizesDidNotFit{
    .id = "out-of-memory",
    .severity = Severity::warning,
    .title = "Some sizes did not fit in memory",
    .observation = kPointsWithNoTime,
    .cause = "Their buffers need more memory than is free.",
    .remedy = "Use smaller sizes, or free the memory that other programs hold."};

inline constexpr FindingKind kCallableOutOfMemory{
    .id = "out-of-memory",
    .variant = "callable",
    .severity = Severity::warning,
    .title = "Some sizes did not fit in memory",
    .observation = kPointsWithNoTime,
    .cause =
        "The framework could not allocate the memory that the factory function or the callable "
        "asked for.",
    .remedy = "Use smaller sizes, or free the memory that this or other programs hold."};

inline constexpr FindingKind kSizesTooSlow{
    .id = "timeout",
    .severity = Severity::warning,
    .title = "Some sizes would take too long",
    .observation = kPointsWithNoTime,
    .cause =
        "A launch cannot be interrupted, so one that would exceed the launch limit is not started.",
    .remedy = "Use smaller sizes, or raise the launch limit."};

inline constexpr FindingKind kUserKernelTimedOut{
    .id = "timeout",
    .variant = "kernel",
    .severity = Severity::warning,
    .title = "Your kernel ran too long",
    .observation = kPointsWithNoTime,
    .cause =
        "A launch cannot be interrupted, so its process was ended. Larger sizes were not launched.",
    .remedy = "Use smaller sizes, raise the limit that it exceeded, or look for an endless loop."};

inline constexpr FindingKind kCallableTimedOut{
    .id = "timeout",
    .variant = "callable",
    .severity = Severity::warning,
    .title = "Your callable ran too long",
    .observation = kPointsWithNoTime,
    .cause = "A call cannot be interrupted, so its process was ended.",
    .remedy =
        "Look for a loop or a synchronisation that never ends. If it only needs more time, raise "
        "--launch-limit for timed calls, or --setup-limit for the import, the factory function and "
        "the first calls."};

inline constexpr FindingKind kGpuThrottled{
    .id = "throttled",
    .severity = Severity::warning,
    .title = "The GPU was throttled",
    .observation =
        "Its clocks were lowered by {reasons} during {points|point|points}.[[ For {workload}[[ at "
        "{case}]], its sensors showed {sensors}.]]",
    .cause = "A GPU lowers its clocks to stay within its limits, so the same work takes longer.",
    .remedy =
        "Compare only points that ran at similar clock speeds. Reaching the power cap is normal "
        "for heavy matrix work. If the reason is temperature, check the cooling."};

inline constexpr FindingKind kImpreciseMedians{
    .id = "unsettled",
    .title = "Some medians are less precise than you asked for",
    .observation =
        "{points|point|points} did not reach a precision of {precision} within {time_limit}. The "
        "first was {workload}[[ at {case}]].",
    .cause = "The samples are noisy or drift, or each takes so long that few could be taken.",
    .remedy = "Check their confidence intervals, or allow more time for each point."};

}  // namespace syncscope
