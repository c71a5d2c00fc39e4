#include "core/io/json_report.h"

#include "core/analysis/sweep_shape.h"
#include "core/io/codec.h"
#include "core/io/profile_json.h"
#include "core/report/jobs/jobs.h"

namespace syncscope {
namespace {

Json ranked_case_to_json(const Run& run, const Ranking& ranking, const RankedCase& ranked) {
  Coordinates at = ranked.candidate.at;
  Json json{{"workload", ranked.candidate.workload},
            {"parameters", encode(StoredParameters{at})},
            {"status", name_of(ranked.point->status)}};
  if (!ranked.summary) return json;
  json["timer"] = ranked.point->timer;
  json["median_us"] = ranked.time().count();
  json["in_turns"] = ranked.interleaved != nullptr;
  json["leads"] = ranked.leads;
  if (!ranked.contends()) json["cannot_win"] = name_of(ranked.disqualification);
  const Rate rate = rate_at(*ranked.point, ranked.time(), ranking.workload_of(ranked.candidate),
                            run.start.device);
  if (rate.value)
    json[rate.quantity == Quantity::bandwidth ? "gb_per_s" : "gflop_per_s"] = *rate.value / 1e9;
  if (rate.value && rate.peak) json["share_of_peak"] = *rate.value / *rate.peak;
  if (!ranked.speedup) return json;
  json["speedup"] = ranked.speedup->value;
  if (ranked.speedup->low) json["speedup_low"] = *ranked.speedup->low;
  if (ranked.speedup->high) json["speedup_high"] = *ranked.speedup->high;
  return json;
}

Json ranking_to_json(const Report& report) {
  const Run& run = report.analysed->run;
  const Ranking& ranking = report.analysed->ranking;
  Json json{{"headline", report.headline},
            {"against", ranking.label(ranking.baseline)},
            {"featured", ranking.main}};
  for (const ComparisonGroup& group : ranking.groups) {
    Json& one = json["contests"].emplace_back();
    one["at"] = encode(group.problem);
    one["winner"] = group.winner() ? Json(ranking.label(group.winner()->candidate)) : Json();
    for (const RankedCase& ranked : group.ranked_cases)
      one["standings"].push_back(ranked_case_to_json(run, ranking, ranked));
    for (const RankedCase& ranked : group.second_order)
      one["second_standings"].push_back(ranked_case_to_json(run, ranking, ranked));
  }
  return json;
}

void add_exported(Json& json, const Exported& exported) {
  if (exported.exit_status) json["exit_status"] = *exported.exit_status;
  for (const auto& [key, count] : exported.counts)
    json[key] = json.value(key, std::size_t{0}) + count;
  if (exported.profiled) add_profile_to_json(json, *exported.profiled);
}

std::string as_printed(const Json& json) { return format_json(json, Layout::indented) + "\n"; }

}  // namespace

Json findings_to_json(const std::vector<Finding>& findings) { return encode(findings); }

std::string format_json_report(const Recording& recording) {
  Json json{{"findings", Json::array()}};
  for (const Run& run : recording.runs) {
    for (const Finding& finding : run.findings) {
      json["findings"].push_back(encode(finding));
      if (finding.verdict) json["verdicts"][finding.id] = name_of(*finding.verdict);
    }
    add_exported(json, job_report(run).exported(run));
  }
  json["runs"] = Json::array();
  for (Run run : recording.runs) {
    run.timelines.clear();
    json["runs"].push_back(encode(run));
  }
  for (auto from = recording.runs.begin(); Json & run : json["runs"]) {
    if (const Report report = report_of(*from++); !report.analysed->ranking.empty())
      run["ranking"] = ranking_to_json(report);
    for (const char* bulky : {"figures", "timelines", "excerpts"}) run.erase(bulky);
    for (Json& point : run["points"]) point.erase("samples_us");
    for (Json& soak : run["soaks"]) soak.erase("readings");
  }
  return as_printed(json);
}

std::string format_json_report(const Comparison& comparison) {
  Json json{{"passed", !comparison.has_regression()}, {"objections", comparison.objections()}};
  json.update(encode(comparison));
  return as_printed(json);
}

std::string format_json_report(const Survey& survey) { return as_printed(encode(survey)); }

std::string format_json_report(const KernelListing& listing) { return as_printed(encode(listing)); }

}  // namespace syncscope
