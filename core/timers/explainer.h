#pragma once

#include "core/timers/prober.h"

namespace syncscope {

/// Measures what says why a case takes its time: by counters, or where there are none by
/// experiments. Counters may slow later launches, so it comes after all timing.
class Explainer {
 public:
  Explainer(Rig& rig, bool reads_counters);

  /// `timed` has a time. Throws only what ends the run.
  Explanation explain(CheckedJob& checked, const Point& timed);

 private:
  Duration empty_time();

  Rig& rig_;
  Prober prober_;
  Duration empty_time_;
  std::unique_ptr<Counters> counters_;
  std::string no_counters_;
};

/// Gives the explanation its lines, or the reason for having none. It starts the sampler if there
/// is none yet, for launches up to `longest`. Throws only what ends the run.
void sample_lines(Rig& rig, std::unique_ptr<LineSampler>& sampler, Duration longest,
                  const std::function<CheckedJob()>& prepare, Explanation& explanation);

}  // namespace syncscope
