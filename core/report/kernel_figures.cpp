#include "core/report/kernel_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/model/format.h"
#include "core/report/ranking_sentence.h"
#include "core/report/sweep_figure.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostCurves = 13;
constexpr std::size_t kMostBars = 14;

using Sets = std::vector<const CurveSet*>;

struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// A metric's value for each reading. Where there is a ranking, it has the ranking's times.
class Gauge {
 public:
  Gauge(const Ranking& ranking, Metric metric) : metric_(metric) {
    for (const Contest& contest : ranking.contests) {
      for (const Standing& standing : contest.standings) standings_[*standing.point] = &standing;
    }
  }

  std::optional<Estimate> of(const CurveSet& set, const Reading& reading) const {
    const auto found = standings_.find(*reading.point);
    const Standing* const standing = found != standings_.end() ? found->second : nullptr;
    if (metric_ == Metric::speedup) {
      if (!standing || !standing->speedup) return std::nullopt;
      const Ratio& ratio = *standing->speedup;
      return Estimate{ratio.value, ratio.low.value_or(ratio.value),
                      ratio.high.value_or(ratio.value)};
    }
    if (standing && !standing->summary) return std::nullopt;
    const Summary summary =
        (standing ? standing->summary : reading.point->summary).value_or(Summary{});
    const auto value = value_at(set, reading, summary.median);
    if (!value) return std::nullopt;
    return Estimate{*value, value_at(set, reading, summary.bounds().low).value_or(*value),
                    value_at(set, reading, summary.bounds().high).value_or(*value)};
  }

 private:
  std::optional<double> value_at(const CurveSet& set, const Reading& reading, Duration time) const {
    if (metric_ != Metric::error) return measure_of(metric_, *reading.point, time);
    const Reading* const naive = set.apparent() ? set.apparent()->at(reading.x) : nullptr;
    return naive && time > Duration::zero() ? std::optional(naive->time / time) : std::nullopt;
  }

  Metric metric_;
  std::map<Case, const Standing*> standings_;
};

Axis gauge_axis(const Ranking& ranking, Metric metric) {
  if (metric == Metric::speedup)
    return {"Speed-up against " + ranking.label(ranking.baseline), Quantity::ratio};
  if (metric == Metric::error) return {"Naive reading ÷ true time", Quantity::ratio, true};
  Axis axis = axis_for(metric);
  // Rivals' rates are judged by their heights.
  axis.log = metric == Metric::time;
  return axis;
}

Case entrant_of(const CurveSet& set) {
  return {set.workload.name, set.workload.configuration_in(set.held)};
}

/// Each workload's fastest first, and then the fastest of the rest; but in their own order.
Sets those_with_room(Sets sets, const Ranking& ranking) {
  if (sets.size() <= kMostCurves) return sets;
  std::map<Case, std::size_t> places;
  if (!ranking.empty()) {
    for (const Standing& standing : ranking.featured().standings)
      places.emplace(standing.entrant, places.size());
  }
  const auto place_of_set = [&](const CurveSet* set) {
    const auto found = places.find(entrant_of(*set));
    return found != places.end() ? found->second : places.size();
  };
  std::ranges::stable_sort(sets, {}, place_of_set);
  std::set<std::string> seen;
  std::set<const CurveSet*> firsts;
  for (const CurveSet* set : sets) {
    if (seen.insert(set->workload.name).second || entrant_of(*set) == ranking.baseline)
      firsts.insert(set);
  }
  std::stable_partition(sets.begin(), sets.end(),
                        [&](const CurveSet* set) { return firsts.contains(set); });
  sets.resize(kMostCurves);
  std::ranges::sort(sets);
  return sets;
}

/// What all the curves have alike goes in the title, and not in each name.
Coordinates held_by_all(const Sets& sets) {
  Coordinates shared = sets.front()->held;
  for (const CurveSet* set : sets) {
    std::erase_if(shared, [&](const auto& entry) {
      return !set->held.contains(entry.first) || set->held.at(entry.first) != entry.second;
    });
  }
  return shared;
}

void add_estimates(Figure& figure, Series series,
                   const std::vector<std::pair<double, Estimate>>& estimates) {
  Band band{.series = {series.name}, .ink = series.ink};
  for (const auto& [x, estimate] : estimates) {
    series.vertices.push_back({x, estimate.value});
    band.lower.push_back({x, estimate.low});
    band.upper.push_back({x, estimate.high});
  }
  if (series.stroke == Stroke::solid) figure.bands.push_back(std::move(band));
  figure.series.push_back(std::move(series));
}

void add_shared_peak(Figure& figure, const DeviceInfo& device, const Sets& sets) {
  const auto are_all = [&](Limit limit) {
    return std::ranges::all_of(sets,
                               [&](const CurveSet* set) { return set->workload.limit == limit; });
  };
  if (figure.y.quantity == Quantity::flop_rate && device.fp32_peak && are_all(Limit::fp32))
    figure.marks.push_back(
        {.label = "FP32 peak " + format_flop_rate(*device.fp32_peak), .y = device.fp32_peak});
  if (figure.y.quantity == Quantity::bandwidth && device.dram_peak && are_all(Limit::memory))
    figure.marks.push_back(
        {.label = "DRAM peak " + format_bandwidth(*device.dram_peak), .y = device.dram_peak});
}

/// The other run's curves of the same kernels, dotted, each in its kernel's ink.
void add_overlay(Figure& figure, const std::vector<std::pair<const CurveSet*, Series>>& drawn,
                 const Overlay& overlay, const Ranking& ranking, const ChartChoice& choice) {
  const std::vector<CurveSet> others = curve_sets(*overlay.run, choice.x);
  const Ranking theirs =
      rank(*overlay.run, ranking.empty() ? "" : name_for_against(ranking.baseline));
  if (choice.metric == Metric::speedup && theirs.baseline != ranking.baseline) return;
  const Gauge gauge(theirs, choice.metric);
  for (const auto& [set, series] : drawn) {
    for (const CurveSet& other : others) {
      if (other.workload.name != set->workload.name || other.held != set->held || !other.truest())
        continue;
      std::vector<std::pair<double, Estimate>> estimates;
      for (const Reading& reading : other.truest()->readings) {
        const auto placed = placed_on(*set, other, reading);
        if (const auto estimate = gauge.of(other, reading); estimate && placed)
          estimates.emplace_back(placed->x, *estimate);
      }
      std::ranges::sort(estimates, {}, &std::pair<double, Estimate>::first);
      if (!estimates.empty())
        add_estimates(figure, {series.name + " · " + overlay.name, series.ink, Stroke::dotted},
                      estimates);
    }
  }
}

const char* bar_kind(const Contest& contest, bool leads) {
  if (!leads) return contest.objection == Objection::none ? "Slower" : "Not ranked";
  return contest.winner() ? "The winner" : "Too close to call";
}

Figure blank_chart(const Sets& sets, const Ranking& ranking, Metric metric) {
  // A user's kernel does not know what its size counts, and a built-in one does.
  const CurveSet* const telling = *std::ranges::min_element(
      sets, {}, [](const CurveSet* set) { return set->workload.family == kOwnFamily; });
  Figure figure{.id = "kernels " + join(telling->along->axes, ","),
                .title = format_coordinates(held_by_all(sets)),
                .x = x_axis_of(*telling),
                .y = gauge_axis(ranking, metric),
                .names_ends = true};
  const auto has_other_unit = [&](const CurveSet* set) {
    return set->workload.family != kOwnFamily &&
           set->workload.size_unit != telling->workload.size_unit;
  };
  if (telling->along->is_size() && std::ranges::any_of(sets, has_other_unit))
    figure.x = {"Size, in each workload's own unit", Quantity::count, true};
  return figure;
}

void add_chart_of(Charts& charts, const Run& run, const Sets& all, const Ranking& ranking,
                  const ChartChoice& choice, const std::vector<Overlay>& overlays) {
  const Sets sets = those_with_room(all, ranking);
  if (sets.size() < all.size())
    charts.omitted = fmt::format("{} of {} curves", sets.size(), all.size());
  Figure figure = blank_chart(sets, ranking, choice.metric);
  figure.title = join({figure.title, run.launch_caveat()}, " · ");
  const Coordinates shared = held_by_all(sets);
  const Gauge gauge(ranking, choice.metric);
  std::vector<std::pair<const CurveSet*, Series>> drawn;
  const auto is_baseline = [&](const CurveSet* set) {
    return !ranking.empty() && entrant_of(*set) == ranking.baseline;
  };
  const bool sets_off_baseline = std::ranges::count_if(sets, is_baseline) == 1 &&
                                 (!run.start.plan.against.empty() || sets.size() == kMostCurves);
  for (std::size_t inks = 0; const CurveSet* set : sets) {
    const bool is_black = sets_off_baseline ? is_baseline(set) : inks + 1 == kMostCurves;
    Coordinates own = set->held;
    std::erase_if(own, [&](const auto& entry) { return shared.contains(entry.first); });
    const Series series{join({set->workload.title, format_coordinates(own)}, ", "),
                        is_black ? Ink::black : nth_ink(inks++)};
    std::vector<std::pair<double, Estimate>> estimates;
    for (const Reading& reading : set->truest()->readings) {
      if (const auto estimate = gauge.of(*set, reading))
        estimates.emplace_back(reading.x, *estimate);
    }
    if (estimates.empty()) continue;
    add_estimates(figure, series, estimates);
    charts.anchor(run, figure.id, series.name, *set->truest());
    drawn.emplace_back(set, series);
  }
  if (figure.series.empty()) return;
  if (drawn.size() < sets.size())
    charts.omitted =
        fmt::format("{} of {} have no such figure", sets.size() - drawn.size(), sets.size());
  for (const Overlay& overlay : overlays) add_overlay(figure, drawn, overlay, ranking, choice);
  add_shared_peak(figure, run.start.device, sets);
  charts.figures.push_back(std::move(figure));
}

}  // namespace

void add_kernel_curves(Charts& charts, const Run& run, const std::vector<CurveSet>& sets,
                       const Ranking& ranking, const ChartChoice& choice,
                       const std::vector<Overlay>& overlays) {
  std::vector<Sets> groups;
  for (const CurveSet& set : sets) {
    if (!set.truest()) continue;
    const auto group =
        std::ranges::find(groups, set.along, [](const Sets& one) { return one.front()->along; });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(&set);
  }
  const auto is_level = [](const Sets& group) {
    return std::ranges::all_of(
        group, [](const CurveSet* set) { return set->truest()->readings.size() == 1; });
  };
  std::stable_partition(groups.begin(), groups.end(), std::not_fn(is_level));
  const Gauge gauge(ranking, choice.metric);
  for (const Sets& group : groups) {
    if (charts.figures.empty() || !is_level(group) || group.size() > 3) {
      add_chart_of(charts, run, group, ranking, choice, overlays);
      continue;
    }
    for (const CurveSet* set : group) {
      if (const auto estimate = gauge.of(*set, set->truest()->readings.front()))
        charts.figures.front().marks.push_back({.label = set->title(), .y = estimate->value});
    }
  }
}

void add_ranking_bars(Charts& charts, const Run& run, const Ranking& ranking, Metric metric) {
  const Contest& contest = ranking.featured();
  if (metric == Metric::error) metric = Metric::time;
  Figure figure{.id = "ranking",
                .title = join({"Ranking", describe_problem(run, ranking, contest)}, " at "),
                .x = gauge_axis(ranking, metric)};
  figure.title = join({figure.title, run.launch_caveat()}, " · ");
  figure.x.log = false;
  const std::size_t timed = contest.count_timed();
  std::set<std::string> tuned;
  for (const Case& entrant : ranking.entrants) {
    if (!entrant.at.empty()) tuned.insert(entrant.workload);
  }
  for (std::size_t place = 0; place < timed; ++place) {
    const Standing& standing = contest.standings[place];
    if (place >= kMostBars && standing.entrant != ranking.baseline) continue;
    std::optional<double> value = measure_of(metric, *standing.point, standing.time());
    if (metric == Metric::speedup)
      value = standing.speedup ? std::optional(standing.speedup->value) : std::nullopt;
    if (!value) continue;
    const bool leads = standing.leads && contest.objection == Objection::none;
    const bool needs_title = tuned.size() > 1 || standing.entrant.at.empty();
    figure.bars.push_back(
        {needs_title ? ranking.label(standing.entrant) : ranking.settings(standing.entrant),
         bar_kind(contest, leads), leads ? Ink::green : Ink::grey, 0, *value});
    charts.anchor_row(run, figure.id, figure.bars.back().row, *standing.point);
  }
  if (figure.bars.size() < timed)
    charts.omitted = fmt::format("{} of {} bars", figure.bars.size(), timed);
  if (!figure.bars.empty()) charts.figures.push_back(std::move(figure));
}

}  // namespace syncscope
