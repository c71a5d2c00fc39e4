#pragma once

// The findings on a program's synchronisation: what is missing, and what is not needed.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kHostReadsEarly{
    .id = "host-read-early",
    .severity = Severity::warning,
    .title = "The host reads a copy's destination too early",
    .observation =
        "The host reads {buffer} at {location}, and nothing has waited for {earlier} at "
        "{other}, which writes it.[[ That happens {count} times.]]",
    .cause =
        "An asynchronous copy returns before it has run, so the host may read the old values."
        "[[{?pageable} Today's drivers block on a copy to pageable memory, but CUDA does not "
        "promise that, and the read goes wrong once the memory is pinned.]]",
    .remedy =
        "Synchronise the copy's stream, or an event recorded after the copy, before the read."};

inline constexpr FindingKind kHostWritesEarly{
    .id = "host-write-early",
    .severity = Severity::warning,
    .title = "The host changes a buffer that queued work still uses",
    .observation =
        "The host [[{!frees}overwrites]][[{?frees}frees]] {buffer} at {location}, and nothing has "
        "waited for {earlier} at {other}, which {use} it.[[ That happens {count} times.]]",
    .cause =
        "An asynchronous copy uses the host's memory when it runs, which may be long after "
        "its call has returned.[[{?frees}{!pageable} Today's drivers wait for the GPU before they "
        "free pinned "
        "memory, but CUDA does not promise that, and a pool does not wait.]]",
    .remedy =
        "Record an event after the copy, and synchronise on it before the buffer is used again. "
        "With two buffers in turn, the host need not stall."};

inline constexpr FindingKind kStreamsRace{
    .id = "stream-race",
    .severity = Severity::warning,
    .title = "Two streams use the same memory in no fixed order",
    .observation =
        "{later} at {location} {later_use} {buffer}, and does not wait for {earlier} at {other}, "
        "which {use} it on another stream.[[ That happens {count} times.]]",
    .cause =
        "Work on different streams may run in either order, or at once. Only events order a "
        "non-blocking stream, such as PyTorch's, even against the default stream.",
    .remedy =
        "Make the later stream wait for the earlier one, with [[{!script}cudaEventRecord and "
        "cudaStreamWaitEvent]][[{?script}wait_stream or wait_event]], or put both on one stream. "
        "Synchronising the device works too, but stalls the host."};

inline constexpr FindingKind kStreamsMayRace{
    .id = "stream-race",
    .variant = "suspicion",
    .title = "Two streams may use the same memory in no fixed order",
    .observation =
        "{later} at {location} {later_use} {buffer}, and does not wait for {earlier} at {other}, "
        "which {use} it on another stream. This is only a suspicion.",
    .cause =
        "[[{?staged}cudaMemcpy from pageable memory returns once its data is staged, and CUDA does "
        "not promise that the data has reached the GPU by then.]][[{!staged}A kernel is given a "
        "pointer to the buffer, but it is not known whether it uses the bytes that the other "
        "stream writes.]]",
    .remedy =
        "If the later work needs the earlier, order the two with an event, or put both on one "
        "stream."};

inline constexpr FindingKind kReusedInUse{
    .id = "reused-while-in-use",
    .severity = Severity::warning,
    .title = "Memory is reused while another stream may still use it",
    .observation =
        "[[{?frees}{location} frees {buffer}]][[{!frees}{later} at {location} reuses "
        "{buffer} that has been freed]], and does not wait for {earlier} at {other}, which "
        "{use} it.[[ That happens {count} times.]]",
    .cause =
        "A pool hands a freed block out again in the order of one stream. It does not know of "
        "work on other streams.",
    .remedy =
        "[[{?script}Keep the array alive until the other stream is done with it, or in PyTorch "
        "call record_stream on the tensor with that stream.]][[{!script}Free the block on the "
        "stream that uses it last, or make the freeing stream wait for an event recorded after "
        "that use.]]"};

inline constexpr FindingKind kNeedlessWait{
    .id = "needless-wait",
    .title = "A synchronisation was not needed in this run",
    .observation =
        "Without {call} at {location}, no access races and no timer changes. The host waits there "
        "for {spent} in {count|call|calls}[[, which costs at most {cost}]].",
    .cause =
        "The work that it waits for is ordered anyway, or is waited for again before it is used. "
        "Other inputs may take the program along other paths.",
    .remedy =
        "[[{!copies}Remove it.]][[{?copies}The copy on that line makes the call. In PyTorch, copy "
        "with "
        "non_blocking=True.]] All that are listed can go together."};

inline constexpr FindingKind kEarlyWait{
    .id = "early-wait",
    .title = "A synchronisation could come later",
    .observation =
        "{call} at {location} is first needed at {needed}, and can move to just before that "
        "line.[[ Where it stands, it costs at most {cost}.]]",
    .cause = "While the host waits, it cannot queue the work that lies between the two lines.",
    .remedy =
        "Move it there. To wait for no more work than now, record an event here and synchronise on "
        "that there."};

inline constexpr FindingKind kRacesUnseen{
    .id = kNotRecorded,
    .variant = "races",
    .severity = Severity::warning,
    .title = "Some of the host's work was not recorded",
    .observation =
        "[[{!script}The audit's library was not preloaded into a process that used the GPU, so its "
        "reads and writes, its pools and its timers were not seen.]][[{?script}Python ran without "
        "the audit's hook, so its source lines, CuPy's pool and its timers were not seen.]]",
    .cause =
        "The program clears LD_PRELOAD or PYTHONPATH, is static or set-user-ID, or starts Python "
        "with -E, -I or -S.",
    .remedy = "Audit the program itself, and not a launcher that changes its environment."};

}  // namespace syncscope
