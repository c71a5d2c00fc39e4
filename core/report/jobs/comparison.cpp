// A candidate's runs against a baseline's.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/report/comparison_table.h"
#include "core/report/jobs/jobs.h"
#include "core/report/ranking_sentence.h"

namespace syncscope {
namespace {

Color color_of_trend(Trend trend) {
  // In the order of Trend.
  constexpr std::array kColors{Color::grey, Color::green, Color::red, Color::orange, Color::red};
  return kColors.at(static_cast<std::size_t>(trend));
}

/// The largest loss, or else the largest gain of a candidate that passes; null with neither.
const Change* featured_change(const Comparison& comparison) {
  for (const Trend trend : {Trend::slower, Trend::faster}) {
    if (trend == Trend::faster && comparison.has_regression()) break;
    const auto found = std::ranges::find_if(comparison.changes, [&](const Change& change) {
      return change.trend == trend && !change.is_detail;
    });
    if (found != comparison.changes.end()) return &*found;
  }
  return nullptr;
}

bool is_within_drift(const Change& change, double threshold) {
  return change.trend == Trend::same && std::abs(change.ratio.value_or(1) - 1) > threshold;
}

std::string name_of_change(const Change& change) {
  return join({change.title, format_parameters(change.at),
               change.has_size() ? "at " + format_count(change.size()) : ""},
              " ");
}

/// The verdict, and the largest loss or else gain, with the ratio that its bar has.
std::string comparison_headline(const Comparison& comparison) {
  const Change* const largest = featured_change(comparison);
  if (!largest) return verdict_sentence(comparison);
  const double ratio = largest->ratio.value_or(1);
  return fmt::format("{} The largest {}: {} takes {} as long.", verdict_sentence(comparison),
                     ratio > 1 ? "regression" : "improvement", name_of_change(*largest),
                     format_speedup(ratio));
}

std::vector<KeyFigure> comparison_key_figures(const Comparison& comparison) {
  std::vector<KeyFigure> figures;
  for (const Trend trend :
       {Trend::failed, Trend::slower, Trend::faster, Trend::ambiguous, Trend::same}) {
    const auto count = comparison.count_of(trend);
    if (count > 0 || trend == Trend::slower || trend == Trend::faster)
      figures.push_back({capitalised(name_of(trend)), format_number(static_cast<double>(count)),
                         count == 1 ? "point" : "points",
                         count > 0 ? tone_of(trend) : Tone::plain});
  }
  if (const std::size_t count = comparison.count_missing(); count > 0)
    figures.push_back({"Missing", format_number(static_cast<double>(count)),
                       count == 1 ? "point" : "points",
                       comparison.rules.allows_missing ? Tone::doubtful : Tone::bad});
  return figures;
}

/// Each ratio with its interval against the threshold's band, the largest changes first. The first
/// anchor is the headline's.
ChartSet comparison_charts(const Comparison& comparison, const Run& candidate) {
  constexpr std::size_t kMostChanges = 20;
  ChartSet chart_set;
  Chart chart{.id = "comparison",
              .x = {"Time ÷ the baseline's time, with its 95% interval", Quantity::ratio, true},
              .marks = {{.label = "threshold ±" + format_share(comparison.threshold),
                         .x = 1 + comparison.threshold,
                         .from_x = std::max(1 - comparison.threshold, 0.01)}}};
  std::set<std::string> rows;
  for (const Change& change : comparison.changes) {
    if (chart.bars.size() == kMostChanges) break;
    if (change.is_detail && !change.ratio) continue;
    std::string row = join({name_of_change(change), change.timer, change.run}, " · ");
    if (!rows.insert(row).second) row += fmt::format(" #{}", chart.bars.size() + 1);
    const double ratio = change.ratio.value_or(1);
    const bool drifts = is_within_drift(change, comparison.threshold);
    chart.bars.push_back({row,
                          drifts ? "Within the timer's drift" : capitalised(name_of(change.trend)),
                          drifts ? Color::sky : color_of_trend(change.trend),
                          change.ratio_low.value_or(ratio), change.ratio_high.value_or(ratio),
                          ratio, change.ratio ? format_speedup(ratio) : name_of(change.trend)});
    const auto point = std::ranges::find_if(candidate.points, [&](const Point& one) {
      return one.timer == change.timer && static_cast<const Case&>(one) == change;
    });
    if (point == candidate.points.end()) continue;
    chart_set.anchor_row(candidate, chart.id, row, *point);
    if (&change == featured_change(comparison))
      std::swap(chart_set.anchors.front(), chart_set.anchors.back());
  }
  if (chart.bars.size() < comparison.changes.size())
    chart_set.omitted =
        fmt::format("the largest {} of {} changes", chart.bars.size(), comparison.changes.size());
  if (!chart.bars.empty()) chart_set.charts.push_back(std::move(chart));
  return chart_set;
}

}  // namespace

Report report_of(const Comparison& comparison, const Run* candidate) {
  // A failed check must show every point that failed it, even in a brief report.
  const auto changes = [&comparison](Detail detail) {
    std::vector tables{changes_table(comparison)};
    if (Table details = details_table(comparison); !details.rows.empty())
      tables.push_back(first_rows(std::move(details), detail));
    return tables;
  };
  return {.cautions = comparison_alerts(comparison),
          .headline = comparison_headline(comparison),
          .summary = comparison_sentence(comparison),
          .key_figures = comparison_key_figures(comparison),
          .sections = {{kChangesSection, "Changes", changes}},
          .charts =
              [&comparison, candidate](const ChartChoice&, const std::vector<Overlay>&) {
                const Run none;
                return comparison_charts(comparison, candidate ? *candidate : none);
              },
          .when_no_charts = comparison_sentence(comparison)};
}

}  // namespace syncscope
