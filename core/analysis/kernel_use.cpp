#include "core/analysis/kernel_use.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/model/words.h"

namespace syncscope {
namespace {

constexpr double kSectorBytes = 32;

/// Why a warp did not issue, under Nsight Compute's name.
struct StallReason {
  std::string_view name;
  const char* waited_for;
  std::optional<Counter> counter;  ///< The others are seen only in samples of source lines.
};

constexpr std::array<StallReason, 17> kStallReasons{
    {{"long_scoreboard", "global memory (long scoreboard)", Counter::stall_long_scoreboard},
     {"short_scoreboard", "shared memory or special math (short scoreboard)",
      Counter::stall_short_scoreboard},
     {"barrier", "a barrier", Counter::stall_barrier},
     {"mio_throttle", "the shared memory queue (MIO throttle)", Counter::stall_mio_throttle},
     {"lg_throttle", "the global memory queue (LG throttle)", Counter::stall_lg_throttle},
     {"math_pipe_throttle", "an arithmetic pipeline (math pipe throttle)",
      Counter::stall_math_pipe_throttle},
     {"wait", "an earlier instruction's result (wait)", Counter::stall_wait},
     {"drain", "stores to finish (drain)", Counter::stall_drain},
     {"tex_throttle", "the texture queue (tex throttle)"},
     {"membar", "a memory fence (membar)"},
     {"no_instructions", "an instruction fetch (no instructions)"},
     {"imc_miss", "the constant cache (IMC miss)"},
     {"branch_resolving", "a branch target (branch resolving)"},
     {"dispatch_stall", "the dispatcher (dispatch stall)"},
     {"gmma", "the tensor cores (GMMA)", Counter::stall_gmma},
     {"not_selected", "the warp scheduler (not selected)"},
     {"selected", "nothing (selected)"}}};

double quotient(double part, double whole) { return whole > 0 ? part / whole : 0; }

class CounterReader {
 public:
  explicit CounterReader(const Explanation& explanation) : explanation_(explanation) {}

  KernelUse read() {
    read_units();
    read_flops();
    read_global_accesses();
    read_shared_accesses();
    find_needed_dram();
    read_warps();
    return use_;
  }

 private:
  using enum Counter;

  bool has(Counter counter) const { return explanation_.counters.contains(name_of(counter)); }
  double value(Counter counter, double otherwise = 0) const {
    return has(counter) ? std::max(explanation_.counters.at(name_of(counter)), 0.0) : otherwise;
  }

  /// A counted range also holds some idle time around its kernel, which this takes out.
  double share(Counter counter) {
    const double scaled =
        value(counter) / 100 * quotient(value(duration) / 1000, explanation_.time.count());
    use_.is_inconsistent = use_.is_inconsistent || scaled > (use_.is_rough ? 1.6 : 1.15);
    return std::min(scaled, 1.0);
  }

  void read_units() {
    use_.in_kernels = std::min(quotient(value(duration) / 1000, explanation_.time.count()), 1.0);
    const Duration idle = Duration{value(duration) / 1000} - explanation_.time;
    use_.is_rough = idle > std::max(explanation_.time, Duration{20});
    use_.sm = share(sm);
    use_.dram = share(dram);
    use_.l2 = share(l2);
    use_.shared = share(shared);
    use_.l1 = std::max(share(l1), use_.shared);
    // L2's own throughput includes the link between its partitions, which only follows DRAM's
    // traffic.
    use_.memory = std::max({share(memory), use_.dram, use_.l1});
    use_.issue = share(issue);
    use_.fp64 = share(fp64);
    use_.tensor = share(tensor);
    use_.atomic_unit = share(atomic_unit);
    if (has(dram_bytes)) use_.dram_bytes = value(dram_bytes);
    use_.l2_bytes = kSectorBytes * value(l2_sectors);
    use_.l1_hits = std::min(value(l1_hits) / 100, 1.0);
    use_.l2_hits = std::min(value(l2_hits) / 100, 1.0);
  }

  void read_flops() {
    const double single = 2 * value(ffma) + value(fadd) + value(fmul);
    const double doubles = 2 * value(dfma) + value(dadd) + value(dmul);
    const double at_peak = explanation_.fp32_peak.value_or(0) * explanation_.time.count() / 1e6;
    use_.fp32 = std::min(quotient(single, at_peak), 1.0);
    use_.fp64_as_fp32 = std::min(quotient(doubles, at_peak), 1.0);
    for (auto i = static_cast<std::size_t>(kFirstTensorCounter); i < kNames<Counter>.size(); ++i)
      use_.tensor_flops += value(static_cast<Counter>(i));
    use_.uses_wgmma = value(wgmma_wavefronts) > 0;
    use_.could_use_wgmma = has(wgmma_wavefronts) && !use_.uses_wgmma && use_.tensor_flops > 0;
    // A half-precision instruction works on two values.
    const double halves = 2 * (2 * value(hfma) + value(hadd) + value(hmul));
    if (has(ffma) && (use_.tensor < 0.005 || use_.tensor_flops > 0))
      use_.flops = single + doubles + halves + use_.tensor_flops;
  }

  void read_global_accesses() {
    use_.used_bytes = use_.tma_bytes = value(tma_load_bytes) + value(tma_store_bytes);
    use_.sectors = use_.tma_bytes / kSectorBytes;
    const double async_share =
        std::min(quotient(value(async_load_bytes) / kSectorBytes, value(load_sectors)), 1.0);
    use_.has_wide_loads =
        value(tma_load_bytes) / kSectorBytes > value(load_sectors) || async_share > 0.5 ||
        value(load_bytes_used) * value(load_sectors) > 14 * 32 * value(load_requests);
    double wasted = 0;
    double worst = -1;
    for (const auto& [kind, requests, sectors, used] :
         {std::tuple{"loads", load_requests, load_sectors, load_bytes_used},
          {"stores", store_requests, store_sectors, store_bytes_used}}) {
      // The counter of used bytes leaves out cp.async, whose sectors count as loads.
      const double copied = sectors == load_sectors ? async_share : 0;
      const double useful =
          copied + (1 - copied) * (value(used) > 0 ? std::min(value(used) / kSectorBytes, 1.0) : 1);
      // A request for one word needs a sector wherever the word is.
      const double excess =
          std::max(value(sectors) - std::max(value(requests), useful * value(sectors)), 0.0);
      use_.sectors += value(sectors);
      use_.used_bytes += kSectorBytes * useful * value(sectors);
      wasted += excess;
      if (excess > worst)
        use_.worst_access = {kind, quotient(value(sectors), value(requests)), useful};
      worst = std::max(worst, excess);
    }
    use_.wasted_sectors = quotient(wasted, use_.sectors);
    use_.atomic_sectors = value(reduction_sectors) + value(atomic_sectors);
    use_.local_sectors = value(local_load_sectors) + value(local_store_sectors);
  }

  void find_needed_dram() {
    const double moved = use_.dram_bytes.value_or(0);
    // Once its data is packed, more of it stays in the cache.
    const double kept = use_.used_bytes < 0.8 * moved ? explanation_.cache_size.value() : 0;
    use_.needed_dram = use_.dram * std::clamp(quotient(use_.used_bytes - kept, moved), 0.0, 1.0);
  }

  void read_shared_accesses() {
    // The total has those of wgmma and cp.async too.
    const double wavefronts = std::max(
        value(shared_wavefronts), value(shared_load_wavefronts) + value(shared_store_wavefronts) +
                                      value(shared_atomic_wavefronts));
    const bool by_loads = value(shared_load_conflicts) >= value(shared_store_conflicts);
    const double actual = value(by_loads ? shared_load_wavefronts : shared_store_wavefronts);
    const double needed = actual - value(by_loads ? shared_load_conflicts : shared_store_conflicts);
    use_.conflicts = value(shared_load_conflicts) + value(shared_store_conflicts);
    use_.conflict_share = std::min(quotient(use_.conflicts, wavefronts), 1.0);
    use_.conflict_ways = actual > 0 ? actual / std::max(needed, actual / 32) : 1;
    use_.conflicted = by_loads ? "loads" : "stores";
    use_.shared_atomic_share = std::min(quotient(value(shared_atomic_conflicts), wavefronts), 1.0);
  }

  void read_warps() {
    use_.blocks = value(blocks);
    use_.occupancy = value(occupancy) / 100;
    use_.warp_cycles =
        quotient(use_.occupancy * value(warp_slots) * value(mean_cycles), value(warps));
    use_.waves = has(warps) ? quotient(value(warps), value(warp_slots)) : 1;
    use_.sm_balance = value(most_cycles) > 0 ? value(mean_cycles) / value(most_cycles) : 1;
    const double room = explanation_.resident_blocks.value_or(HUGE_VAL);
    const double wave = use_.uses_tensor_cores() || use_.tma_bytes > 0
                            ? std::min<double>(room, explanation_.multiprocessors)
                            : room;
    use_.is_persistent = use_.waves < 1 && use_.blocks >= 0.9 * wave &&
                         use_.blocks <= std::min(room, 4.0 * wave) && use_.sm_balance >= 0.8;
    use_.active_threads = value(active_threads, 32);
    for (const StallReason& reason : kStallReasons) {
      if (!reason.counter) continue;
      const double part = std::min(quotient(value(*reason.counter), value(warp_latency)), 1.0);
      if (part <= use_.stall_share) continue;
      use_.stall = reason.name;
      use_.stall_share = part;
    }
  }

  const Explanation& explanation_;
  KernelUse use_;
};

}  // namespace

KernelUse use_of(const Explanation& explanation) { return CounterReader(explanation).read(); }

std::string waited_for(const std::string& stall) {
  const auto* const found = std::ranges::find(kStallReasons, stall, &StallReason::name);
  return found != kStallReasons.end() ? found->waited_for : replaced_everywhere(stall, "_", " ");
}

}  // namespace syncscope
