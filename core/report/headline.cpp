#include "core/report/headline.h"

#include <fmt/format.h>

#include "core/analysis/naive_gap.h"
#include "core/model/format.h"
#include "core/report/profile_report.h"
#include "core/report/ranking_sentence.h"

namespace syncscope {

std::string headline(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking) {
  if (run.is_profile()) return profile_sentence(run);
  if (!ranking.empty() && ranking.featured().count_timed() > 1)
    return ranking_sentence(run, ranking);
  const bool several = sets.size() > 1;
  if (const auto gap = widest_gap(sets)) return gap_sentence(run, *gap, several);
  for (const CurveSet& set : sets) {
    if (const Curve* const truth = set.truest()) {
      const Reading& last = truth->readings.back();
      return fmt::format("{} it takes {}.", place_of(run, set, last, several),
                         format_duration(last.time));
    }
  }
  for (const CurveSet& set : sets) {
    if (const Curve* const naive = set.apparent()) {
      const Reading& last = naive->readings.back();
      return fmt::format("{} the host timer reads {}. Add the events timer to see the real time.",
                         place_of(run, set, last, several), format_duration(last.time));
    }
  }
  return {};
}

}  // namespace syncscope
