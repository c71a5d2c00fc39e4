// A user's program, with each of its timers checked against what the GPU did.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "core/report/audit_tables.h"
#include "core/report/jobs/jobs.h"
#include "core/report/sweep_chart.h"

namespace syncscope {
namespace {

/// How many timers have each verdict. In a sweep a timer counts once, by its worst.
struct TimerCounts {
  std::map<Soundness, std::size_t> of;
  std::size_t judged = 0;
};

TimerCounts count_timers(const AuditReport& report) {
  TimerCounts counts;
  std::map<std::pair<std::string, TimerSource>, Soundness> worst;
  for (const AuditedTimer& timer : report.timers) {
    if (timer.at.empty()) {
      ++counts.of[timer.verdict];
    } else {
      Soundness& verdict = worst[{timer.title(), timer.means}];
      verdict = std::max(verdict, timer.verdict);
    }
  }
  for (const auto& [timer, verdict] : worst) ++counts.of[verdict];
  for (const auto& [verdict, count] : counts.of) counts.judged += count;
  return counts;
}

std::size_t count_unmatched(const AuditReport& report) {
  return static_cast<std::size_t>(
      std::ranges::count(report.printed, false, &PrintedTime::is_matched));
}

/// The one that the headline is about; null with none.
const Finding* featured_fault(const Run& run) {
  auto fault = std::ranges::find(run.findings, "timer-stopped-early", &Finding::id);
  if (fault == run.findings.end()) fault = std::ranges::find_if(run.findings, &Finding::is_problem);
  return fault != run.findings.end() ? &*fault : nullptr;
}

std::string audit_headline(const Run& run) {
  if (!run.audit) return "The program could not be audited.";
  const Finding* const fault = featured_fault(run);
  if (!run.early_end().empty())
    return fmt::format("The audit is incomplete ({}).{}", run.early_end(),
                       fault ? " " + fault->observation : "");
  if (fault && fault->fact("printed") && fault->fact("truth"))
    return fmt::format("{} prints \"{}\"; the work takes {}. {}.", fault->fact("location")->text,
                       fault->fact("printed")->text, fault->fact("truth")->text, fault->title);
  if (fault) return fault->observation;
  TimerCounts counts = count_timers(*run.audit);
  const std::size_t doubtful = counts.of[Soundness::doubtful];
  const std::size_t ignored = counts.of[Soundness::ignored];
  if (counts.judged == 0) return "No timer was checked, because none was seen around GPU work.";
  const std::size_t unmatched = count_unmatched(*run.audit);
  return fmt::format(
      "{}No timing bug was found: {}{}{}.",
      unmatched > 0
          ? fmt::format("{} could not be matched to a timer, and so {} not checked. ",
                        format_plural(unmatched, "printed time"), unmatched == 1 ? "was" : "were")
          : "",
      format_plural(counts.of[Soundness::sound], "sound timer"),
      doubtful > 0 ? fmt::format(", and {} doubtful", doubtful) : "",
      ignored > 0 ? fmt::format(", and {} ignored", ignored) : "");
}

/// Its timers and kernels as rows for CSV.
std::vector<Point> audit_points(const AuditReport& report) {
  const auto placed = [](const Coordinates& at) { return at.empty() ? at_size(0) : at; };
  std::vector<Point> points;
  for (const AuditedTimer& timer : report.timers) {
    for (const auto& [name, time] : {std::pair{"as-read", timer.read}, {"true", timer.truth}}) {
      if (!time) continue;
      points.push_back({{timer.title(), placed(timer.at)},
                        name,
                        Status::ok,
                        join({name_of(timer.verdict), timer.note}, ": ")});
      points.back().summary = Summary{timer.count, *time};
    }
  }
  std::map<std::pair<std::string, Coordinates>, int> shapes;
  for (const KernelTotals& kernel : report.kernels) ++shapes[{kernel.full_name, kernel.at}];
  for (const KernelTotals& kernel : report.kernels) {
    Coordinates at = placed(kernel.at);
    if (shapes[{kernel.full_name, kernel.at}] > 1) at.merge(kernel.shape());
    points.push_back({{kernel.full_name, at}, "cupti", Status::ok, "a kernel under audit"});
    points.back().summary =
        Summary{kernel.count, kernel.median, kernel.total / std::max<std::size_t>(kernel.count, 1)};
  }
  return points;
}

std::vector<KeyFigure> audit_key_figures(const AuditReport& report) {
  std::vector<KeyFigure> figures;
  TimerCounts counts = count_timers(report);
  const auto add_count = [&](const std::string& label, std::size_t count, Tone tone) {
    figures.push_back(
        {label, format_number(static_cast<double>(count)), count == 1 ? "timer" : "timers", tone});
  };
  add_count("Checked", counts.judged, counts.judged == 0 ? Tone::doubtful : Tone::plain);
  for (const Soundness verdict :
       {Soundness::wrong, Soundness::doubtful, Soundness::ignored, Soundness::sound}) {
    if (counts.of[verdict] > 0)
      add_count(capitalised(name_of(verdict)), counts.of[verdict], tone_of(verdict));
  }
  if (const std::size_t unmatched = count_unmatched(report); unmatched > 0)
    figures.push_back({"Not matched", format_number(static_cast<double>(unmatched)),
                       "of " + format_plural(report.printed.size(), "printed time"),
                       Tone::doubtful});
  if (report.work > Duration{})
    figures.push_back(
        {"Outside any timer", format_share(report.untimed / report.work), "of GPU time"});
  KernelTotals all;
  for (const KernelTotals& kernel : report.kernels) {
    all.count += kernel.count;
    all.total += kernel.total;
  }
  if (all.count > 0)
    figures.push_back({"Kernels", format_duration(all.total),
                       fmt::format("in {} launch{}", format_number(static_cast<double>(all.count)),
                                   all.count == 1 ? "" : "es")});
  return figures;
}

std::string audit_summary(const AuditReport& audit) {
  TimerCounts counts = count_timers(audit);
  std::vector<std::string> parts{fmt::format("{} wrong", counts.of[Soundness::wrong])};
  for (const Soundness verdict : {Soundness::doubtful, Soundness::ignored, Soundness::sound}) {
    if (counts.of[verdict] > 0)
      parts.push_back(fmt::format("{} {}", counts.of[verdict], name_of(verdict)));
  }
  return join(
      {counts.judged == 0 ? "This audit does not show that any timer is correct."
                          : fmt::format("The audit checked {}: {}.",
                                        format_plural(counts.judged, "timer"), join(parts, ", ")),
       audit.printed.empty() ? ""
                             : fmt::format("It matched {} of {} to a timer.",
                                           audit.printed.size() - count_unmatched(audit),
                                           format_plural(audit.printed.size(), "printed time")),
       audit.work > Duration{}
           ? fmt::format("{} of GPU time was outside any timer ({} of {}).",
                         format_share(audit.untimed / audit.work), format_duration(audit.untimed),
                         format_duration(audit.work))
           : "",
       "The program " + audit.ending + "."},
      " ");
}

const char* why_audit_found_nothing(const Run& run) {
  if (run.lacks_required_timers()) return "The audit fails, because no timer was checked.";
  if (!run.audit) return "No timer was checked, because the program could not be audited.";
  if (!run.early_end().empty())
    return "There are none so far, but the audit is incomplete and may have missed some timers.";
  return run.audit->timers.empty() ? "No timer was seen, so none was checked."
                                   : "No timing bug was found.";
}

void write_audit_head(const AnalysedRun& analysed, Report& report) {
  const Run& run = analysed.run;
  report.headline = analysed.is_live ? "The program is running…" : audit_headline(run);
  report.when_no_charts = analysed.is_live ? "The charts grow with each run of the program."
                                           : "No timer was seen around GPU work.";
  if (!analysed.is_live) report.when_no_findings = why_audit_found_nothing(run);
  if (!run.audit) return;
  report.summary = audit_summary(*run.audit);
  report.key_figures = audit_key_figures(*run.audit);
  report.featured_finding = featured_fault(run);
}

/// A source location may have several verdicts in one run, and a chart has room for one time.
AuditReport worst_timers(const AuditReport& report) {
  AuditReport worst;
  std::map<std::tuple<std::string, TimerSource, Coordinates>, std::size_t> indices;
  for (const AuditedTimer& timer : report.timers) {
    if (timer.at.empty()) continue;
    const auto [known, is_new] =
        indices.try_emplace({timer.title(), timer.means, timer.at}, worst.timers.size());
    if (is_new) worst.timers.push_back(timer);
    if (timer.verdict > worst.timers[known->second].verdict) worst.timers[known->second] = timer;
  }
  std::map<Location, Soundness> verdicts;
  for (AuditedTimer& timer : worst.timers) {
    timer.location.text = timer.title() + " by " + name_of(timer.means);
    timer.name.clear();
    verdicts[timer.location] = std::max(verdicts[timer.location], timer.verdict);
  }
  std::stable_partition(worst.timers.begin(), worst.timers.end(), [&](const AuditedTimer& timer) {
    return verdicts[timer.location] == Soundness::wrong;
  });
  for (AuditedTimer& timer : worst.timers)
    timer.location.text += " · " + name_of(verdicts[timer.location]);
  return worst;
}

/// For an audit that sweeps its program: a chart of each timer against the true time, the wrong
/// ones first. None for a single run.
ChartSet audit_job_charts(const AnalysedRun& analysed, const ChartChoice& /*choice*/,
                          const std::vector<Overlay>& /*overlays*/) {
  const Run& run = analysed.run;
  if (!run.audit) return {};
  Run sweep{.points = audit_points(worst_timers(*run.audit))};
  sweep.start.plan = run.start.plan;
  for (const Point& point : sweep.points) {
    if (std::ranges::count(sweep.start.workloads, point.workload, &WorkloadInfo::name) == 0)
      sweep.start.workloads.push_back(
          {.name = point.workload, .title = point.workload, .size_unit = "n"});
  }
  std::vector<Chart> charts;
  for (CurveSet& set : curve_sets(sweep)) {
    for (Curve& curve : set.curves) {
      curve.timer =
          curve.timer.name == "true"
              ? TimerKind{.title = "True time", .color = find_timer("calibrated").color}
              : TimerKind{
                    .title = "Your timer", .color = find_timer("naive").color, .apparent = true};
    }
    charts.push_back(sweep_chart(sweep, set, Metric::time));
  }
  return {.charts = std::move(charts)};
}

Exported exported_audit(const Run& run) {
  if (!run.audit) return {};
  TimerCounts counts = count_timers(*run.audit);
  return {.points = audit_points(*run.audit),
          .exit_status = run.audit->exit_status,
          .counts = {{"timers_judged", counts.judged},
                     {"timers_wrong", counts.of[Soundness::wrong]},
                     {"printed_matched", run.audit->printed.size() - count_unmatched(*run.audit)},
                     {"printed_unmatched", count_unmatched(*run.audit)}}};
}

constexpr std::array kAuditSections{
    SectionKind{kTimersSection, "Timers", audited_timer_tables},
    SectionKind{kPrintedSection, "Printed", printed_time_tables},
    SectionKind{kContentsSection, "Contents", timer_contents_tables}, kProgramKernelTables,
    kDeviceTables};

}  // namespace

constinit const JobReport kAuditReport{write_audit_head, kAuditSections, audit_job_charts,
                                       exported_audit};

}  // namespace syncscope
