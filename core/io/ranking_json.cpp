#include "core/analysis/ranking.h"
#include "core/analysis/sweep_shape.h"
#include "core/io/codec.h"
#include "core/report/headline.h"

namespace syncscope {
namespace {

Json standing_to_json(const Run& run, const Ranking& ranking, const Standing& standing) {
  Coordinates at = standing.entrant.at;
  Json json{{"workload", standing.entrant.workload},
            {"parameters", encode(StoredParameters{at})},
            {"status", name_of(standing.point->status)}};
  if (!standing.summary) return json;
  json["timer"] = standing.point->timer;
  json["median_us"] = standing.time().count();
  json["in_turns"] = standing.turns != nullptr;
  json["leads"] = standing.leads;
  const Rate rate = rate_at(*standing.point, standing.time(), ranking.workload_of(standing.entrant),
                            run.start.device);
  if (rate.value)
    json[rate.quantity == Quantity::bandwidth ? "gb_per_s" : "gflop_per_s"] = *rate.value / 1e9;
  if (rate.value && rate.peak) json["share_of_peak"] = *rate.value / *rate.peak;
  if (!standing.speedup) return json;
  json["speedup"] = standing.speedup->value;
  if (standing.speedup->low) json["speedup_low"] = *standing.speedup->low;
  if (standing.speedup->high) json["speedup_high"] = *standing.speedup->high;
  return json;
}

}  // namespace

Json ranking_to_json(const Run& run) {
  const Ranking ranking = rank(run);
  if (ranking.empty()) return {};
  Json json{{"headline", headline(run, curve_sets(run), ranking)},
            {"against", ranking.label(ranking.baseline)},
            {"featured", ranking.main}};
  for (const Contest& contest : ranking.contests) {
    Json& one = json["contests"].emplace_back();
    one["at"] = encode(contest.problem);
    one["winner"] = contest.winner() ? Json(ranking.label(contest.winner()->entrant)) : Json();
    for (const Standing& standing : contest.standings)
      one["standings"].push_back(standing_to_json(run, ranking, standing));
  }
  return json;
}

}  // namespace syncscope
