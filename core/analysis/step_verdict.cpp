#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/profile_comparison.h"
#include "core/model/format.h"
#include "core/statistics/ratio.h"
#include "core/statistics/significance.h"
#include "core/statistics/statistics.h"

namespace syncscope {
namespace {

/// From one process to the next, the same host code takes this much longer or shorter, even where
/// the driver's own calls show no change.
constexpr double kStepDrift = 0.10;
/// A host that is slower than this is no longer the same machine.
constexpr double kMostStepDrift = 0.5;
/// The same for a kernel, and for the gap before it.
constexpr Duration kLaunchDrift{0.3};
constexpr std::size_t kFewestSteps = 3;

/// The mean, with the interval that its batches give it.
Summary mean_of(const ProgramLoop& loop) {
  const auto count = static_cast<double>(loop.batches.size());
  Summary summary{.count = loop.batches.size(), .median = loop.mean};
  if (loop.batches.size() < kFewestSteps) return summary;
  double squares = 0;
  for (const Duration batch : loop.batches) squares += std::pow((batch - loop.mean).count(), 2);
  // About Student's t at 95%.
  const Duration reach{(2 + 3 / (count - 1.7)) * std::sqrt(squares / (count - 1) / count)};
  summary.interval = Interval{loop.mean - reach, loop.mean + reach};
  return summary;
}

Summary median_step(const ProgramLoop& loop) {
  if (loop.samples.size() < kFewestSteps) return {.count = loop.count, .median = loop.median};
  Summary summary = summarize(loop.samples);
  // Steps that drift together count as few samples, whose interval would reach to the outliers.
  std::vector<Duration> sorted = loop.samples;
  std::ranges::sort(sorted);
  const std::size_t tenth = sorted.size() / 10;
  summary.interval = Interval{std::max(summary.bounds().low, sorted[tenth]),
                              std::min(summary.bounds().high, sorted[sorted.size() - 1 - tenth])};
  return summary;
}

/// What `longer` does on the host that a slower host would not add: more launches, and activities
/// that have more than doubled.
Duration new_host_work(const ProgramLoop& shorter, const ProgramLoop& longer) {
  using enum HostActivity;
  const double more_launches =
      std::max(longer.launches - shorter.launches, 0.0) / std::max(longer.launches, 1.0);
  Duration work = more_launches * longer.host_time(launching);
  // Which of these two a short pause is put on depends on few samples.
  const auto code = [](const ProgramLoop& loop) {
    return loop.host_time(own_code) + loop.host_time(library);
  };
  work +=
      std::max(code(longer) - 2 * code(shorter) - 0.25 * shorter.host_time(launching), Duration{});
  for (const HostActivity activity : {loader, allocating, compiling})
    work += std::max(longer.host_time(activity) - 2 * shorter.host_time(activity), Duration{});
  return work;
}

/// How much of the time by which `longer` exceeds `shorter` the host's own speed could explain. It
/// cannot make the GPU busier, and adds no synchronisation.
Duration drift_between(const ProgramLoop& shorter, const ProgramLoop& longer, Duration distance) {
  const double calls =
      shorter.launch_call > Duration{} ? longer.launch_call / shorter.launch_call - 1 : 0;
  const double drift =
      std::min((longer.waits < 1.5 * shorter.waits + 1 ? kStepDrift : 0) + std::max(calls, 0.0),
               kMostStepDrift);
  const Duration on_host = std::max(shorter.mean - shorter.host_time(HostActivity::synchronising),
                                    shorter.mean - shorter.mean_busy);
  const Duration unexplained = distance -
                               std::max(longer.mean_busy - shorter.mean_busy, Duration{}) -
                               new_host_work(shorter, longer);
  return std::clamp(unexplained, Duration{}, drift * std::max(on_host, Duration{}));
}

void judge(Change& change, const ProgramLoop& before, const ProgramLoop& after,
           Summary (*summary_of)(const ProgramLoop&), double threshold) {
  const Summary old_step = summary_of(before);
  const Summary new_step = summary_of(after);
  change.baseline = old_step.median;
  change.candidate = new_step.median;
  if (const std::optional<Ratio> ratio = ratio_of(new_step, old_step)) {
    change.ratio = ratio->value;
    change.ratio_low = ratio->low;
    change.ratio_high = ratio->high;
  }
  const bool is_loss = new_step.median > old_step.median;
  const Summary& shorter = is_loss ? old_step : new_step;
  const Summary& longer = is_loss ? new_step : old_step;
  const Duration distance = longer.median - shorter.median;
  const Duration allowed = std::max(threshold * old_step.median,
                                    kLaunchDrift * std::min(before.launches, after.launches) / 8);
  const bool has_spread = shorter.interval && longer.interval;
  if (has_spread) change.p = gap_p(shorter, longer, distance);
  const Duration drift =
      is_loss ? drift_between(before, after, distance) : drift_between(after, before, distance);
  if (distance <= allowed) {
    const double margin = allowed / old_step.median;
    if (has_spread && change.ratio_low >= 1 - margin && change.ratio_high <= 1 + margin) {
      change.trend = Trend::same;
    } else {
      change.note = "the steps are too few or too uneven to rule out a change; run more of them";
    }
  } else if (distance - drift <= allowed) {
    change.note =
        "the GPU's work takes as long as before, and the host's speed varies by this much between "
        "runs";
  } else if (has_spread ? facing_reach(shorter, longer) >= distance - drift
                        : distance < 0.25 * shorter.median) {
    change.note = "the steps vary by more than the difference; run more of them";
  } else {
    change.trend = is_loss ? Trend::slower : Trend::faster;
  }
}

/// One sample of a whole run says little, since starting libraries takes twice as long from a cold
/// disk. The GPU's own time is steady.
Change judge_whole_runs(const ProgramLoop& before, const ProgramLoop& after, double threshold) {
  constexpr Duration kStartUpNoise = std::chrono::milliseconds(500);
  Change change{.baseline = before.mean_busy, .candidate = after.mean_busy};
  change.note = "with no steps in both, this is the GPU's busy time in the whole run";
  const Duration allowed =
      std::max({threshold * before.mean_busy, kLaunchDrift * before.launches, Duration{20}});
  const Duration loss = after.mean_busy - before.mean_busy;
  change.trend = loss > allowed ? Trend::slower : -loss > allowed ? Trend::faster : Trend::same;
  if (change.trend != Trend::slower &&
      after.mean > (1 + std::max(threshold, 2 * kStepDrift)) * before.mean + Duration{1000}) {
    change = {.baseline = before.mean, .candidate = after.mean};
    change.trend = after.mean > 2 * before.mean + kStartUpNoise ? Trend::slower : Trend::ambiguous;
    change.note = "with no steps in both, this is one sample of the whole run after start-up";
  }
  if (*change.baseline > Duration{}) change.ratio = *change.candidate / *change.baseline;
  return change;
}

}  // namespace

Change judge_steps(const ProgramLoop& before, const ProgramLoop& after, double threshold) {
  if (before.is_whole_run) return judge_whole_runs(before, after, threshold);
  Change usual;
  judge(usual, before, after, median_step, threshold);
  // A stall in every few steps leaves the median alone.
  Change mean;
  judge(mean, before, after, mean_of, threshold);
  const bool means_decide = mean.trend == Trend::slower
                                ? usual.trend != Trend::slower
                                : usual.trend == Trend::slower && mean.ratio_high < 1 + threshold;
  if (!means_decide) return usual;
  mean.note = join({"these are the mean steps, since the steps are uneven", mean.note}, "; ");
  return mean;
}

}  // namespace syncscope
