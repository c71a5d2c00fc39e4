#include "core/report/comparison_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/analysis/profile_comparison.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

std::string absence_sentence(Absence absence, const std::string& name, std::string_view cases) {
  switch (absence) {
    case Absence::from_baseline:
      return fmt::format("The baseline failed or was stopped before it timed {}: {}.", name, cases);
    case Absence::unclear_name:
      return fmt::format(
          "{} cannot be paired, since one file has only shortened names, and several kernels share "
          "this one. Record that file again, or pair the kernels by their full names.",
          name);
    case Absence::not_launched:
      return fmt::format("Only the baseline launches {}: {}.", name, cases);
    default:
      return fmt::format("Only the baseline has {}: {}.", name, cases);
  }
}

}  // namespace

Tone tone_of(Trend trend) {
  constexpr std::array kTones{Tone::plain, Tone::good, Tone::bad, Tone::doubtful, Tone::bad};
  return kTones.at(static_cast<std::size_t>(trend));
}

std::string comparison_sentence(const Comparison& comparison) {
  if (comparison.changes.empty()) {
    return "No point is in both runs: they need the same workload, axes, cache mode and timer, "
           "other than naive.";
  }
  std::vector<std::string> parts;
  for (const Trend trend :
       {Trend::failed, Trend::slower, Trend::faster, Trend::ambiguous, Trend::same}) {
    const auto count = comparison.count_of(trend);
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
  std::map<std::pair<Absence, std::string>, std::vector<const MissingPoint*>> missing;
  for (const MissingPoint& point : comparison.missing) {
    const auto says_it = [&](const Change& change) {
      return change.is_detail && change.workload == point.workload;
    };
    if (std::ranges::none_of(comparison.changes, says_it))
      missing[{point.absence, join({point.title, point.run}, " on ")}].push_back(&point);
  }
  for (const auto& [key, points] : missing) {
    std::vector<std::string> cases;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i > 0 && points[i]->at == points[i - 1]->at) {
        cases.back() += "/" + points[i]->timer;
      } else {
        cases.push_back(
            fmt::format("{} by {}", format_coordinates(points[i]->at), points[i]->timer));
      }
    }
    alerts.push_back(absence_sentence(key.first, key.second, trimmed(format_list(cases))));
  }
  return alerts;
}

Table changes_table(const Comparison& comparison) {
  Table table{.title = "Changes",
              .header = {"workload", "size", "timer", "baseline", "candidate", "ratio",
                         "95% interval", "verdict"}};
  std::vector<std::string> reasons;
  for (const Change& change : comparison.changes) {
    if (change.is_detail) continue;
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
         verdict_cell(verdict, tone_of(change.trend))});
  }
  for (std::size_t i = 0; i < reasons.size(); ++i)
    table.notes.push_back(fmt::format("({}) {}.", i + 1, capitalised(reasons[i])));
  if (std::ranges::count(comparison.changes, kStepTimer, &Change::timer) > 0)
    drop_empty_columns(table);
  if (comparison.added > 0)
    table.notes.push_back(format_plural(comparison.added, "point") +
                          " had a time only in the candidate.");
  return table;
}

Table details_table(const Comparison& comparison) {
  Table table{.title = "What changed",
              .header = {"kernel or idle time", "at", "baseline", "candidate", "change", "note"}};
  for (const Change& change : comparison.changes) {
    if (!change.is_detail) continue;
    const Duration before = change.baseline.value_or(Duration{});
    const Duration after = change.candidate.value_or(Duration{});
    Cell difference(
        (after < before ? "−" : "+") + format_duration(std::chrono::abs(after - before)),
        (after - before).count());
    difference.tone = tone_of(change.trend);
    table.rows.push_back({change.title, join({format_coordinates(change.at), change.run}, " · "),
                          before > Duration{} ? duration_cell(before) : Cell(),
                          after > Duration{} ? duration_cell(after) : Cell(), difference,
                          change.note});
  }
  drop_empty_columns(table);
  return table;
}

std::string verdict_sentence(const Comparison& comparison) {
  const std::vector<std::string> objections = comparison.objections();
  return objections.empty()
             ? "The candidate passes."
             : fmt::format("The candidate does not pass: {}.", join(objections, "; "));
}

}  // namespace syncscope
