#include <algorithm>

#include "core/analysis/diagnosis.h"
#include "core/findings/limiter_kinds.h"

namespace syncscope {
namespace {

/// The busiest unit on the way to global memory.
double global_share(const KernelUse& use) {
  return std::max({use.l1 - use.shared, use.l2, use.dram});
}

std::optional<Limiter> bank_conflicts(const KernelUse& use) {
  if (use.conflict_share < 0.1) return {};
  const double cost = use.shared * use.conflict_share;
  const double floor =
      std::max({use.dram, use.l2, use.issue, use.shared - cost, use.irreducible()});
  return make_limiter(kBankConflicts, {.floor = floor, .excess = Excess::conflicts, .cost = cost},
                      "accesses"_is(use.conflicted),
                      "ways"_is(as_quantity(Quantity::plain, use.conflict_ways, 2)),
                      "share"_is(as_share(use.conflict_share)),
                      "tensor"_is(use.tensor_flops > 0 || use.uses_tensor_cores()),
                      "wgmma"_is(use.uses_wgmma || use.tma_bytes > 0));
}

std::optional<Limiter> uncoalesced_access(const KernelUse& use) {
  if (use.wasted_sectors < 0.25) return {};
  const KernelUse::Access& worst = use.worst_access;
  const double cost = global_share(use) * use.wasted_sectors * use.sectors / use.all_sectors();
  return make_limiter(
      kUncoalescedAccess, {.floor = use.irreducible(), .excess = Excess::sectors, .cost = cost},
      "accesses"_is(worst.kind), "sectors"_is(as_quantity(Quantity::plain, worst.sectors_each, 2)),
      "share"_is(as_share(worst.useful)), "tensor"_is(use.uses_tensor_cores()));
}

std::optional<Limiter> divergence(const KernelUse& use) {
  // One thread issues a warp's TMA copies and barrier waits, by design.
  if (use.active_threads >= 24 || use.uses_wgmma || use.tma_bytes > 0) return {};
  const double active = use.active_threads / 32;
  const double floor = std::max({use.needed_dram, use.fp32, use.issue * active});
  return make_limiter(
      kWarpDivergence,
      {.floor = floor, .excess = Excess::idle_threads, .cost = use.sm * (1 - active)},
      "active_threads"_is(as_quantity(Quantity::plain, use.active_threads, 2)));
}

std::optional<Limiter> fp64_use(const KernelUse& use) {
  if (use.fp64 < 0.8 * use.busiest() || use.fp64 < 0.3) return {};
  // The data may become half as large, and a function of floats takes fewer operations.
  const double floor = std::max(use.needed_dram / 2, use.fp32);
  return make_limiter(kFp64Use, {.floor = floor, .stall = "math_pipe_throttle", .cost = use.fp64},
                      "share"_is(as_share(use.fp64)),
                      "fp32_share"_is(only_if(use.fp64_as_fp32 > 0, as_share(use.fp64_as_fp32))));
}

std::optional<Limiter> atomic_contention(const KernelUse& use) {
  const double of_sectors = use.atomic_sectors / std::max(use.all_sectors(), 1.0);
  const double global = of_sectors >= 0.05 ? use.atomic_unit : 0;
  const double shared = use.shared * use.shared_atomic_share;
  const double cost = std::max(global, shared);
  if (cost < 0.1) return {};
  return make_limiter(
      kAtomicContention,
      {.floor = std::max(use.needed_dram, use.fp32), .excess = Excess::atomics, .cost = cost},
      "l2_share"_is(only_if(global >= shared, as_share(global))),
      "shared_share"_is(only_if(global < shared, as_share(use.shared_atomic_share))));
}

std::optional<Limiter> register_spills(const KernelUse& use) {
  const double local = use.local_sectors / std::max(use.all_sectors(), 1.0);
  if (local < 0.2) return {};
  const double cost = global_share(use) * local;
  return make_limiter(kLocalMemoryTraffic,
                      {.floor = use.irreducible(), .excess = Excess::local_memory, .cost = cost},
                      "share"_is(as_share(local)));
}

}  // namespace

std::vector<Limiter> wasted_work_in(const KernelUse& use) {
  std::vector<Limiter> wasted;
  for (const auto rule : {bank_conflicts, uncoalesced_access, divergence, fp64_use,
                          atomic_contention, register_spills}) {
    std::optional<Limiter> waste = rule(use);
    if (!waste) continue;
    // FP64's own rule moves the work off its pipeline, which may be the tensor cores'.
    if (rule != fp64_use)
      waste->floor = std::max(waste->floor.value_or(0), use.least_for_tensor_cores());
    // A fix that would leave another unit at its limit is not worth reporting.
    if (waste->floor < kAtTheLimit) wasted.push_back(*std::move(waste));
  }
  std::ranges::stable_sort(wasted, std::greater(), &Limiter::cost);
  return wasted;
}

}  // namespace syncscope
