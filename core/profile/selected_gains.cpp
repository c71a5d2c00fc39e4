#include "core/profile/selected_gains.h"

#include <algorithm>

#include "core/model/format.h"
#include "core/profile/host_gains.h"
#include "core/profile/rebuilt_trace.h"
#include "core/profile/sync_costs.h"

namespace syncscope::trace {
namespace {

/// Each has a block's calls at most.
constexpr std::size_t kMostSimulatedParts = 5;

struct SimulatedPart {
  Window time;
  double size = 0;    ///< What it could gain, roughly.
  double weight = 1;  ///< How many like it it stands for.
};

/// The windows, cut where the work of each block ends.
std::vector<SimulatedPart> parts_of_windows(const TimelineIndex& index,
                                            std::span<const Window> windows) {
  std::vector<SimulatedPart> parts;
  for (const Window& window : windows) {
    Time from = window.from;
    for (std::size_t block = 0; block < index.block_count() && from < window.to; ++block) {
      const BlockSummary& summary = index.summary(block);
      if (summary.process != index.timeline().main_process || summary.calls == 0 ||
          summary.on_gpu.to <= from)
        continue;
      const Window time{std::exchange(from, summary.on_gpu.to),
                        std::min(summary.on_gpu.to, window.to)};
      const double busy =
          Duration(summary.busy) / std::max(summary.on_gpu.to - summary.on_gpu.from, Time{1});
      // Hiding a copy gains even where the GPU is never idle.
      parts.push_back({time, Duration(time.to - time.from).count() * (1.1 - std::min(busy, 1.0))});
    }
  }
  return parts;
}

/// The largest are taken for certain, and the rest at even steps of their sizes.
std::vector<SimulatedPart> sample_of_parts(std::vector<SimulatedPart> parts) {
  std::vector<SimulatedPart> sample;
  double left = 0;
  for (const SimulatedPart& part : parts) left += part.size;
  const auto stride = [&] {
    return left / static_cast<double>(kMostSimulatedParts - sample.size());
  };
  while (sample.size() + 1 < kMostSimulatedParts) {
    const auto largest = std::ranges::max_element(parts, {}, &SimulatedPart::size);
    if (largest->size < stride()) break;
    left -= sample.emplace_back(*largest).size;
    parts.erase(largest);
  }
  const double step = stride();
  for (double ahead = step / 2; const SimulatedPart& part : parts) {
    if ((ahead -= part.size) >= 0) continue;
    sample.push_back({part.time, part.size, step / part.size});
    ahead += step;
  }
  return sample;
}

/// The counts and the times in the calls are exact, even where the costs come from a sample.
void count_waits(std::vector<SyncCost>& waits, const TimelineIndex& index,
                 const SpanTotals& totals) {
  for (SyncCost& wait : waits) {
    wait.count = 0;
    wait.waited = {};
    for (std::size_t id = 0; id < totals.labels.size(); ++id) {
      const SpanLabel& label = index.timeline().labels[id];
      if (!index.labels()[id].is_call() ||
          index.labels()[id].process != index.timeline().main_process || label.name != wait.call ||
          label.location != wait.location)
        continue;
      wait.count += totals.labels[id].count;
      wait.waited += totals.labels[id].time;
    }
  }
}

class GainAdder {
 public:
  explicit GainAdder(const ProgramLoop& selected) : selected_(selected) {}

  void add(const TracePart& part, double steps, double weight) {
    GainMeter meter(part);
    std::vector<double> counts(kScope + 1);
    counts[kScope] = steps;
    SyncCosts waits;
    waits.add(part, meter, counts);
    std::vector<Opportunity> found = host_opportunities(part, meter, kScope, steps);
    std::ranges::move(waits.opportunities_in(kScope), std::back_inserter(found));
    const double scale = weight * steps / static_cast<double>(selected_.count);
    for (const Opportunity& one : found) add_opportunity(one, scale);
    for (const SyncCost& wait : waits.costs(kScope)) {
      SyncCost& sum =
          waits_.try_emplace(wait.location, SyncCost{.location = wait.location, .call = wait.call})
              .first->second;
      sum.count += wait.count;
      sum.waited += wait.waited;
      sum.cost += wait.cost * weight;
    }
  }

  SelectedGains finish() && {
    // The host can only give the GPU's idle time back.
    const Duration idle = selected_.mean - selected_.mean_busy;
    const auto steps = static_cast<double>(selected_.count);
    for (Opportunity& one : gains_.opportunities) {
      if (one.kind != Opportunity::Kind::pageable_copy)
        one.gain = std::min(one.gain, idle + one.copying);
    }
    for (auto& [location, wait] : waits_) {
      wait.cost = std::min(wait.cost, idle * steps);
      if (!selected_.is_whole_run) wait.step_cost = wait.cost / steps;
      gains_.waits.push_back(wait);
    }
    std::ranges::stable_sort(gains_.waits, std::greater(), &SyncCost::cost);
    return std::move(gains_);
  }

  static constexpr Scope kScope = scope_of_loop(0);

 private:
  /// Only code and waits are known by their lines. The other kinds are of all lines together.
  void add_opportunity(const Opportunity& one, double scale) {
    using enum Opportunity::Kind;
    const auto kind_of = [](const Opportunity& any) {
      return any.kind == launches_at_line ? launches : any.kind;
    };
    const bool has_line = one.kind == wait || one.kind == pageable_copy || one.kind == host_code;
    std::vector<Opportunity>& all = gains_.opportunities;
    auto sum = std::ranges::find_if(all, [&](const Opportunity& other) {
      return kind_of(other) == kind_of(one) && (!has_line || other.location == one.location);
    });
    if (sum == all.end())
      sum = all.insert(sum, {one.kind, one.location, one.detail, one.next, one.is_unsampled});
    if (sum->kind != one.kind || (one.kind == launches_at_line && sum->location != one.location))
      sum->kind = launches;
    sum->count += one.count * scale;
    sum->spent += one.spent * scale;
    sum->gain += one.gain * scale;
    sum->copying += one.copying * scale;
  }

  const ProgramLoop& selected_;
  SelectedGains gains_;
  std::map<Location, SyncCost> waits_;
};

}  // namespace

SelectedGains selected_gains(const TimelineIndex& index, std::span<const Window> windows,
                             const SpanTotals& totals, const ProgramLoop& selected,
                             const ProgramLoop& main_loop) {
  std::vector<SimulatedPart> parts = parts_of_windows(index, windows);
  const bool is_sampled = parts.size() > kMostSimulatedParts;
  if (is_sampled) {
    parts = sample_of_parts(std::move(parts));
  } else {
    parts.clear();
    for (const Window& window : windows) parts.push_back({window});
  }
  RebuiltTrace trace(index);
  GainAdder adder(selected);
  const Duration step =
      selected.is_whole_run && !main_loop.is_whole_run ? main_loop.mean : selected.mean;
  Duration simulated{};
  for (const SimulatedPart& part : parts) {
    const Duration length = part.time.to - part.time.from;
    simulated += length;
    if (const TracePart* const calls = trace.part_for(part.time, GainAdder::kScope))
      adder.add(*calls, std::max(length / std::max(step, Duration{1e-3}), 1.0), part.weight);
  }
  SelectedGains gains = std::move(adder).finish();
  if (!is_sampled) return gains;
  count_waits(gains.waits, index, totals);
  gains.note = fmt::format(
      "The times and counts are of the whole selection. Its gains and costs were simulated on a "
      "sample of {}, and scaled.",
      format_duration(simulated));
  return gains;
}

}  // namespace syncscope::trace
