#pragma once

// The findings on the timers of an audited program.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kTimerStoppedEarly{
    .id = "timer-stopped-early",
    .severity = Severity::warning,
    .title = "The timer stopped before the GPU finished",
    .observation =
        "The timer at {location} measured {read}[[ for `{function}`]], but the work it launched "
        "(`{work}`) ran for {time} more.[[ These are the medians of {count} measurements.]]",
    .cause =
        "A launch only queues the work and returns, so the timer measured the launch and not the "
        "work.",
    .remedy = "Synchronise before reading the clock, or use CUDA events."};

inline constexpr FindingKind kTimedCopyIncludesKernel{
    .id = "copy-billed-for-kernel",
    .severity = Severity::warning,
    .title = "The time of a copy includes an earlier kernel",
    .observation =
        "The timer at {location} measured {read}, but its copy spent {time} of that waiting for "
        "`{work}`, which was launched before the timer started.[[ These are the medians of {count} "
        "measurements.]]",
    .cause = "A copy cannot begin until the work before it in the stream has finished.",
    .remedy = "Synchronise before starting the timer, or put CUDA events around the copy."};

inline constexpr FindingKind kTimerIncludesEarlierWork{
    .id = "earlier-work-billed",
    .severity = Severity::warning,
    .title = "The timer includes earlier work",
    .observation =
        "The timer at {location} measured {read}, but {time} of that was spent waiting for "
        "`{work}`, which was launched before the timer started.[[ These are the medians of {count} "
        "measurements.]]",
    .cause =
        "Any call that waits for the GPU, such as a synchronisation, .item() or .cpu(), also waits "
        "for all the work that was queued before it.",
    .remedy = "Synchronise before starting the timer."};

inline constexpr FindingKind kTimerIncludesStartUp{
    .id = "first-call-timed",
    .severity = Severity::warning,
    .title = "The timer includes start-up",
    .observation =
        "The timer at {location} measured {read}, but {time} of that was start-up or compilation, "
        "which happens only once.[[ These are the medians of {count} measurements.]]",
    .cause =
        "The first CUDA call starts the driver and creates a context, and the first launch of a "
        "kernel compiles or loads its code.",
    .remedy = "Warm up: run the work once and synchronise before starting the timer."};

inline constexpr FindingKind kTimersMeanIncludesStartUp{
    .id = "first-call-timed",
    .variant = "mean",
    .severity = Severity::warning,
    .title = "Start-up in the first measurement inflates the mean",
    .observation =
        "The timer at {location} measured {read} as the mean of {count} measurements, but {time} "
        "of that mean is start-up, which only the first of them included.",
    .cause =
        "The first launch of a kernel compiles or loads its code, and a mean spreads that time "
        "over every measurement.",
    .remedy = "Run the work once before the loop, or take the median."};

inline constexpr FindingKind kTimerIncludesAllocation{
    .id = "allocation-timed",
    .severity = Severity::warning,
    .title = "The timer includes memory allocation",
    .observation =
        "The timer at {location} measured {read}, but {time} of that was spent allocating or "
        "freeing memory.[[ These are the medians of {count} measurements.]]",
    .cause =
        "These calls go to the driver and the operating system, and can take longer than a kernel.",
    .remedy = "Allocate before the timer starts and free after it stops, or reuse the memory."};

inline constexpr FindingKind kEventsMissWork{
    .id = "events-miss-work",
    .severity = Severity::warning,
    .title = "The events miss work on another stream",
    .observation =
        "The timer at {location} measured {read}, but the work launched between its events "
        "(`{work}`) took {time}.[[ These are the medians of {count} measurements.]]",
    .cause = "An event waits only for the work before it in its own stream.",
    .remedy =
        "Record both events on the stream that does the work, or make their stream wait for that "
        "one."};

inline constexpr FindingKind kEventsReadTooEarly{
    .id = "event-not-ready",
    .severity = Severity::warning,
    .title = "The events are read before they have completed",
    .observation =
        "The timer at {location} measured {read}, because its work (`{work}`), which took {time}, "
        "had not finished when the program asked for the elapsed time.[[ These are the medians of "
        "{count} measurements.]]",
    .cause = "The call then fails with cudaErrorNotReady, and leaves its result unchanged.",
    .remedy =
        "Synchronise on the second event before asking for the time, and check what the call "
        "returns."};

inline constexpr FindingKind kEventsTimeTheLaunch{
    .id = "launch-cost-timed",
    .severity = Severity::warning,
    .title = "The events measure launch overhead, not the kernel",
    .observation =
        "The timer at {location} measured {read}, but `{work}` ran for only {time}, and the GPU "
        "waited for the host for most of the rest.[[ These are the medians of {count} "
        "measurements.]]",
    .cause = "An idle GPU records the first event at once, before the host has launched the work.",
    .remedy =
        "Queue a long kernel first so that the host runs ahead, or time many launches in a CUDA "
        "graph."};

inline constexpr FindingKind kTimerReadsCpuTime{
    .id = "processor-time-read",
    .severity = Severity::warning,
    .title = "The timer measures CPU time, not elapsed time",
    .observation =
        "The timer at {location} measured {read}, but {time} elapsed.[[ These are the medians of "
        "{count} measurements.]]",
    .cause =
        "A clock of CPU time, such as clock() or time.process_time(), does not advance while the "
        "thread sleeps until the GPU finishes.",
    .remedy = "Use std::chrono::steady_clock or time.perf_counter()."};

inline constexpr FindingKind kTimerAroundCoroutine{
    .id = "timer-before-launch",
    .variant = "coroutine",
    .severity = Severity::warning,
    .title = "The timer stops before its work is launched",
    .observation =
        "The timer at {location} measured {read}, with no CUDA call in it. It only made a "
        "coroutine or a generator, which ran after the timer had stopped.[[ These are the medians "
        "of {count} measurements.]]",
    .cause = "Calling an async function or a generator function runs none of its body.",
    .remedy =
        "Await the coroutine, or consume the generator, inside the timer. A decorator needs an "
        "async wrapper for that."};

inline constexpr FindingKind kTimerWaitsForNothing{
    .id = "timer-before-launch",
    .severity = Severity::warning,
    .title = "The timer stops before its work is launched",
    .observation =
        "The timer at {location} measured {read}. It synchronises, but nothing had been launched; "
        "the next launch came after it, in no timer.[[ These are the medians of {count} "
        "measurements.]]",
    .cause =
        "A deferred future, a lazy expression or a task for another thread launches nothing until "
        "it runs.",
    .remedy = "Get the result inside the timer, before the synchronisation."};

inline constexpr FindingKind kTimerWhileTracing{
    .id = "timer-before-launch",
    .variant = "tracing",
    .severity = Severity::warning,
    .title = "The timer runs while its function is traced",
    .observation =
        "The timer at {location} measured {read} while a compiler traced the function around it. "
        "The work was launched later.[[ These are the medians of {count} measurements.]]",
    .cause =
        "A traced function runs once in Python to record its operations. The compiled code reads "
        "no clock, so the time stays that of the tracing.",
    .remedy = "Read the clock around the call of the compiled function, and wait for its result."};

inline constexpr FindingKind kTimerWhileCapturing{
    .id = "timer-before-launch",
    .variant = "capture",
    .severity = Severity::warning,
    .title = "The timer runs while its launches are captured",
    .observation =
        "The timer at {location} measured {read}, but its launches only went into a graph, which "
        "ran later.[[ These are the medians of {count} measurements.]]",
    .cause = "A launch on a capturing stream does not run.",
    .remedy = "Time the launch of the graph instead."};

inline constexpr FindingKind kTimerIncludesTuning{
    .id = "first-call-timed",
    .variant = "tuning",
    .severity = Severity::warning,
    .title = "The timer includes tuning",
    .observation =
        "The timer at {location} measured {read}, but {time} of that went on a library timing "
        "kernels to choose among them.[[ These are the medians of {count} measurements.]]",
    .cause =
        "An autotuner, such as cuDNN's with cudnn.benchmark, runs again for each new shape, so a "
        "warm-up with another shape does not help.",
    .remedy = "Warm up with every shape that is timed, or turn the tuning off."};

inline constexpr FindingKind kEventsGiveNoTime{
    .id = "event-not-recorded",
    .severity = Severity::warning,
    .title = "The events give no time",
    .observation =
        "The timer at {location} measured {read}, because the call that asks for the elapsed time "
        "failed with CUDA error {error}.",
    .cause =
        "An event that is recorded during a graph capture only orders the graph's nodes, and one "
        "that is created with cudaEventDisableTiming has no clock.",
    .remedy =
        "Record the events around the launch of the graph, or inside the capture with "
        "cudaEventRecordExternal, and check what the call returns."};

inline constexpr FindingKind kStartEventOverwritten{
    .id = "event-overwritten",
    .severity = Severity::warning,
    .title = "The start event is recorded again before it is read",
    .observation =
        "The timer at {location} measured {read}, from the last record of its start event. The "
        "work since the first took {time}.[[ These are the medians of {count} measurements.]]",
    .cause =
        "An event keeps only its latest record, so recording it in each turn of a loop, or for an "
        "inner timer, moves the start.",
    .remedy = "Record the start event once, before the loop, and give each timer its own events."};

inline constexpr FindingKind kTimerWaitsForEachLaunch{
    .id = "launch-cost-timed",
    .variant = "waits",
    .severity = Severity::warning,
    .title = "The timer mostly measures launches and waits",
    .observation =
        "The timer at {location} measured {read}, but `{work}` ran for only {time} of that, "
        "because the host waited for each short launch.[[ These are the medians of {count} "
        "measurements.]]",
    .cause =
        "After a synchronisation the GPU is idle until the next launch arrives, which takes "
        "several microseconds.",
    .remedy = "Time many launches back to back, and synchronise once after them."};

inline constexpr FindingKind kTimerIncludesProfiler{
    .id = "profiler-timed",
    .severity = Severity::warning,
    .title = "The timer includes a profiler",
    .observation =
        "The timer at {location} measured {read}, with a profiler starting or stopping inside it. "
        "The GPU was busy for {time}.[[ These are the medians of {count} measurements.]]",
    .cause =
        "A profiler takes time to start and to gather its records, and slows each operation while "
        "it is on.",
    .remedy = "Time and profile in separate runs."};

inline constexpr FindingKind kPrintedInWrongUnit{
    .id = "wrong-unit",
    .severity = Severity::warning,
    .title = "The time is printed in the wrong unit",
    .observation =
        "The timer at {location} gives {time}, so the printed time is {factor} too {direction}.",
    .cause =
        "CUDA events give milliseconds, while Python's clocks give seconds and std::chrono's count "
        "nanoseconds.",
    .remedy = "Correct the factor, or the unit in the label."};

inline constexpr FindingKind kPrintedWithWrongCount{
    .id = "wrong-count",
    .severity = Severity::warning,
    .title = "The time is divided by the wrong count",
    .observation =
        "The timer at {location} holds {repeats} repetitions of its work, but its time is divided "
        "by {divisor}.",
    .cause =
        "The count in the division is not that of the turns inside the timer, as when it leaves "
        "out a warm-up that is timed, or includes one that is not.",
    .remedy = "Divide by the number of turns that are timed."};

/// It leads the observation of a timer whose time was found in the output.
inline constexpr std::string_view kProgramPrints =
    "The program prints \"{printed}\"[[; the work takes {truth}]].";
inline constexpr std::string_view kPairIsInferred =
    "Its two clock reads are only inferred to be one timer, since no printed time proves it.";

}  // namespace syncscope
