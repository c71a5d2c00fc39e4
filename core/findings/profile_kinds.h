#pragma once

// The findings on where a profiled program loses time. Those with a gain count it in a steady
// step, or with no {step} in the whole run after start-up.
#include "core/model/finding.h"

namespace syncscope {

inline constexpr FindingKind kCostlySynchronisation{
    .id = "costly-wait",
    .title = "A synchronisation slows the program down",
    .observation =
        "The synchronisation at {location} costs at most {gain}[[{?step} of a step]] ({share}). "
        "The "
        "host waits there in {detail} for {spent}[[, in {count|call|calls}]].",
    .cause =
        "While the host waits it queues no work, so afterwards the GPU is idle until the next "
        "launch arrives.",
    .remedy =
        "The program may need this synchronisation, to get a result or to order its work. An audit "
        "with --races says whether it does. If not, remove it, or synchronise less often or "
        "later."};

inline constexpr FindingKind kCostlyPageableCopy{
    .id = "pageable-copy",
    .variant = "costly",
    .title = "A copy from or to pageable memory slows the program down",
    .observation =
        "The copy at {location} holds the host for {spent}. Hiding it behind other work would gain "
        "at most {gain}[[{?step} of a step]] ({share}).",
    .cause =
        "The driver stages such a copy through a pinned buffer, so it does not run at the speed of "
        "the link, and it blocks the host even in its Async form.",
    .remedy =
        "Use cudaMallocHost, or in PyTorch pin_memory and non_blocking=True. On a stream of its "
        "own, the copy can then overlap the kernels."};

inline constexpr FindingKind kTinyLaunches{
    .id = "tiny-launches",
    .title = "The GPU waits for launches",
    .observation =
        "The host spends {spent} on [[{count} ]]launches[[{!all} at {location}]][[{?all}, most of "
        "all at {location}]]. Launching them as a graph would gain at most {gain}[[{?step} of a "
        "step]] ({share}).",
    .cause =
        "This code is launch-bound: each kernel finishes before the host has launched the next, so "
        "the GPU waits for the host.",
    .remedy =
        "If the launches are the same each time, capture them in a CUDA graph. Or fuse the "
        "kernels, or give each more work."};

inline constexpr FindingKind kSlowLoader{
    .id = "slow-loader",
    .title = "The GPU waits for the data loader",
    .observation =
        "The host spends {spent} in the data loader[[ at {location}]]. With each batch ready in "
        "time, the program would gain {gain}[[{?step} of a step]] ({share}).",
    .cause = "Batches are read and prepared more slowly than the GPU uses them.",
    .remedy =
        "Give the loader more workers, with num_workers in PyTorch. Or do less for each sample: "
        "decode the data once beforehand, or transform it on the GPU."};

inline constexpr FindingKind kHostWork{
    .id = "host-work",
    .title = "The GPU waits for work on the host",
    .observation =
        "The host spends {spent} in {detail}[[{!next}{!before} at {location}]][[ between "
        "{location} "
        "and {next}]][[{?before} before {location}]]. Without that, the program would gain "
        "{gain}[[{?step} of a step]] ({share}).",
    .cause = "The host queues nothing meanwhile, and the GPU runs out of work.",
    .remedy =
        "Make that code faster, run it less often or on another thread, or queue enough GPU work "
        "before it, with no synchronisation in between."};

inline constexpr FindingKind kRepeatedAllocations{
    .id = "allocations",
    .title = "The GPU waits for memory to be allocated and freed",
    .observation =
        "The host spends {spent} in [[{count} ]]calls that allocate or free memory, most of all in "
        "{detail}[[ at {location}]]. Without them, the program would gain {gain}[[{?step} of a "
        "step]] ({share}).",
    .cause = "These calls are slow, and freeing memory also waits for the GPU.",
    .remedy =
        "Allocate once and reuse the memory, or use cudaMallocAsync. In PyTorch, do not call "
        "empty_cache in the loop."};

inline constexpr FindingKind kRecompiling{
    .id = "recompiling",
    .title = "The program keeps compiling",
    .observation =
        "After its warm-up, the host still spends {spent} compiling, tuning or loading code[[ at "
        "{location}]]. Without that, the program would gain {gain}[[{?step} of a step]] ({share}).",
    .cause = "New shapes or constants, or a function that is made anew, need new code each time.",
    .remedy =
        "Pad inputs to a few shapes, pass changing values as arguments, and compile each function "
        "or graph only once."};

inline constexpr FindingKind kSlowSteps{
    .id = "slow-steps",
    .title = "Some steps are unusually slow",
    .observation =
        "{count} of {steps|step|steps} {?count|takes|take} much longer than the usual {usual}. "
        "Step "
        "{number} takes {time}[[: {difference}]].",
    .cause =
        "Such steps do something that the others do not, such as logging, saving or compiling.",
    .remedy = "If that happens often, do it less often or in the background."};

inline constexpr FindingKind kGpuBound{
    .id = "gpu-bound",
    .title = "The GPU's own work is the limit",
    .observation =
        "The GPU is busy for {busy} of [[{?step}a step]][[{!step}{!selected}the run after "
        "start-up]][[{!step}{?selected}the selection]]. The "
        "largest part is {name}[[ at {location}]], with {time} ({share}).",
    .cause = "The host keeps the GPU supplied, so only less or faster GPU work can help.",
    .remedy = "Start at the top of the call tree. --explain says what limits each kernel."};

inline constexpr FindingKind kNoCostlySynchronisation{
    .id = "free-waits",
    .title = "No single synchronisation slows the program down",
    .observation =
        "The host waits for the GPU at {locations}[[{?others} other]] source "
        "{?locations|location|locations}, and removing any one would save at most {cost}. It waits "
        "longest at {location}, for {waited}. With no synchronisation at all, the program would "
        "save at most {gain}[[ ({share} of the run after start-up)]].",
    .cause =
        "A long synchronisation is not always a costly one. The GPU's work takes as long without "
        "it, or the host would wait at the next one instead.",
    .remedy = "Leave them, unless all of them can be removed."};

inline constexpr FindingKind kOtherSynchronisationsAreCheap{
    .id = "free-waits",
    .variant = "others",
    .title = "The other synchronisations cost almost nothing",
    .observation = kNoCostlySynchronisation.observation,
    .cause = kNoCostlySynchronisation.cause,
    .remedy = kNoCostlySynchronisation.remedy};

inline constexpr FindingKind kNothingSelected{
    .id = kNotRecorded,
    .variant = "selection",
    .severity = Severity::warning,
    .title = "The chosen part of the run has no GPU work",
    .observation =
        "No GPU work was seen in {selection}.[[ The program's main loop has {steps|step|steps}, "
        "which count from 0.]][[{?no_loop} No loop was found in the program.]]",
    .cause = "The program launched nothing there, or had already ended.",
    .remedy = "Choose another part of the run, or profile all of it."};

}  // namespace syncscope
