#pragma once

// The findings of the pitfalls' experiments. A row is worded for a mistake that was reproduced, and
// its id and title are the pitfall's name and title.
#include "core/model/finding.h"

namespace syncscope {

// A pitfall's variants take the texts that they lack from its row.
inline constexpr FindingKind kPitfallNotReproduced{
    .variant = "not-reproduced",
    .cause =
        "On this device and with these settings, the effect is absent, too small to mislead, or "
        "within the noise."};

inline constexpr FindingKind kPitfallNotMeasured{
    .variant = "unsupported",
    .observation = "This pitfall was not measured: {reason}.",
    .cause =
        "[[The experiment ended with the status {failure}.]]"
        "[[{!failure}This device lacks something that the experiment needs.]]",
    .remedy = "In the window, Help → Open example shows it as measured on a GPU."};

inline constexpr FindingKind kQueueBackpressurePitfall{
    .id = "queue-backpressure",
    .severity = Severity::warning,
    .title = "The loop gets slower the longer it runs",
    .observation =
        "With {rows} rows, a host timer reports {early_time} per iteration over the first {few} "
        "iterations, and {mean_time} over all {iterations}. On the device, an iteration takes "
        "{device_time}. With a synchronisation, the host measures {synced_time}[[, so the launch "
        "overhead is {overhead}]].[[ The launch queue fills at about iteration {full_at}.]]",
    .cause =
        "The calls return at once until the launch queue is full. After that, each call waits for "
        "room in the queue, so the host timer starts to include the time of the work.",
    .remedy = "Synchronise before you read the clock, or record CUDA events around the loop."};

inline constexpr FindingKind kBlamedCopyPitfall{
    .id = "blamed-copy",
    .severity = Severity::warning,
    .title = "The kernels are instant and the copy back is slow",
    .observation =
        "With matrices of side {side}, a host timer reports {apparent_kernel_time} for kernels "
        "that take {kernel_time}. It reports {apparent_copy_time} for the copy of {bytes}, which "
        "implies {apparent_bandwidth}. On its own, that copy takes {copy_time}, at {bandwidth}.",
    .cause =
        "The copy is the first call that blocks. It waits for the kernels before it, so its timer "
        "includes their time.",
    .remedy =
        "Synchronise before you start the copy's timer. If the copy is still slow, run the "
        "bandwidth tests, which check the link between the host and the GPU."};

inline constexpr FindingKind kFailedLaunchPitfall{
    .id = "failed-launch",
    .severity = Severity::warning,
    .title = "Bigger matrices run faster",
    .observation =
        "With no error check, the timer reports {small_time} for {small_size} elements and "
        "{large_time} for {large_size}. The larger launch [[failed ({error})]][[{!error}ran]], and "
        "left {untouched} of its outputs unwritten. With a valid launch configuration, it takes "
        "{corrected_time}.",
    .cause =
        "The launch asks for more threads than a block can have. It fails at once, nothing checks "
        "for the error, and the timer measures a kernel that never ran.",
    .remedy =
        "Use a fixed block size with as many blocks as the data needs, and call cudaGetLastError "
        "after every launch."};

inline constexpr FindingKind kLaunchBoundPitfall{
    .id = "launch-bound",
    .severity = Severity::warning,
    .title = "The time does not change with the size",
    .observation =
        "{first_size} elements take {first_time}, and {last_size} take {last_time}.[[ The time "
        "starts to climb after {knee_size} elements, which take {knee_time} for {work_ratio} the "
        "work of the smallest size.]][[{!knee_size} There is no size between them at which a flat "
        "curve starts to climb.]]",
    .cause =
        "At small sizes the kernel is launch-bound: its work does not fill the device, and the "
        "timer measures only the fixed cost of a launch.",
    .remedy =
        "Sweep the size, and draw conclusions about the kernel only from sizes at which the time "
        "climbs."};

inline constexpr FindingKind kColdStartPitfall{
    .id = "cold-start",
    .severity = Severity::warning,
    .title = "The first call takes ages and the second no time",
    .observation =
        "In a new process, the first result takes {first_time} ({stages}), and the second takes "
        "{second_time}. With eager module loading, the first takes {eager_time}. With a built-in "
        "kernel in place of cuBLAS, it takes {cubin_time} from a cubin[[, and {ptx_time} when PTX "
        "is compiled just in time]].[[ The kernel could not be run from PTX: {ptx_error}.]]",
    .cause =
        "The first call initialises the driver, creates a context and loads the code. A process "
        "pays that cost only once.",
    .remedy =
        "Warm up with one untimed call. Compile for your GPU's architecture, so that no PTX is "
        "compiled at run time."};

inline constexpr FindingKind kSingleShotPitfall{
    .id = "single-shot",
    .severity = Severity::warning,
    .title = "My timer and the profiler disagree on which kernel is slower",
    .observation =
        "Timed once in a new process, the kernel propagate takes {propagate_first} and the kernel "
        "winner takes {winner_first}. Over {runs} runs they take {propagate_mean} ± "
        "{propagate_stddev} and {winner_mean} ± {winner_stddev} (mean and standard deviation). The "
        "single measurement ranks them the other way around in {reversed} of {processes} "
        "processes.[[ The profiler reports {propagate_profiled} and {winner_profiled}.]]",
    .cause =
        "The time of whichever kernel runs first includes loading the code, which takes far longer "
        "than either kernel.",
    .remedy = "Warm up, then time many runs and compare their medians."};

inline constexpr FindingKind kEventOverheadPitfall{
    .id = "event-overhead",
    .severity = Severity::warning,
    .title = "Events say that my tiny kernel takes microseconds longer",
    .observation =
        "For a kernel that spins for {length}, events report {event_time}, or {synchronised_time} "
        "with a synchronisation between them. Without the host's delays, it takes {true_time}.",
    .cause =
        "An idle device records the first event as soon as it is queued. The host's time to launch "
        "the kernel, and any synchronisation, then falls between the two events.",
    .remedy =
        "Put nothing but the launch between the events. To time a short kernel, put many launches "
        "in a CUDA graph and divide by their number."};

inline constexpr FindingKind kWrongStreamPitfall{
    .id = "wrong-stream",
    .severity = Severity::warning,
    .title = "I use events, and my kernel still takes no time",
    .observation =
        "For a kernel that spins for {length}, events on another stream report "
        "{other_stream_time}, and events on the kernel's stream report {own_stream_time}.",
    .cause =
        "An event waits only for the earlier work in its own stream, and that stream had none.",
    .remedy =
        "Pass the kernel's stream to cudaEventRecord. In PyTorch, record the events inside the "
        "same torch.cuda.stream block."};

inline constexpr FindingKind kHotCachePitfall{
    .id = "hot-cache",
    .severity = Severity::warning,
    .title = "My kernel beats the memory's peak bandwidth",
    .observation =
        "At {size} elements, where the difference is largest, a vector add reaches {hot_bandwidth} "
        "when it reuses its buffers, and {rotating_bandwidth} when it rotates through several.",
    .cause =
        "After the first launch the data is in the cache, so later launches never access main "
        "memory.",
    .remedy =
        "Unless your program also finds its data in the cache, rotate through buffers that "
        "together are several times the size of the cache."};

inline constexpr FindingKind kZeroInputsPitfall{
    .id = "zero-inputs",
    .severity = Severity::warning,
    .title = "It is faster in the benchmark than on real data",
    .observation =
        "A TF32 matrix multiplication of side {side} runs at {zeros_rate} on zeros, and at "
        "{random_rate} on random inputs.[[ The GPU reported {zeros_sensors} on zeros, and "
        "{random_sensors} on random inputs.]]",
    .cause = "Bits that never change draw little power, so the GPU can keep its clocks higher.",
    .remedy =
        "Benchmark on data like your real data, and for long enough to reach the power limit."};

inline constexpr FindingKind kShortBurstPitfall{
    .id = "short-burst",
    .severity = Severity::warning,
    .title = "It is faster in a short benchmark than in a long run",
    .observation =
        "An FP16 matrix multiplication of side {side} runs at {burst_rate} in a burst, and at "
        "{sustained_rate} after some seconds.[[ The GPU then reported {sensors}.]]",
    .cause = "The burst ends before the GPU lowers its clocks to stay under its power cap.",
    .remedy = "Run heavy work until its time and the clock settle, as the sustained timer does."};

inline constexpr FindingKind kTimedAllocationPitfall{
    .id = "timed-allocation",
    .severity = Severity::warning,
    .title = "My function is far slower than its kernel",
    .observation =
        "The work on {size} elements takes {allocating_time} when its result is allocated and "
        "freed inside the timer, and {time} when the buffer is reused.",
    .cause = "Allocating memory maps pages, and freeing it waits for the device and unmaps them.",
    .remedy =
        "Allocate before the timer starts and reuse the buffers, or use cudaMallocAsync, which "
        "keeps a memory pool."};

inline constexpr FindingKind kDeadCodePitfall{
    .id = "dead-code",
    .severity = Severity::warning,
    .title = "A million iterations take no longer than ten",
    .observation =
        "A loop of {iterations} multiply-adds takes {unused_time} when its result is unused, and "
        "{stored_time} when its result is stored.",
    .cause = "Nothing depends on the loop's result, so the compiler removed the loop.",
    .remedy = "Store the result, and check that the time grows with the work."};

inline constexpr FindingKind kPageableAsyncPitfall{
    .id = "pageable-async",
    .severity = Severity::warning,
    .title = "My asynchronous copy blocks, and nothing overlaps",
    .observation =
        "From pageable memory, a cudaMemcpyAsync of {bytes} returns after {pageable_call} and "
        "copies at {pageable_bandwidth}. From pinned memory, it returns after {pinned_call} and "
        "copies at {pinned_bandwidth}. Together with a kernel of {kernel_time} on another stream, "
        "the pageable copy takes {pageable_total} and the pinned copy takes {pinned_total}.",
    .cause =
        "The device cannot read pageable memory, so the call first copies the data into a pinned "
        "staging buffer, piece by piece. The host cannot launch the next kernel until it returns.",
    .remedy =
        "Allocate the host buffer with cudaMallocHost, or register it with cudaHostRegister."};

inline constexpr FindingKind kHiddenTf32Pitfall{
    .id = "hidden-tf32",
    .severity = Severity::warning,
    .title = "The library is many times faster than the GPU's FP32 peak",
    .observation =
        "With matrices of side {side}, TF32 runs at {tf32_rate} and FP32 at {fp32_rate}. Among the "
        "elements that were checked, the largest error relative to a typical element is "
        "{tf32_error} for TF32 and {fp32_error} for FP32.",
    .cause =
        "TF32 takes and returns FP32 values, but multiplies them on Tensor Cores with only ten "
        "bits of each mantissa.",
    .remedy = "Compare at the same precision, and report the error beside the speed."};

// The audit reports races under the same ids. These rows share their variant and observation.
inline constexpr FindingKind kRaceShown{
    .variant = "experiment",
    .observation =
        "Without the wait, {wrong} of {values} values came out wrong, in {wrong_runs} of "
        "{runs|run|runs}. With the wait, {fixed_wrong} did."};

inline constexpr FindingKind kRaceNotShown{
    .variant = kPitfallNotReproduced.variant,
    .observation = kRaceShown.observation,
    .cause =
        "[[{!fix_failed}The accesses ran in the right order this time. Nothing guarantees that "
        "order, so the code is still wrong.]]"
        "[[{?fix_failed}The fixed code gave wrong values, so the race cannot be blamed.]]"};

inline constexpr FindingKind kHostReadEarlyShown{
    .id = "host-read-early",
    .variant = kRaceShown.variant,
    .severity = Severity::warning,
    .title = "The results that I copy back are stale",
    .observation = kRaceShown.observation,
    .cause =
        "A copy to pinned memory is only queued when cudaMemcpyAsync returns. The host read the "
        "buffer before the copy wrote it.",
    .remedy =
        "Synchronise the stream, or an event recorded after the copy, before you read the buffer. "
        "syncscope-cli audit --races finds this in your own program."};

inline constexpr FindingKind kHostWriteEarlyShown{
    .id = "host-write-early",
    .variant = kRaceShown.variant,
    .severity = Severity::warning,
    .title = "The GPU gets the next batch instead of this one",
    .observation = kRaceShown.observation,
    .cause =
        "A copy from pinned memory reads its source when it runs, not when it is queued. By then "
        "the host had overwritten the buffer.",
    .remedy =
        "Synchronise the stream, or an event recorded after the copy, before you refill the "
        "buffer. syncscope-cli audit --races finds this in your own program."};

inline constexpr FindingKind kStreamRaceShown{
    .id = "stream-race",
    .variant = kRaceShown.variant,
    .severity = Severity::warning,
    .title = "My results went wrong when I added a stream",
    .observation = kRaceShown.observation,
    .cause =
        "Nothing orders the work of two non-blocking streams. The second stream read the buffer "
        "before the first wrote it.",
    .remedy =
        "Record an event after the write, and make the other stream wait for it with "
        "cudaStreamWaitEvent. syncscope-cli audit --races finds this in your own program."};

inline constexpr FindingKind kReusedWhileInUseShown{
    .id = "reused-while-in-use",
    .variant = kRaceShown.variant,
    .severity = Severity::warning,
    .title = "My buffer holds another buffer's data",
    .observation = kRaceShown.observation,
    .cause =
        "cudaFreeAsync is ordered only on its own stream. The next allocation there got the same "
        "block, and wrote to it before the other stream had read it.",
    .remedy =
        "Before the free, make its stream wait for every stream that uses the block. In PyTorch, "
        "call record_stream. syncscope-cli audit --races finds this in your own program."};

}  // namespace syncscope
