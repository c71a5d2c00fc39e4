#pragma once

#include "core/analysis/ranking.h"
#include "core/model/space.h"
#include "core/report/table.h"

namespace syncscope {

struct RankingRow {
  Cell label;
  Cell time;
  Cell rate;
  Cell of_peak;
  Cell speedup;
  Cell interval;
  Cell second;  ///< Its time in the group's second order.
  Cell naive;
  Cell verdict;
};
/// "in a loop", or "on the GPU".
std::string second_heading(const ComparisonGroup& group);
/// One for each candidate of a comparison group, the fastest first.
std::vector<RankingRow> ranking_rows(const Run& run, const Ranking& ranking,
                                     const ComparisonGroup& group);
/// Those rows, with notes on how they were measured.
Table ranking_table(const Run& run, const Ranking& ranking, const ComparisonGroup& group);

/// Keeps the fastest of the featured group's table, its baseline and the first that have no time.
void shorten_ranking(Table& table, const Ranking& ranking);

/// The featured group's table, and one with a row for each group if there are several. With more
/// than `most_rows`, evenly spaced ones stand for the rest. None for an empty ranking.
std::vector<Table> ranking_tables(const Run& run, const Ranking& ranking,
                                  std::size_t most_rows = kMostCases);

}  // namespace syncscope
