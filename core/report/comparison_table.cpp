#include "core/report/comparison_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/model/format.h"

namespace syncscope {

std::string comparison_sentence(const Comparison& comparison) {
  if (comparison.changes.empty()) {
    return "No point is in both runs: they need the same workload, axes, cache mode and timer, "
           "other than naive.";
  }
  std::vector<std::string> parts;
  for (const Trend trend :
       {Trend::failed, Trend::slower, Trend::faster, Trend::ambiguous, Trend::same}) {
    const auto count = std::ranges::count(comparison.changes, trend, &Change::trend);
    if (count > 0)
      parts.push_back(
          fmt::format("{} {}", count, trend == Trend::same ? "the same" : name_of(trend)));
  }
  if (!comparison.missing.empty())
    parts.push_back(fmt::format("{} missing", comparison.missing.size()));
  return fmt::format("Against the baseline: {}, at a threshold of {}.", format_list(parts),
                     format_quantity(Quantity::share, comparison.threshold));
}

std::vector<std::string> comparison_alerts(const Comparison& comparison) {
  std::vector<std::string> alerts;
  for (const std::string& failure : comparison.failures)
    alerts.push_back(capitalised(failure) + ".");
  std::ranges::copy(comparison.warnings, std::back_inserter(alerts));
  // By workload, so that a long run of sizes cannot crowd another's name out.
  std::map<std::string, std::vector<std::string>> places;
  for (const MissingPoint& point : comparison.missing) {
    std::vector<std::string>& its = places[join({point.workload, point.run}, " on ")];
    const std::string place = format_coordinates(point.at);
    if (its.empty() || !its.back().starts_with(place + " by ")) {
      its.push_back(fmt::format("{} by {}", place, point.timer));
    } else {
      its.back() += "/" + point.timer;
    }
  }
  for (const auto& [workload, its] : places)
    alerts.push_back(
        fmt::format("Only the baseline has {}: {}.", workload, trimmed(format_list(its))));
  return alerts;
}

Table comparison_table(const Comparison& comparison) {
  Table table{.title = comparison_sentence(comparison),
              .header = {"workload", "size", "timer", "baseline", "candidate", "ratio",
                         "95% interval", "verdict"},
              .notes = comparison_alerts(comparison)};
  std::vector<std::string> reasons;
  for (const Change& change : comparison.changes) {
    std::string verdict = name_of(change.trend);
    if (!change.note.empty()) {
      if (std::ranges::count(reasons, change.note) == 0) reasons.push_back(change.note);
      verdict +=
          fmt::format(" ({})", std::ranges::find(reasons, change.note) - reasons.begin() + 1);
    }
    table.rows.push_back(
        {join({join({change.workload, format_parameters(change.at)}, " "), change.run}, " · "),
         change.has_size() ? quantity_cell(Quantity::count, change.size()) : Cell(),
         change.timer,
         duration_cell(change.baseline, 4),
         change.candidate ? duration_cell(*change.candidate, 4) : Cell(),
         {change.ratio ? fmt::format("{:.3f}×", *change.ratio) : "", change.ratio},
         {change.ratio_low && change.ratio_high
              ? fmt::format("{:.3f}–{:.3f}", *change.ratio_low, *change.ratio_high)
              : "",
          change.ratio_low},
         verdict});
  }
  for (std::size_t i = 0; i < reasons.size(); ++i)
    table.notes.push_back(fmt::format("({}) {}.", i + 1, capitalised(reasons[i])));
  if (const std::size_t added = comparison.unmatched - comparison.missing.size(); added > 0)
    table.notes.push_back(format_plural(added, "point") + " had a time only in the candidate.");
  return table;
}

std::string verdict_sentence(const Comparison& comparison, bool strict) {
  const std::vector<std::string> objections = comparison.objections(strict);
  if (!objections.empty())
    return fmt::format("The candidate does not pass: {}.", join(objections, "; "));
  return comparison.changes.empty() ? "" : "The candidate passes.";
}

}  // namespace syncscope
