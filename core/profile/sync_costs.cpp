#include "core/profile/sync_costs.h"

#include <algorithm>

#include "core/trace/call_findings.h"
#include "core/trace/range_names.h"

namespace syncscope::trace {
namespace {

/// Each location takes a pass over the calls.
constexpr std::size_t kMostSimulatedLocations = 256;
constexpr std::size_t kMostSimulatedCalls = 64'000'000;

}  // namespace

Location location_of_wait(const TracePart& part, const SequencedCall& one) {
  const ProcessTrace& process = part.process;
  if (one.site != 0) return part.places.location_of(one.site);
  for (const NameId name : {process.origins[one.origin].outer_operator,
                            process.ranges[one.range].name, one.call->name}) {
    if (name == 0) continue;
    return {name == process.ranges[one.range].name ? with_numbers_masked(process.names[name])
                                                   : process.names[name]};
  }
  return {kUnknownLocation};
}

void SyncCosts::add_wait(const TracePart& part, CallIndex index, const GainMeter& meter) {
  const SequencedCall& one = part.sequence.calls[index];
  const Call& call = *one.call;
  // A framework's download is a copy and then a wait, and the program knows it as one call.
  const SequencedCall* const next = index + 1 < part.sequence.size() ? &one + 1 : nullptr;
  const bool leads_in =
      call.kind == CallKind::async_copy && next && next->lane == one.lane &&
      next->call->kind == CallKind::wait && meter.waits(index + 1) &&
      (one.site == 0 || part.places.location_of(one.site) == part.places.location_of(next->site));
  Waits& waits = by_location_[location_of_wait(part, leads_in ? *next : one)];
  if (waits.call.empty() || call.kind == CallKind::wait) waits.call = part.process.names[call.name];
  const Scope scope = part.scopes[index];
  waits.scopes.resize(std::max<std::size_t>(waits.scopes.size(), scope + 1));
  for (Tally* tally :
       {&all_, &waits.scopes[kWholeRun], scope > kWholeRun ? &waits.scopes[scope] : nullptr}) {
    if (!tally) continue;
    tally->count += leads_in ? 0 : 1;
    tally->waited += call.end - call.start;
  }

  waits.edits.push_back({index, TraceSimulation::Change::no_wait});
  if (one.pieces == 1 && is_large_pageable_copy(*part.sequence.pieces[one.first_piece]))
    waits.is_pageable = true;
}

void SyncCosts::simulate(Waits& waits, GainMeter& meter) {
  std::vector<Duration> gains = meter.gains_of(waits.edits);
  std::vector<Duration> copy_gains;
  if (waits.is_pageable) {
    for (TraceSimulation::Edit& edit : waits.edits)
      edit.change = TraceSimulation::Change::hidden_copy;
    copy_gains = meter.gains_of(waits.edits);
  }
  gains.resize(waits.scopes.size());
  copy_gains.resize(waits.scopes.size());
  for (std::size_t scope = 0; scope < waits.scopes.size(); ++scope) {
    Tally& tally = waits.scopes[scope];
    if (tally.simulated == 0)
      tally = {tally.count, tally.waited, static_cast<double>(tally.count), gains[scope],
               copy_gains[scope]};
  }
}

void SyncCosts::add(const TracePart& part, GainMeter& meter, std::span<const double> steps) {
  steps_.resize(std::max(steps_.size(), steps.size()));
  for (std::size_t scope = 0; scope < steps.size(); ++scope) steps_[scope] += steps[scope];
  for (auto& [location, waits] : by_location_) waits.edits.clear();
  Edits all;
  for (CallIndex index = part.first_working_call(); index < part.sequence.size(); ++index) {
    // The time of polling lies between its calls, which are not recorded.
    if (!meter.waits(index) || part.scopes[index] < kWholeRun ||
        part.process.names[part.sequence.calls[index].call->name].ends_with("Query"))
      continue;
    add_wait(part, index, meter);
    all.push_back({index, TraceSimulation::Change::no_wait});
  }
  if (all_.simulated == 0 && !all.empty())
    all_ = {all_.count, all_.waited, static_cast<double>(all_.count),
            meter.gains_of(all)[kWholeRun]};
  std::vector<Waits*> fresh;
  for (auto& [location, waits] : by_location_) {
    const auto is_new = [](const Tally& tally) { return tally.count > 0 && tally.simulated == 0; };
    if (!waits.edits.empty() && std::ranges::any_of(waits.scopes, is_new)) fresh.push_back(&waits);
  }
  std::ranges::stable_sort(fresh, std::greater(),
                           [](const Waits* one) { return one->scopes[kWholeRun].waited; });
  fresh.resize(std::min(
      {fresh.size(), kMostSimulatedLocations, kMostSimulatedCalls / (part.sequence.size() + 1)}));
  for (Waits* waits : fresh) simulate(*waits, meter);
}

std::vector<SyncCost> SyncCosts::costs(Scope main) const {
  std::vector<SyncCost> costs;
  for (const auto& [location, waits] : by_location_) {
    const Tally& whole = waits.scopes[kWholeRun];
    costs.push_back({location, whole.count, whole.gain(), whole.waited, waits.call});
    if (main > kWholeRun && main < waits.scopes.size())
      costs.back().step_cost = waits.scopes[main].gain() / steps_[main];
  }
  std::ranges::stable_sort(costs, std::greater(), [](const SyncCost& one) { return one.cost; });
  return costs;
}

std::vector<Opportunity> SyncCosts::opportunities_in(Scope scope) const {
  std::vector<Opportunity> all;
  const double steps = scope == kWholeRun ? 1 : steps_.at(scope);
  for (const auto& [location, waits] : by_location_) {
    if (scope >= waits.scopes.size() || waits.scopes[scope].simulated == 0) continue;
    const Tally& tally = waits.scopes[scope];
    // Where the wait is what costs, pinning the memory would not help.
    const bool is_copy = tally.copy_gain > 1.25 * tally.simulated_gain;
    all.push_back({.kind = is_copy ? Opportunity::Kind::pageable_copy : Opportunity::Kind::wait,
                   .location = location,
                   .detail = waits.call,
                   .count = static_cast<double>(tally.count) / steps,
                   .spent = tally.waited / steps,
                   .gain = (is_copy ? tally.copy_gain * tally.scale() : tally.gain()) / steps});
  }
  return all;
}

}  // namespace syncscope::trace
