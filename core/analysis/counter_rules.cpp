#include <algorithm>

#include "core/analysis/diagnosis.h"
#include "core/findings/explanation_kinds.h"
#include "core/findings/limiter_kinds.h"

namespace syncscope {
namespace {

Regime regime_of(const KernelUse& use) {
  if (use.busiest() < kBusyEnough) return Regime::latency;
  // Loads and stores count in both, so a tie goes to memory, unless it is with the tensor cores.
  if (use.sm > use.memory + 0.03 || use.tensor >= use.memory) return Regime::compute;
  if (use.dram >= kAtTheLimit || use.dram >= use.memory - 0.03) return Regime::dram;
  return use.l2 >= use.l1 ? Regime::l2 : Regime::l1;
}

Limiter memory_limit(const KernelUse& use, Regime regime, Duration time) {
  if (regime == Regime::l1) {
    return make_limiter(kL1Bound, {use.irreducible()}, "share"_is(as_share(use.memory)),
                        "dram_share"_is(as_share(use.dram)), "tensor"_is(use.uses_tensor_cores()),
                        "wgmma"_is(use.uses_wgmma), "wide"_is(use.has_wide_loads));
  }
  const bool is_dram = regime == Regime::dram;
  const double share = is_dram ? use.dram : use.l2;
  const double bytes = is_dram ? use.dram_bytes.value_or(0) : use.l2_bytes;
  // Blocks read the same tiles again, so another tiling moves fewer bytes.
  const bool is_tiled = use.uses_tensor_cores() && use.used_bytes > 2 * use.dram_bytes.value_or(0);
  Limiter limiter{.stall = "long_scoreboard"};
  if (share < kAtTheLimit) limiter.floor = is_dram ? use.dram : use.irreducible();
  return make_limiter(kMemoryBound, limiter, "unit"_is(name_of(regime)),
                      "bytes"_is(Bytes{static_cast<Size>(bytes)}),
                      "rate"_is(as_bandwidth(per_second(bytes, time))), "share"_is(as_share(share)),
                      "at_limit"_is(share >= kAtTheLimit), "tiled"_is(is_tiled),
                      "wide"_is(use.has_wide_loads));
}

std::optional<Fact> tensor_rate(const KernelUse& use, Duration time) {
  return only_if(use.tensor_flops > 0,
                 as_quantity(Quantity::flop_rate, per_second(use.tensor_flops, time)));
}

Limiter compute_limit(const KernelUse& use, Duration time) {
  std::pair busiest{use.sm, "SMs"};
  for (const auto& unit : {std::pair{use.fp32, "FP32 pipelines"},
                           {use.fp64, "FP64 pipelines"},
                           {use.tensor, "tensor cores"}}) {
    if (unit.first >= use.sm - 0.1) busiest = unit;
  }
  const bool is_tensor = use.tensor >= use.sm - 0.1;
  const bool is_at_limit = use.sm >= kAtTheLimit;
  Limiter limiter{.stall = kIssuing};
  if (!is_at_limit) limiter.floor = use.irreducible();
  return make_limiter(
      kComputeBound, limiter, "unit"_is(busiest.second), "share"_is(as_share(busiest.first)),
      "memory_share"_is(as_share(use.memory)), "at_limit"_is(is_at_limit), "tensor"_is(is_tensor),
      "rate"_is(tensor_rate(use, time)),
      "mostly_arithmetic"_is(!is_at_limit && !is_tensor && use.arithmetic() >= 0.8 * use.sm));
}

Limiter few_blocks(const KernelUse& use, int sms) {
  if (use.waves >= 1)
    return make_limiter(kUnevenBlocks, {use.busiest()}, "share"_is(as_share(use.sm_balance)));
  return make_limiter(kTooFewBlocks, {use.busiest()}, "blocks"_is(use.blocks),
                      "share"_is(as_share(use.waves)), "sms"_is(sms),
                      "idle_sms"_is(use.blocks < sms));
}

Limiter low_occupancy(const KernelUse& use) {
  using Kind = LimiterKind<"occupancy", "stall", "stall_share", "warp_cycles">;
  constexpr double kDramLatencyCycles = 500;
  const bool is_short = use.warp_cycles > 0 && use.warp_cycles < kDramLatencyCycles;
  return make_limiter(is_short ? Kind(kShortLivedWarps) : Kind(kLowOccupancy),
                      {.floor = use.irreducible(), .stall = use.stall},
                      "occupancy"_is(as_share(use.occupancy)), "stall"_is(waited_for(use.stall)),
                      "stall_share"_is(as_share(use.stall_share)),
                      "warp_cycles"_is(as_quantity(Quantity::plain, use.warp_cycles, 2)));
}

Limiter latency_limit(const KernelUse& use) {
  const bool on_memory =
      use.stall == "long_scoreboard" || use.stall == "lg_throttle" || use.stall == "drain";
  return make_limiter(kLatencyBound, {.floor = use.irreducible(), .stall = use.stall},
                      "share"_is(as_share(use.busiest())), "stall"_is(waited_for(use.stall)),
                      "stall_share"_is(as_share(use.stall_share)),
                      "on_barrier"_is(use.stall == "barrier"), "on_memory"_is(on_memory));
}

Limiter idle_tensor_cores(const KernelUse& use, Duration time) {
  return make_limiter(kTensorCoresWait, {.floor = use.irreducible(), .stall = use.stall},
                      "share"_is(as_share(use.tensor)), "rate"_is(tensor_rate(use, time)),
                      "stall"_is(waited_for(use.stall)),
                      "stall_share"_is(as_share(use.stall_share)),
                      "on_memory"_is(use.stall == "long_scoreboard" && !use.has_wide_loads),
                      "could_use_wgmma"_is(use.could_use_wgmma));
}

/// What limits it, apart from any wasted work.
Limiter plain_limit(const KernelUse& use, Regime regime, const Explanation& explanation) {
  if (regime == Regime::compute) return compute_limit(use, explanation.time);
  if (regime != Regime::latency) return memory_limit(use, regime, explanation.time);
  const double sms = explanation.multiprocessors;
  const bool is_pipelined = use.uses_tensor_cores() && use.blocks >= 0.9 * sms;
  if ((use.waves < 0.4 && !use.is_persistent && !is_pipelined) || use.sm_balance < 0.6)
    return few_blocks(use, explanation.multiprocessors);
  if (use.uses_tensor_cores()) return idle_tensor_cores(use, explanation.time);
  return use.occupancy < 0.4 ? low_occupancy(use) : latency_limit(use);
}

}  // namespace

Diagnosis diagnose_by_counters(const Explanation& explanation) {
  using Unexplained = Diagnosis::Unexplained;
  const KernelUse use = use_of(explanation);
  if (use.is_inconsistent) return {.unexplained = Unexplained(kWorkVaries)};
  if (use.busiest() == 0) return {.unexplained = Unexplained(kNoWorkCounted)};
  if (use.in_kernels < kBusyEnough) return {.unexplained = Unexplained(kMostlyOutsideKernels)};
  Diagnosis diagnosis{regime_of(use)};
  const Limiter plain = plain_limit(use, diagnosis.regime, explanation);
  const std::vector<Limiter> wasted = wasted_work_in(use);
  // In a GPU that is mostly empty, wasted work is not what costs the time.
  const bool is_wasteful = !wasted.empty() && plain.id != kTooFewBlocks.id &&
                           wasted.front().cost >= std::max(0.15, 0.3 * use.busiest());
  std::vector<Limiter>& limiters = diagnosis.limiters;
  if (!is_wasteful) limiters.push_back(plain);
  if (!is_wasteful && plain.is_at_limit()) return diagnosis;
  for (const Limiter& waste : wasted) {
    if (waste.cost >= std::max(0.1, 0.2 * use.busiest())) limiters.push_back(waste);
  }
  if (use.occupancy < 0.3 && use.waves >= 0.4 && use.busiest() < kAtTheLimit &&
      !use.uses_tensor_cores() && limiters.front().id != kLowOccupancy.id)
    limiters.push_back(low_occupancy(use));
  limiters.resize(std::min<std::size_t>(limiters.size(), 3));
  return diagnosis;
}

}  // namespace syncscope
