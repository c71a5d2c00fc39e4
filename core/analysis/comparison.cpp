#include "core/analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/statistics/rank_test.h"
#include "core/statistics/ratio.h"
#include "core/timers/timer.h"

namespace syncscope {
namespace {

using PointKey = std::tuple<Case, std::string, Value>;  // The case without its n, the timer, and n.

/// Two runs of one build can differ by this much, however many samples each has.
struct Sighting {
  const Point* point = nullptr;
  Duration drift{};
};

std::map<PointKey, Sighting> points_by_key(std::span<const Run> runs) {
  // Two tables' own names say nothing of what is in them, so they do not keep their points apart.
  const bool is_one_table =
      runs.size() == 1 && runs[0].start.workloads.size() == 1 && runs[0].is_imported() &&
      runs[0].start.workloads[0].name == runs[0].name && runs[0].start.source == kTableSource;
  std::map<PointKey, Sighting> points;
  for (const Run& run : runs) {
    // An experiment's readings are wrong on purpose.
    if (run.start.plan.task == Task::pitfalls) continue;
    for (const Point& p : run.points) {
      const TimerKind timer = describe_timer(p.timer);
      if (timer.apparent) continue;
      Case curve{is_one_table ? "" : p.workload, p.at, p.cache};
      curve.at.erase(kSizeAxis);
      points[{std::move(curve), p.timer, p.has_size() ? Value(p.size()) : Value("")}] = {
          &p, timer.drift};
    }
  }
  return points;
}

std::vector<Duration> corrected_samples(const Point& point) {
  std::vector<Duration> samples = point.samples;
  for (Duration& sample : samples) sample -= point.correction;
  return samples;
}

/// The chance of so large a difference between two runs that are alike.
std::optional<double> chance_of(const Point& a, const Summary& before, const Point& b,
                                const Summary& after) {
  // With fewer, even a clean split is too likely for ranks to say anything among many points.
  constexpr std::size_t kFewestToRank = 8;
  if (std::min(a.samples.size(), b.samples.size()) >= kFewestToRank) {
    return mann_whitney_p(corrected_samples(a), corrected_samples(b));
  }
  const auto error_of = [](const Summary& s) -> std::optional<double> {
    if (s.interval) return (s.interval->high - s.interval->low).count() / (2 * 1.96);
    if (s.stddev && s.count > 1) return s.stddev->count() / std::sqrt(s.count);
    return std::nullopt;
  };
  const auto first = error_of(before);
  const auto second = error_of(after);
  if (!first || !second) return std::nullopt;
  const double distance = std::abs((after.median - before.median).count());
  return distance == 0 ? 1 : std::erfc(distance / std::hypot(*first, *second) / std::sqrt(2.0));
}

void measure_ratio(Change& change, const Summary& before, const Summary& after) {
  change.candidate = after.median;
  const std::optional<Ratio> ratio = ratio_of(after, before);
  if (!ratio) return;
  change.ratio = ratio->value;
  change.ratio_low = ratio->low;
  change.ratio_high = ratio->high;
}

void judge(Change& change, double threshold, Duration drift) {
  if (!change.candidate) return;
  const double base = change.baseline.count();
  const double low = change.ratio_low ? *change.ratio_low * base : change.candidate->count();
  const double high = change.ratio_high ? *change.ratio_high * base : change.candidate->count();
  const double allowed = std::max(threshold * base, drift.count());
  const bool significant = change.p && *change.p < 0.05;
  if (significant && (low > base + allowed || high < base - allowed)) {
    change.trend = low > base ? Trend::slower : Trend::faster;
  } else if (*change.candidate == change.baseline ||
             (low >= base - allowed && high <= base + allowed)) {
    change.trend = Trend::same;
    if (std::abs(change.candidate->count() - base) > threshold * base) {
      change.note = fmt::format("within the {} by which this timer drifts between runs",
                                format_duration(drift));
    }
  } else {
    change.note = change.p ? "the noise leaves it open; take more samples"
                           : "a file gives no spread to test it by";
  }
}

void warn_if_differs(Comparison& comparison, const char* what, std::span<const Run> baseline,
                     std::span<const Run> candidate, std::string (*read)(const RunStarted&)) {
  const auto values = [&](std::span<const Run> runs) {
    std::set<std::string> found;
    for (const Run& run : runs) found.insert(read(run.start));
    return join({found.begin(), found.end()}, ", ");
  };
  const std::string before = values(baseline);
  const std::string after = values(candidate);
  if (before == after || before.empty() || after.empty()) return;
  comparison.warnings.push_back(
      fmt::format("The machines differ: the {} was {}, and is {}.", what, before, after));
}

}  // namespace

bool Comparison::has_regression() const {
  return std::ranges::any_of(changes, [](const Change& c) {
    return c.trend == Trend::slower || c.trend == Trend::failed;
  });
}

Comparison compare(std::span<const Run> baseline, std::span<const Run> candidate,
                   double threshold) {
  Comparison comparison{.threshold = threshold};
  const auto earlier = points_by_key(baseline);
  const auto later = points_by_key(candidate);
  std::vector<Duration> drifts;
  std::vector<double> chances;
  std::vector<Launch> launches;
  for (const auto& [key, sighting] : earlier) {
    const Point& a = *sighting.point;
    if (!a.summary) continue;
    const Point* const b = later.contains(key) ? later.at(key).point : nullptr;
    if (!b || (!b->summary && !is_failure(b->status))) {
      ++comparison.unmatched;
      continue;
    }
    Change change{Case(*b), a.timer, a.summary->median};
    if (b->summary) {
      measure_ratio(change, *a.summary, *b->summary);
      change.p = chance_of(a, *a.summary, *b, *b->summary);
    } else {
      change.trend = Trend::failed;
      change.note = join({name_of(b->status), b->note}, ": ");
    }
    chances.push_back(change.p.value_or(1));
    drifts.push_back(sighting.drift);
    launches.push_back(std::max(a.launch, b->launch));
    comparison.changes.push_back(std::move(change));
  }
  for (const auto& [key, sighting] : later) {
    if (sighting.point->summary && !(earlier.contains(key) && earlier.at(key).point->summary))
      ++comparison.unmatched;
  }
  chances = holm_adjusted(chances);
  for (std::size_t i = 0; i < chances.size(); ++i) {
    if (comparison.changes[i].p) comparison.changes[i].p = chances[i];
    judge(comparison.changes[i], threshold, drifts[i]);
    comparison.changes[i].note = join({comparison.changes[i].note, caveat_of(launches[i])}, "; ");
  }

  warn_if_differs(comparison, "device", baseline, candidate,
                  [](const RunStarted& s) { return s.device.name; });
  warn_if_differs(comparison, "host", baseline, candidate,
                  [](const RunStarted& s) { return s.machine.host; });
  warn_if_differs(comparison, "processor", baseline, candidate,
                  [](const RunStarted& s) { return s.machine.processor; });
  warn_if_differs(comparison, "driver", baseline, candidate, [](const RunStarted& s) {
    const auto found =
        std::ranges::find(s.device.properties, "Driver", &Properties::value_type::first);
    return found != s.device.properties.end() ? found->second : std::string();
  });
  return comparison;
}

double threshold_setting(double percent) {
  if (percent >= 0 && percent <= 1000) return percent / 100;
  throw InputError(
      fmt::format("threshold: expected a percentage from 0 to 1000, and found {}.", percent));
}

}  // namespace syncscope
