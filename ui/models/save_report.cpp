#include "ui/models/save_report.h"

#include "core/report/check_report.h"
#include "core/report/edit_charts.h"

namespace syncscope {

void add_save_verdict(Report& report, const JudgedSave& judged, bool keeps_headline) {
  const AnalysedRun& analysed = *report.analysed;
  const EditVerdict& verdict = judged.verdict;
  report.title = join({judged.save->name, report.title}, " · ");
  if (!analysed.is_live && verdict.sentence.empty()) return;
  report.summary = keeps_headline && !analysed.is_live ? report.headline : "";
  report.headline = analysed.is_live ? "Measuring this save…" : verdict.sentence;
  // The verdict says these itself.
  if (verdict.outputs == OutputVerdict::differ && !analysed.is_live) report.alert.clear();
  if (verdict.outputs != OutputVerdict::unchecked) return;
  for (const std::string& caution : unchecked_cautions(analysed.run, analysed.ranking))
    std::erase(report.cautions, caution);
}

void add_save_charts(Report& report, const JudgedSave& judged) {
  if (judged.verdict.changes.empty()) return;
  report.charts = [&judged, &run = report.analysed->run](const ChartChoice&,
                                                         const std::vector<Overlay>&) {
    return edit_charts(judged.before->run, run, judged.verdict, judged.before_name,
                       judged.save->name);
  };
  report.leaders = {};
}

Report failed_save_report(const Save& save) {
  return {.title = join({save.name, save.time.toString().toStdString(), save.label}, " · "),
          .headline = save.verdict,
          .when_no_findings = "There are none, since this save did not run."};
}

SourceNotes failed_save_notes(const Save& save) {
  SourceNotes notes = compiler_notes(save.error);
  // Its first line is the headline, or only says that the file does not compile.
  const std::size_t end = notes.rest.find('\n');
  notes.rest = end == std::string::npos ? "" : notes.rest.substr(end + 1);
  return notes;
}

}  // namespace syncscope
