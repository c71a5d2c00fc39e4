#include "core/report/comparison_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"

namespace syncscope {

std::string comparison_sentence(const Comparison& comparison) {
  if (comparison.changes.empty()) {
    return "No point is in both runs: they need the same workload, size, cache mode and timer, "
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
  return fmt::format("Against the baseline: {}, at a threshold of {}.", format_list(parts),
                     format_quantity(Quantity::share, comparison.threshold));
}

Table comparison_table(const Comparison& comparison) {
  Table table{.title = comparison_sentence(comparison),
              .header = {"workload", "size", "timer", "baseline", "candidate", "ratio",
                         "95% interval", "verdict"},
              .notes = comparison.warnings};
  std::vector<std::string> reasons;
  for (const Change& change : comparison.changes) {
    std::string verdict = name_of(change.trend);
    if (!change.note.empty()) {
      if (std::ranges::count(reasons, change.note) == 0) reasons.push_back(change.note);
      verdict +=
          fmt::format(" ({})", std::ranges::find(reasons, change.note) - reasons.begin() + 1);
    }
    table.rows.push_back(
        {join({change.workload, format_parameters(change.at)}, " "),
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
  if (comparison.unmatched > 0) {
    table.notes.push_back(format_plural(comparison.unmatched, "point") +
                          " had a time in only one of the two.");
  }
  return table;
}

}  // namespace syncscope
