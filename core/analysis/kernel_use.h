#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "core/model/explanation.h"

namespace syncscope {

/// The metrics that follow from a launch's counters. A unit's share is the part of the launch's
/// time that the unit's work would take at its peak rate.
struct KernelUse {
  double sm = 0;
  double memory = 0;  ///< The busiest of all its parts.
  double dram = 0;
  double needed_dram = 0;  ///< The least that it could be, if no byte were wasted.
  double l2 = 0;
  double l1 = 0;
  double shared = 0;  ///< The part of L1's that is shared memory.
  double issue = 0;
  double fp32 = 0;
  double fp64 = 0;
  double fp64_as_fp32 = 0;  ///< What the FP32 units would take for those operations.
  double tensor = 0;
  double atomic_unit = 0;  ///< Of the busiest slice of L2.

  std::optional<double> dram_bytes;
  double l2_bytes = 0;
  double used_bytes = 0;  ///< What the threads used of the sectors that they loaded and stored.
  double tma_bytes = 0;
  /// None where tensor cores worked on a type whose operations are not counted.
  std::optional<double> flops;
  double tensor_flops = 0;  ///< Their part of that.
  bool uses_wgmma = false;
  bool could_use_wgmma = false;  ///< The chip has it, and the tensor cores ran without it.
  bool has_wide_loads = false;   ///< They are of 16 bytes already, or asynchronous copies.
  double l1_hits = 0;
  double l2_hits = 0;

  double blocks = 0;
  double occupancy = 0;
  double warp_cycles = 0;  ///< How long a warp lives; zero if that is unknown.
  double waves = 0;        ///< Its warps, as a share of those that the GPU holds at once.
  /// Its blocks are about one wave, and no more would fit or help: each loops over its work.
  bool is_persistent = false;
  double sm_balance = 1;  ///< The SMs' mean active time, as a share of the longest.
  double active_threads = 32;

  double sectors = 0;         ///< Of global loads and stores, TMA's too.
  double wasted_sectors = 0;  ///< The share of those that coalescing would save.
  struct Access {
    const char* kind = "loads";
    double sectors_each = 0;
    double useful = 1;
  } worst_access;

  double conflicts = 0;
  double conflict_share = 0;  ///< Of the shared-memory wavefronts.
  double conflict_ways = 1;
  const char* conflicted = "loads";
  double shared_atomic_share = 0;  ///< The same, for the conflicts of atomics.
  double atomic_sectors = 0;
  double local_sectors = 0;

  std::string stall;  ///< Its warps' most frequent stall reason.
  double stall_share = 0;
  /// A unit did more work than fits in the time, so the counted launch was not like the timed one.
  bool is_inconsistent = false;

  /// The counted range was mostly idle, by a different amount in each pass, so shares are rough.
  bool is_rough = false;
  double in_kernels = 1;  ///< The share of its time. Copies and memsets are not counted.

  double busiest() const { return std::max(sm, memory); }
  double arithmetic() const { return std::max({fp32, fp64, tensor}); }
  /// Such a kernel runs few warps by design, and hides latency by pipelining.
  bool uses_tensor_cores() const { return tensor >= 0.1 || uses_wgmma; }
  /// No kernel keeps the tensor cores busy throughout: the best reach about 92%.
  double least_for_tensor_cores() const { return std::min(tensor / 0.92, 1.0); }
  /// What no rearranging of the same arithmetic and the same data can shorten.
  double irreducible() const {
    return std::max({needed_dram, arithmetic(), least_for_tensor_cores()});
  }
  double all_sectors() const { return sectors + atomic_sectors + local_sectors; }
};

KernelUse use_of(const Explanation& explanation);

/// What a warp with this stall reason waits for: "global memory (long scoreboard)".
std::string waited_for(const std::string& stall);

}  // namespace syncscope
