#include "core/report/key_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/sweep_shape.h"
#include "core/model/format.h"
#include "core/report/audit_tables.h"
#include "core/report/headline.h"
#include "core/report/ranking_sentence.h"
#include "core/report/ranking_tables.h"
#include "core/report/source_marks.h"
#include "core/report/transfer_report.h"

namespace syncscope {
namespace {

void add_naive_figure(std::vector<KeyFigure>& figures, const CurveSet& set, const Reading& truth) {
  const Reading* const naive = set.apparent() ? set.apparent()->at(truth.x) : nullptr;
  if (!naive || naive->time <= Duration::zero()) return;
  const double factor = truth.time / naive->time;
  figures.push_back(
      {"Naive timer", format_duration(naive->time),
       factor >= 1 ? format_ratio(factor) + " too short" : format_ratio(1 / factor) + " too long",
       factor > 2 ? Tone::doubtful : Tone::plain});
}

std::vector<KeyFigure> kernel_key_figures(const Run& run, const CurveSet& set,
                                          const Reading& truth) {
  const Point& point = *truth.point;
  std::vector<KeyFigure> figures{
      {"True time", format_duration(truth.time, 4),
       point.launch != Launch::given ? caveat_of(point.launch) : "by " + point.timer,
       point.launch == Launch::doubtful ? Tone::doubtful : Tone::plain}};
  add_naive_figure(figures, set, truth);
  if (point.launch == Launch::doubtful) return figures;
  if (const Rate rate = rate_at(point, truth.time, set.workload, run.start.device); rate.value) {
    figures.push_back({rate.quantity == Quantity::bandwidth ? "Bandwidth" : "Arithmetic",
                       format_quantity(rate.quantity, *rate.value),
                       rate.peak ? format_share(*rate.value / *rate.peak) + " of peak" : ""});
  }
  if (const SweepShape shape = shape_of(set, *set.truest(), run.start.device);
      shape.knee && shape.overhead)
    figures.push_back({"Fixed cost", format_duration(*shape.overhead),
                       "up to " + format_size(set.workload, *shape.knee)});
  return figures;
}

}  // namespace

std::vector<KeyFigure> key_figures(const Run& run, const std::vector<CurveSet>& sets) {
  if (run.is_profile()) return {};
  if (std::vector<KeyFigure> figures = transfer_key_figures(run, sets); !figures.empty())
    return figures;
  const Point* const featured = featured_point(run, sets);
  for (const CurveSet& set : sets) {
    if (!set.truest()) continue;
    const std::vector<Reading>& readings = set.truest()->readings;
    if (const auto found = std::ranges::find(readings, featured, &Reading::point);
        found != readings.end())
      return kernel_key_figures(run, set, *found);
  }
  return {};
}

std::vector<KeyFigure> audit_key_figures(const AuditReport& report) {
  std::vector<KeyFigure> figures;
  TimerCounts counts = count_timers(report);
  const auto add_count = [&](const std::string& label, std::size_t count, Tone tone) {
    figures.push_back(
        {label, format_number(static_cast<double>(count)), count == 1 ? "timer" : "timers", tone});
  };
  add_count("Judged", counts.judged, counts.judged == 0 ? Tone::doubtful : Tone::plain);
  for (const Soundness verdict :
       {Soundness::wrong, Soundness::doubtful, Soundness::ignored, Soundness::sound}) {
    if (counts.of[verdict] > 0)
      add_count(capitalised(name_of(verdict)), counts.of[verdict], tone_of(verdict));
  }
  if (report.work > Duration{})
    figures.push_back(
        {"In no timer", format_share(report.untimed / report.work), "of the GPU's work"});
  KernelTally all;
  for (const KernelTally& kernel : report.kernels) {
    all.count += kernel.count;
    all.total += kernel.total;
  }
  if (all.count > 0)
    figures.push_back({"Kernels", format_duration(all.total),
                       fmt::format("in {} launch{}", format_number(static_cast<double>(all.count)),
                                   all.count == 1 ? "" : "es")});
  return figures;
}

Table leaders_table(const Run& run, const Ranking& ranking) {
  constexpr std::size_t kLeaders = 3;
  if (ranking.empty() || ranking.featured().count_timed() < 2) return {};
  const Contest& contest = ranking.featured();
  const Table whole = ranking_table(run, ranking, contest);
  const std::map<std::string, const char*> forms{
      {"of peak", "{} of peak"}, {"speed-up", "{} as fast"}, {"naive", "naive timer {}"}};
  Table leaders{.title = describe_problem(run, ranking, contest)};
  for (std::size_t place = 0; place < contest.count_timed(); ++place) {
    const bool is_baseline = contest.standings[place].entrant == ranking.baseline;
    if (place >= kLeaders && !is_baseline) continue;
    std::vector<Cell>& row = leaders.rows.emplace_back();
    for (std::size_t column = 0; const std::string& heading : whole.header) {
      const std::string& text = whole.rows.at(place).at(column++).text;
      // Between unlike kinds of work, a speed-up in the lead would read as a verdict.
      if (heading.ends_with("interval") ||
          (heading == "speed-up" && contest.objection == Objection::unlike_work))
        continue;
      if (heading == "speed-up" && is_baseline) {
        row.emplace_back("baseline");
      } else {
        row.emplace_back(text.empty() || !forms.contains(heading)
                             ? text
                             : fmt::format(fmt::runtime(forms.at(heading)), text));
      }
    }
  }
  if (leaders.rows.size() < contest.standings.size())
    leaders.notes.push_back(fmt::format("All {}", contest.standings.size()));
  return leaders;
}

}  // namespace syncscope
