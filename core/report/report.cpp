#include "core/report/report.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/report/explanation_report.h"
#include "core/report/jobs/jobs.h"

namespace syncscope {
namespace {

std::vector<Finding> findings_in_reading_order(const Run& run) {
  using Key = std::tuple<bool, bool, bool, std::size_t, std::size_t>;
  std::map<std::pair<std::string, std::string>, std::size_t> first_of_kind;
  std::map<Key, const Finding*> ordered;
  for (const Finding& finding : run.findings) {
    const std::size_t index = ordered.size();
    const std::size_t first =
        finding.occurrence && !finding.is_ranked()
            ? first_of_kind.try_emplace({finding.id, finding.variant}, index).first->second
            : index;
    const bool is_note = finding.severity != Severity::warning;
    ordered[{!finding.comes_first, is_note, is_note && !is_explaining(run, finding), first,
             index}] = &finding;
  }
  std::vector<Finding> findings;
  findings.reserve(ordered.size());
  for (const auto& [key, finding] : ordered) findings.push_back(*finding);
  return findings;
}

std::string alert_of(const std::vector<Finding>& findings) {
  std::vector<std::string> sentences;
  for (const Finding& finding : findings) {
    if (finding.comes_first && std::ranges::count(sentences, finding.title + ".") == 0)
      sentences.push_back(finding.title + ".");
  }
  return join(sentences, " ");
}

const char* why_no_findings(const Run& run, bool is_live) {
  if (is_live) return "The findings appear when the run ends.";
  return run.finish.outcome == Outcome::completed && !run.has_failure()
             ? "Nothing stands out."
             : "There are none, but not everything was measured.";
}

}  // namespace

const Section* Report::section(std::string_view id) const {
  const auto found = std::ranges::find(sections, id, &Section::id);
  return found != sections.end() ? &*found : nullptr;
}

Table Report::table(std::string_view id) const {
  const Section* const wanted = section(id);
  std::vector<Table> tables = wanted ? wanted->tables(Detail::full) : std::vector<Table>();
  return tables.empty() ? Table() : std::move(tables.front());
}

Report report_of(const Run& run, const ReportOptions& options) {
  const JobReport& job = job_report(run);
  // A program's launches are of unrelated kernels, and make no curves.
  const auto analysed = std::make_shared<const AnalysedRun>(
      AnalysedRun{run, rank(run, options.against),
                  run.job().runs_program ? std::vector<CurveSet>() : curve_sets(run, options.x),
                  options.is_live});
  Report report{.title = describe_run(run),
                .cautions = options.is_live ? std::vector{describe_shortfalls(run.findings)}
                            : options.describes_columns ? cautions_of(run)
                                                        : std::vector{early_end_sentence(run)},
                .findings = findings_in_reading_order(run),
                .when_no_findings = why_no_findings(run, options.is_live),
                .analysed = analysed};
  std::erase(report.cautions, "");
  report.alert = alert_of(report.findings);
  for (const SectionKind& kind : job.sections) {
    report.sections.push_back({kind.id, kind.title, [analysed, &kind](Detail detail) {
                                 return kind.tables(*analysed, detail);
                               }});
  }
  report.charts = [analysed, &job](const ChartChoice& choice,
                                   const std::vector<Overlay>& overlays) {
    return job.charts(*analysed, choice, overlays);
  };
  job.write_head(*analysed, report);
  return report;
}

}  // namespace syncscope
