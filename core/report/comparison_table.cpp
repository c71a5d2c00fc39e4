#include "core/report/comparison_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/model/format.h"

namespace syncscope {
namespace {

std::string absence_sentence(Absence absence, const std::string& name, std::string_view places) {
  switch (absence) {
    case Absence::from_baseline:
      return fmt::format("The baseline failed or was stopped before it timed {}: {}.", name,
                         places);
    case Absence::unclear_name:
      return fmt::format(
          "{} cannot be paired, since one file has only shortened names, and several kernels share "
          "this one. Record that file again, or pair the kernels by their full names.",
          name);
    case Absence::not_launched:
      return fmt::format("Only the baseline launches {}: {}.", name, places);
    default:
      return fmt::format("Only the baseline has {}: {}.", name, places);
  }
}

}  // namespace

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
  if (comparison.count_missing() > 0)
    parts.push_back(fmt::format("{} missing", comparison.count_missing()));
  return fmt::format("Against the baseline: {}, at a threshold of {}.", format_list(parts),
                     format_quantity(Quantity::share, comparison.threshold));
}

std::vector<std::string> comparison_alerts(const Comparison& comparison) {
  std::vector<std::string> alerts;
  for (const std::string& failure : comparison.failures)
    alerts.push_back(capitalised(failure) + ".");
  std::ranges::copy(comparison.warnings, std::back_inserter(alerts));
  // By workload, so that a long run of sizes cannot crowd another's name out.
  std::map<std::pair<Absence, std::string>, std::vector<std::string>> places;
  for (const MissingPoint& point : comparison.missing) {
    std::vector<std::string>& its = places[{point.absence, join({point.title, point.run}, " on ")}];
    const std::string place = format_coordinates(point.at);
    if (its.empty() || !its.back().starts_with(place + " by ")) {
      its.push_back(fmt::format("{} by {}", place, point.timer));
    } else {
      its.back() += "/" + point.timer;
    }
  }
  for (const auto& [key, its] : places)
    alerts.push_back(absence_sentence(key.first, key.second, trimmed(format_list(its))));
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
        {join({join({change.title, format_parameters(change.at)}, " "), change.run}, " · "),
         change.has_size() ? quantity_cell(Quantity::count, change.size()) : Cell(),
         change.timer,
         change.baseline ? duration_cell(*change.baseline, 4) : Cell(),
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
  if (comparison.added > 0)
    table.notes.push_back(format_plural(comparison.added, "point") +
                          " had a time only in the candidate.");
  return table;
}

std::string verdict_sentence(const Comparison& comparison) {
  const std::vector<std::string> objections = comparison.objections();
  return objections.empty()
             ? "The candidate passes."
             : fmt::format("The candidate does not pass: {}.", join(objections, "; "));
}

}  // namespace syncscope
