#pragma once

#include "core/model/audit.h"
#include "core/profile/gain_meter.h"

namespace syncscope::trace {

/// Another profiler's trace may have no stacks, and then its operators and ranges tell waits apart.
Location location_of_wait(const TracePart& part, const SequencedCall& one);

/// The source locations at which a process waits for the GPU. A cost is for changing only one.
class SyncCosts {
 public:
  /// `steps` says, by scope, how many the part has.
  void add(const TracePart& part, GainMeter& meter, std::span<const double> steps);

  /// Over the whole run, the costliest first. The cost in a step is for the given scope.
  std::vector<SyncCost> costs(Scope main) const;
  Duration cost_of_all() const { return all_.gain(); }
  std::vector<Opportunity> opportunities_in(Scope scope) const;

 private:
  /// In a long run, only the first part that has such a wait is simulated.
  struct Tally {
    std::size_t count = 0;
    Duration waited{};
    double simulated = 0;  ///< How many of them.
    Duration simulated_gain{};
    Duration copy_gain{};

    double scale() const { return simulated > 0 ? static_cast<double>(count) / simulated : 0; }
    /// The time in the calls is a bound too.
    Duration gain() const { return simulated > 0 ? simulated_gain * scale() : waited; }
  };
  struct Waits {
    std::string call;
    std::vector<Tally> scopes;

    Edits edits;  ///< In the latest part.
    bool is_pageable = false;
  };

  void add_wait(const TracePart& part, CallIndex index, const GainMeter& meter);
  static void simulate(Waits& waits, GainMeter& meter);

  std::map<Location, Waits> by_location_;
  std::vector<double> steps_;
  Tally all_;
};

}  // namespace syncscope::trace
