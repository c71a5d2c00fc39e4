#include "core/report/kernel_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/model/format.h"
#include "core/report/curve_styles.h"
#include "core/report/ranking_sentence.h"
#include "core/report/sweep_chart.h"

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
    for (const ComparisonGroup& group : ranking.groups) {
      for (const RankedCase& ranked : group.ranked_cases) ranked_cases_[*ranked.point] = &ranked;
    }
  }

  std::optional<Estimate> of(const CurveSet& set, const CurvePoint& reading) const {
    const auto found = ranked_cases_.find(*reading.point);
    const RankedCase* const ranked = found != ranked_cases_.end() ? found->second : nullptr;
    if (metric_ == Metric::speedup) {
      if (!ranked || !ranked->speedup) return std::nullopt;
      const Ratio& ratio = *ranked->speedup;
      return Estimate{ratio.value, ratio.low.value_or(ratio.value),
                      ratio.high.value_or(ratio.value)};
    }
    if (ranked && !ranked->summary) return std::nullopt;
    const Summary summary = (ranked ? ranked->summary : reading.point->summary).value_or(Summary{});
    const auto value = value_at(set, reading, summary.median);
    if (!value) return std::nullopt;
    return Estimate{*value, value_at(set, reading, summary.bounds().low).value_or(*value),
                    value_at(set, reading, summary.bounds().high).value_or(*value)};
  }

 private:
  std::optional<double> value_at(const CurveSet& set, const CurvePoint& reading,
                                 Duration time) const {
    if (metric_ != Metric::error) return measure_of(metric_, *reading.point, time);
    const CurvePoint* const naive = set.apparent() ? set.apparent()->at(reading.x) : nullptr;
    return naive && time > Duration::zero() ? std::optional(naive->time / time) : std::nullopt;
  }

  Metric metric_;
  std::map<Case, const RankedCase*> ranked_cases_;
};

Axis gauge_axis(const Ranking& ranking, Metric metric) {
  if (metric == Metric::speedup)
    return {"Speed-up against " + ranking.label(ranking.baseline), Quantity::ratio};
  if (metric == Metric::error) return {"Naive timer ÷ true time", Quantity::ratio, true};
  Axis axis = axis_for(metric);
  // Candidates' rates are judged by their heights.
  axis.log = metric == Metric::time;
  return axis;
}

Case candidate_of(const CurveSet& set) {
  return {set.workload.name, set.workload.configuration_in(set.held)};
}

/// Each workload's fastest first, and then the fastest of the rest; but in their own order.
Sets those_with_room(Sets sets, const Ranking& ranking) {
  if (sets.size() <= kMostCurves) return sets;
  std::map<Case, std::size_t> ranks;
  if (!ranking.empty()) {
    for (const RankedCase& ranked : ranking.featured().ranked_cases)
      ranks.emplace(ranked.candidate, ranks.size());
  }
  const auto rank_of_set = [&](const CurveSet* set) {
    const auto found = ranks.find(candidate_of(*set));
    return found != ranks.end() ? found->second : ranks.size();
  };
  std::ranges::stable_sort(sets, {}, rank_of_set);
  std::set<std::string> seen;
  std::set<const CurveSet*> firsts;
  for (const CurveSet* set : sets) {
    if (seen.insert(set->workload.name).second || candidate_of(*set) == ranking.baseline)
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

void add_estimates(Chart& chart, Series series,
                   const std::vector<std::pair<double, Estimate>>& estimates, bool shows_interval) {
  Band band{.series = {series.name}, .color = series.color};
  for (const auto& [x, estimate] : estimates) {
    series.vertices.push_back({x, estimate.value});
    band.lower.push_back({x, estimate.low});
    band.upper.push_back({x, estimate.high});
  }
  if (shows_interval) chart.bands.push_back(std::move(band));
  chart.series.push_back(std::move(series));
}

void add_shared_peak(Chart& chart, const DeviceInfo& device, const Sets& sets) {
  const auto are_all = [&](Limit limit) {
    return std::ranges::all_of(sets,
                               [&](const CurveSet* set) { return set->workload.limit == limit; });
  };
  if (chart.y.quantity == Quantity::flop_rate && device.fp32_peak && are_all(Limit::fp32))
    chart.marks.push_back(
        {.label = "FP32 peak " + format_flop_rate(*device.fp32_peak), .y = device.fp32_peak});
  if (chart.y.quantity == Quantity::bandwidth && device.dram_peak && are_all(Limit::memory))
    chart.marks.push_back(
        {.label = "DRAM peak " + format_bandwidth(*device.dram_peak), .y = device.dram_peak});
}

/// The other run's curves of the same kernels, dotted, each in its kernel's colour.
void add_overlay(Chart& chart, const std::vector<std::pair<const CurveSet*, Series>>& drawn,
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
      for (const CurvePoint& reading : other.truest()->readings) {
        const auto placed = placed_on(*set, other, reading);
        if (const auto estimate = gauge.of(other, reading); estimate && placed)
          estimates.emplace_back(placed->x, *estimate);
      }
      std::ranges::sort(estimates, {}, &std::pair<double, Estimate>::first);
      if (estimates.empty()) continue;
      chart.names_ends = false;
      add_estimates(chart, {series.name + " · " + overlay.name, series.color, Stroke::dotted},
                    estimates, false);
    }
  }
}

const char* bar_kind(const ComparisonGroup& group, const RankedCase& ranked) {
  if (group.no_winner_reason != NoWinnerReason::none || group.contenders().size() < 2 ||
      !ranked.contends())
    return "Not ranked";
  if (!ranked.leads) return "Slower";
  if (group.winner()) return "The winner";
  return group.leader() ? "Faster by this timer only" : "Too close to call";
}

Chart blank_chart(const Sets& sets, const Ranking& ranking, Metric metric) {
  // A user's kernel does not know what its size counts, and a built-in one does.
  const CurveSet* const telling = *std::ranges::min_element(
      sets, {}, [](const CurveSet* set) { return set->workload.family == kUserCodeFamily; });
  Chart chart{.id = "kernels " + join(telling->along->axes, ","),
              .title = format_coordinates(held_by_all(sets)),
              .x = x_axis_of(*telling),
              .y = gauge_axis(ranking, metric),
              .names_ends = true};
  const auto has_other_unit = [&](const CurveSet* set) {
    return set->workload.family != kUserCodeFamily &&
           set->workload.size_unit != telling->workload.size_unit;
  };
  if (telling->along->is_size() && std::ranges::any_of(sets, has_other_unit))
    chart.x = {"Size, in each workload's own unit", Quantity::count, true};
  return chart;
}

std::vector<CurveStyle> styles_for(const Run& run, const Sets& sets, const Ranking& ranking,
                                   bool has_overlays) {
  std::vector<Case> curves;
  curves.reserve(sets.size());
  for (const CurveSet* set : sets) curves.push_back({set->workload.name, set->held});
  // Other runs are dotted in their kernels' colours, so each curve then needs its own.
  std::vector<CurveStyle> styles = has_overlays ? std::vector<CurveStyle>() : grid_styles(curves);
  if (!styles.empty()) return styles;
  const auto is_baseline = [&](const CurveSet* set) {
    return !ranking.empty() && candidate_of(*set) == ranking.baseline;
  };
  const bool sets_off_baseline = std::ranges::count_if(sets, is_baseline) == 1 &&
                                 (!run.start.plan.against.empty() || sets.size() == kMostCurves);
  for (std::size_t colors = 0; const CurveSet* set : sets) {
    const bool is_black = sets_off_baseline ? is_baseline(set) : colors + 1 == kMostCurves;
    styles.push_back({is_black ? Color::black : nth_color(colors++)});
  }
  return styles;
}

void add_chart_of(ChartSet& chart_set, const Run& run, const Sets& all, const Ranking& ranking,
                  const ChartChoice& choice, const std::vector<Overlay>& overlays) {
  const Sets sets = those_with_room(all, ranking);
  if (sets.size() < all.size())
    chart_set.omitted = fmt::format("{} of {} curves", sets.size(), all.size());
  Chart chart = blank_chart(sets, ranking, choice.metric);
  chart.title = join({chart.title, run.launch_caveat()}, " · ");
  const Coordinates shared = held_by_all(sets);
  const Gauge gauge(ranking, choice.metric);
  std::vector<std::pair<const CurveSet*, Series>> drawn;
  const std::vector<CurveStyle> styles = styles_for(run, sets, ranking, !overlays.empty());
  for (auto style = styles.begin(); const CurveSet* set : sets) {
    Coordinates own = set->held;
    std::erase_if(own, [&](const auto& entry) { return shared.contains(entry.first); });
    const auto [color, stroke] = *style++;
    const Series series{join({set->workload.title, format_coordinates(own)}, ", "), color, stroke};
    std::vector<std::pair<double, Estimate>> estimates;
    for (const CurvePoint& reading : set->truest()->readings) {
      if (const auto estimate = gauge.of(*set, reading))
        estimates.emplace_back(reading.x, *estimate);
    }
    if (estimates.empty()) continue;
    add_estimates(chart, series, estimates, true);
    chart_set.anchor(run, chart.id, series.name, *set->truest());
    drawn.emplace_back(set, series);
  }
  if (chart.series.empty()) return;
  if (drawn.size() < sets.size())
    chart_set.omitted =
        fmt::format("{} of {} cannot show this metric", sets.size() - drawn.size(), sets.size());
  for (const Overlay& overlay : overlays) add_overlay(chart, drawn, overlay, ranking, choice);
  add_shared_peak(chart, run.start.device, sets);
  chart_set.charts.push_back(std::move(chart));
}

Color bar_color(const ComparisonGroup& group, const RankedCase& ranked) {
  const bool leads = ranked.leads && group.no_winner_reason == NoWinnerReason::none &&
                     group.contenders().size() > 1;
  if (!leads) return Color::grey;
  return group.leader() == group.winner() ? Color::green : Color::blue;
}

}  // namespace

void add_kernel_curves(ChartSet& chart_set, const Run& run, const std::vector<CurveSet>& sets,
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
    if (chart_set.charts.empty() || !is_level(group) || group.size() > 3) {
      add_chart_of(chart_set, run, group, ranking, choice, overlays);
      continue;
    }
    for (const CurveSet* set : group) {
      if (const auto estimate = gauge.of(*set, set->truest()->readings.front()))
        chart_set.charts.front().marks.push_back({.label = set->title(), .y = estimate->value});
    }
  }
}

void add_ranking_bars(ChartSet& chart_set, const Run& run, const Ranking& ranking, Metric metric) {
  const ComparisonGroup& group = ranking.featured();
  if (metric == Metric::error) metric = Metric::time;
  Chart chart{.id = "ranking",
              .title = join({"Ranking", describe_problem(run, ranking, group)}, " at "),
              .x = gauge_axis(ranking, metric)};
  chart.title = join({chart.title, run.launch_caveat()}, " · ");
  chart.x.log = false;
  const std::size_t timed = group.count_timed();
  std::set<std::string> tuned;
  for (const Case& candidate : ranking.candidates) {
    if (!candidate.at.empty()) tuned.insert(candidate.workload);
  }
  for (std::size_t index = 0; index < timed; ++index) {
    const RankedCase& ranked = group.ranked_cases[index];
    if (index >= kMostBars && ranked.candidate != ranking.baseline) continue;
    std::optional<double> value = measure_of(metric, *ranked.point, ranked.time());
    if (metric == Metric::speedup)
      value = ranked.speedup ? std::optional(ranked.speedup->value) : std::nullopt;
    if (!value) continue;
    const bool needs_title = tuned.size() > 1 || ranked.candidate.at.empty();
    chart.bars.push_back(
        {needs_title ? ranking.label(ranked.candidate) : ranking.settings(ranked.candidate),
         bar_kind(group, ranked), bar_color(group, ranked), 0, *value});
    chart_set.anchor_row(run, chart.id, chart.bars.back().row, *ranked.point);
  }
  if (chart.bars.size() < timed)
    chart_set.omitted = fmt::format("{} of {} bars", chart.bars.size(), timed);
  if (!chart.bars.empty()) chart_set.charts.push_back(std::move(chart));
}

}  // namespace syncscope
