#pragma once

// The findings on what limits a kernel. core/analysis/diagnosis.h lists the facts they share.
#include "core/model/finding.h"

#define SYNCSCOPE_GAIN                                                     \
  "[[ An empty kernel takes {empty_time}, so this case is launch-bound.]]" \
  "[[{?at_limit} That is the hardware's limit.]]"                          \
  "[[ Fixing this could cut {time} to {best_time} at best.]]"              \
  "[[{?unbounded} These measurements cannot tell how much a fix would gain.]]"
#define SYNCSCOPE_STALLS                                                                     \
  "[[ Its warps spend {stall_share} of their time waiting for {stall}.]][[ {line_share} of " \
  "[[{?stall}those stalls]][[{!stall}the warp samples]] come from {line}.]]"
#define SYNCSCOPE_IF_ROUGH                                                                    \
  "[[{?rough} The call is too short for accurate counters, so its percentages may be off by " \
  "half. Profile it to get counters for each of its kernels.]]"
#define SYNCSCOPE_NO_COUNTERS                                                               \
  "Timing experiments cannot see bank conflicts, divergence, register spills, uncoalesced " \
  "accesses or source lines, and they assume that the declared bytes and FLOPs are right."

namespace syncscope {

// From hardware counters: the busiest unit, or why none is busy.

inline constexpr FindingKind kMemoryBound{
    .id = "memory-bound",
    .title = "{kernel} is memory-bound, limited by {unit} bandwidth",
    .observation =
        "It moves {bytes} at {rate}, which is {share} of {unit}'s peak throughput.[[ {line_share} "
        "of the stalls on global memory come from {line}.]]" SYNCSCOPE_GAIN,
    .cause = "Its time depends on how many bytes it moves." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{?tiled}Its blocks read the same tiles many times. Use larger tiles, or order the "
        "blocks so that neighbours share them.]][[{!tiled}{!at_limit}Keep more loads in flight: "
        "[[{!wide}use 16-byte loads, or ]]load several values before using any.]]"};

inline constexpr FindingKind kL1Bound{
    .id = kMemoryBound.id,
    .variant = "l1",
    .title = "{kernel} is memory-bound, limited by L1 and shared memory",
    .observation =
        "L1 and shared memory run at {share} of their peak throughput, and DRAM at {dram_share}."
        "[[ {line_share} of the warp samples come from {line}.]]" SYNCSCOPE_GAIN,
    .cause = "Every load and store uses L1's throughput, even when it hits." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{?tensor}{!wgmma}Give each warp a larger tile, so that a fragment that it loads serves "
        "more MMA instructions.]][[{!tensor}Keep values in registers and reuse them[[{!wide}, or "
        "use 16-byte loads]].]]"};

inline constexpr FindingKind kComputeBound{
    .id = "compute-bound",
    .title = "{kernel} is compute-bound",
    .observation =
        "The {unit} run at {share} of their peak throughput[[{?tensor} ({rate})]], and memory at "
        "{memory_share}.[[{!tensor} {line_share} of the issued instructions come from "
        "{line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "Its time depends on how many [[{?tensor}matrix products]][[{!tensor}instructions]] it "
        "executes." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{?mostly_arithmetic}Its instructions are mostly arithmetic already, with idle cycles "
        "between them. Give each thread more independent operations (instruction-level "
        "parallelism), or run more warps.]][[{!mostly_arithmetic}{!at_limit}{!tensor}Execute fewer "
        "instructions: move index arithmetic out of loops, unroll loops, and avoid division and "
        "modulo.]]"};

inline constexpr FindingKind kTooFewBlocks{
    .id = "too-few-blocks",
    .title = "{kernel} launches too few blocks to fill the GPU",
    .observation =
        "Its grid of {blocks|block|blocks} has {share} of the threads that the GPU's {sms} SMs can "
        "hold." SYNCSCOPE_GAIN,
    .cause =
        "[[{?idle_sms}Some SMs have no work at all.]][[{!idle_sms}Each SM has too few warps to "
        "hide latency.]]" SYNCSCOPE_IF_ROUGH,
    .remedy =
        "Split the work into more blocks of similar length, or batch several problems into one "
        "launch."};

inline constexpr FindingKind kUnevenBlocks{
    .id = kTooFewBlocks.id,
    .variant = "uneven",
    .title = "{kernel} has too few blocks to keep all SMs busy",
    .observation =
        "On average, an SM is active for {share} as long as the busiest SM." SYNCSCOPE_GAIN,
    .cause = "Some SMs finish early and then have no work." SYNCSCOPE_IF_ROUGH,
    .remedy = kTooFewBlocks.remedy};

inline constexpr FindingKind kLowOccupancy{
    .id = "low-occupancy",
    .title = "{kernel} is [[{?secondary}also ]]limited by low occupancy",
    .observation = "Its achieved occupancy is {occupancy}." SYNCSCOPE_STALLS SYNCSCOPE_GAIN,
    .cause =
        "Each SM has too few warps to hide latency: when they stall, no other warp is ready to "
        "run." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "Use fewer registers or less shared memory per block, or use blocks of at least 128 "
        "threads."};

inline constexpr FindingKind kShortLivedWarps{
    .id = kLowOccupancy.id,
    .variant = "short-warps",
    .title = kLowOccupancy.title,
    .observation = kLowOccupancy.observation,
    .cause =
        "A warp runs for only {warp_cycles} cycles, so blocks finish as fast as the GPU can start "
        "them." SYNCSCOPE_IF_ROUGH,
    .remedy = "Give each thread several elements, or use larger blocks."};

inline constexpr FindingKind kLatencyBound{
    .id = "latency-bound",
    .title = "{kernel} is latency-bound",
    .observation =
        "Neither compute nor memory runs at more than {share} of its peak "
        "throughput." SYNCSCOPE_STALLS SYNCSCOPE_GAIN,
    .cause =
        "Each instruction waits for an earlier one, and there is too little other work to hide "
        "that latency." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{?on_barrier}Use fewer barriers, and balance the work between them.]][[{?on_memory}Load "
        "several values before using any, or give each thread more elements.]][[{!on_barrier}"
        "{!on_memory}Give each thread more independent operations (instruction-level "
        "parallelism).]]"};

inline constexpr FindingKind kTensorCoresWait{
    .id = kLatencyBound.id,
    .variant = "tensor-cores",
    .title = "{kernel} is latency-bound, and leaves the tensor cores waiting",
    .observation =
        "The tensor cores run at {share} of their peak throughput[[ ({rate})]]." SYNCSCOPE_STALLS
            SYNCSCOPE_GAIN,
    .cause =
        "Its loads and its other arithmetic do not overlap its MMA instructions "
        "enough." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{?on_memory}Load the next tiles while these are multiplied, with cp.async or TMA. ]]"
        "[[{?could_use_wgmma}On this GPU, only wgmma reaches the tensor cores' peak.]]"};

// From hardware counters: wasted work.

inline constexpr FindingKind kBankConflicts{
    .id = "bank-conflicts",
    .title = "{kernel} is [[{?secondary}also ]]limited by bank conflicts in shared memory",
    .observation =
        "Its {accesses} have {ways}-way bank conflicts, and conflicts cause {share} of its "
        "shared-memory wavefronts.[[ {line_share} of the conflicts come from "
        "{line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "When threads of a warp access different words of the same bank, the accesses are "
        "serialised." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{!tensor}{!wgmma}Pad each row of the tile by the width of one access and at least 4 "
        "bytes, or make consecutive threads access consecutive words.]][[{?tensor}{!wgmma}Pad each "
        "row of the tile by 16 bytes, or swizzle it. wmma and ldmatrix need rows that are aligned "
        "to 16 bytes.]]"};

inline constexpr FindingKind kUncoalescedAccess{
    .id = "uncoalesced-access",
    .title = "{kernel} is [[{?secondary}also ]]limited by uncoalesced global memory accesses",
    .observation =
        "Its {accesses} touch {sectors} sectors per request, and use only {share} of each sector."
        "[[ {line_share} of the excessive sectors come from {line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "Memory is transferred in 32-byte sectors, however little of a sector is "
        "used." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "[[{!tensor}Make consecutive threads access consecutive addresses, through a tile in "
        "shared memory if necessary.]][[{?tensor}Move whole rows of each tile through shared "
        "memory, 16 bytes for "
        "each thread, and let the fragments use that copy.]]"};

inline constexpr FindingKind kWarpDivergence{
    .id = "divergence",
    .title = "{kernel} is [[{?secondary}also ]]limited by warp divergence",
    .observation =
        "On average, only {active_threads} of a warp's 32 threads are active in each instruction."
        "[[ {line_share} of the inactive threads come from {line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "When the threads of a warp take different branches, the warp executes each branch while "
        "its other threads are inactive." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "Arrange the work so that the threads of a warp take the same branch, and make the block "
        "size a multiple of 32."};

inline constexpr FindingKind kFp64Use{
    .id = "fp64-use",
    .title = "{kernel} is [[{?secondary}also ]]limited by double-precision arithmetic",
    .observation =
        "The FP64 pipelines run at {share} of their peak throughput.[[ In FP32, the same "
        "operations would take {fp32_share} of the kernel's time.]][[ {line_share} of the math "
        "pipe throttle stalls come from {line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "A GPU's FP64 throughput is between 1/2 and 1/64 of its FP32 "
        "throughput." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "Use float if it is accurate enough. Look for 0.5 where 0.5f was meant, and for pow where "
        "powf was meant."};

inline constexpr FindingKind kAtomicContention{
    .id = "atomic-contention",
    .title = "{kernel} is [[{?secondary}also ]]limited by contention between atomics",
    .observation =
        "[[Its atomics keep one L2 slice busy for {l2_share} of the kernel's time.]][[Conflicts "
        "between atomics cause {shared_share} of its shared-memory wavefronts.]][[ {line_share} of "
        "the atomics come from {line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "Atomics on the same address, or on a few addresses, are serialised." SYNCSCOPE_IF_ROUGH,
    .remedy = "Reduce within each warp or block first, and then do one atomic per warp or block."};

inline constexpr FindingKind kLocalMemoryTraffic{
    .id = "register-spills",
    .title = "{kernel} is [[{?secondary}also ]]limited by local memory (register spills)",
    .observation =
        "Local memory causes {share} of its L1 traffic.[[ {line_share} of those accesses come from "
        "{line}.]]" SYNCSCOPE_GAIN,
    .cause =
        "Values that do not fit in registers, and arrays whose index is not a constant, are kept "
        "in local memory." SYNCSCOPE_IF_ROUGH,
    .remedy =
        "Raise any register limit set by __launch_bounds__ or --maxrregcount, keep fewer values "
        "live at once, or unroll the loops that index a small array."};

// From timing experiments, where there are no counters.

inline constexpr std::string_view kExperimentsCaveat = SYNCSCOPE_NO_COUNTERS;

inline constexpr FindingKind kAtMeasuredBandwidth{
    .id = kMemoryBound.id,
    .variant = "measured-ceiling",
    .title = kMemoryBound.title,
    .observation =
        "Its bandwidth is {share} of the {ceiling} that a simple kernel reaches from "
        "DRAM." SYNCSCOPE_GAIN,
    .cause = "Its time depends on how many bytes it moves. " SYNCSCOPE_NO_COUNTERS,
    .remedy =
        "[[{!at_limit}The L2 cache serves its data here. If this data is not cached when your "
        "program uses it, explain it again with --cache rotate.]]"};

inline constexpr FindingKind kAtMeasuredFlopRate{
    .id = kComputeBound.id,
    .variant = "measured-ceiling",
    .title = kComputeBound.title,
    .observation =
        "It reaches {share} of the {ceiling} of a tuned FP32 matrix multiplication." SYNCSCOPE_GAIN,
    .cause = "Its time depends on how many instructions it executes. " SYNCSCOPE_NO_COUNTERS,
    .remedy =
        "[[{?beyond_fp32}It must be using tensor cores or half precision, whose peak was not "
        "measured.]][[{!beyond_fp32}{!at_limit}Tuning has little left to gain. Tensor cores could "
        "be faster, if it can use them.]]"};

inline constexpr FindingKind kUnderOneWave{
    .id = kTooFewBlocks.id,
    .variant = "waves",
    .title = kTooFewBlocks.title,
    .observation =
        "Its grid of {blocks|block|blocks} fills {share} of the GPU's {sms} SMs." SYNCSCOPE_GAIN,
    .cause = "Part of the GPU has no work. " SYNCSCOPE_NO_COUNTERS,
    .remedy = kTooFewBlocks.remedy};

inline constexpr FindingKind kNoFasterOnMoreSms{
    .id = kMemoryBound.id,
    .variant = "half-the-sms",
    .title = "{kernel} is memory-bound, limited by L2, DRAM or atomics",
    .observation = "On half of the SMs, it takes only {half_sms} as long." SYNCSCOPE_GAIN,
    .cause =
        "All SMs share L2, DRAM and the atomic units, so more SMs do not "
        "help. " SYNCSCOPE_NO_COUNTERS,
    .remedy =
        "Look for uncoalesced accesses, for data that is read more than once, and for atomics on a "
        "few addresses."};

inline constexpr FindingKind kFasterWithMoreWarps{
    .id = kLatencyBound.id,
    .variant = "half-the-threads",
    .title = kLatencyBound.title,
    .observation =
        "With only half of each SM's threads available, it takes {half_threads} as "
        "long." SYNCSCOPE_GAIN,
    .cause =
        "Its speed depends on the number of warps, so each warp is mostly "
        "stalled. " SYNCSCOPE_NO_COUNTERS,
    .remedy = "Load several values before using any, or give each thread independent work."};

inline constexpr FindingKind kFasterOnMoreSms{
    .id = kComputeBound.id,
    .variant = "half-the-sms",
    .title = "{kernel} is compute-bound, limited by a unit inside the SMs",
    .observation =
        "On half of the SMs it takes {half_sms} as long, and with only half of each SM's threads "
        "available, {half_threads} as long." SYNCSCOPE_GAIN,
    .cause =
        "The arithmetic pipelines, shared memory or L1 of each SM are "
        "saturated. " SYNCSCOPE_NO_COUNTERS,
    .remedy =
        "Look for bank conflicts, divergence, double precision and uncoalesced accesses. Then try "
        "to execute fewer instructions."};

}  // namespace syncscope

#undef SYNCSCOPE_GAIN
#undef SYNCSCOPE_STALLS
#undef SYNCSCOPE_IF_ROUGH
#undef SYNCSCOPE_NO_COUNTERS
