// A user's program by its steps: where its time goes, and what it could gain.
// Of a sweep, the sentences and the key figures are about its last run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <span>

#include "core/model/kernel_names.h"
#include "core/model/words.h"
#include "core/report/jobs/jobs.h"
#include "core/report/profile_tables.h"
#include "core/report/sweep_chart.h"

namespace syncscope {
namespace {

struct SplitPart {
  const char* name;
  Duration RunSplit::*time;
  Color color;
};

constexpr std::array kSplitParts{SplitPart{"Start-up", &RunSplit::start_up, Color::grey},
                                 SplitPart{"GPU busy", &RunSplit::busy, Color::blue},
                                 SplitPart{"Copying", &RunSplit::copying, Color::green},
                                 SplitPart{"GPU idle", &RunSplit::idle, Color::orange}};

const char* title_of(const RunSplit& split) {
  return split.is_partial ? "The recorded part" : "The run";
}

double share_in(const RunSplit& split, Duration time) {
  return time / std::max(split.whole(), Duration{1e-3});
}

Chart split_chart(const AuditReport& report) {
  Chart chart{.id = "split", .title = "Where the run's time went", .x = {"Time", Quantity::time}};
  for (const RunSplit& split : report.splits) {
    double from = 0;
    for (const SplitPart& part : kSplitParts) {
      const double to = from + (split.*part.time).count();
      chart.bars.push_back({split.at.empty() ? title_of(split) : format_coordinates(split.at),
                            part.name, part.color, from, to});
      from = to;
    }
  }
  return chart;
}

/// Names kernels for the rows of a chart, where two with one label would share a row.
class KernelLabels {
 public:
  explicit KernelLabels(const std::vector<KernelTotals>& all) : all_(all) {}
  std::string next(const KernelTotals& kernel);

 private:
  const std::vector<KernelTotals>& all_;
  std::map<std::string, int> uses_;
};

std::string KernelLabels::next(const KernelTotals& kernel) {
  const bool has_several = std::ranges::any_of(all_, [&](const KernelTotals& other) {
    return other.full_name == kernel.full_name && other.shape() != kernel.shape();
  });
  const std::string label =
      abridged(kernel.name) +
      (has_several ? fmt::format(", {} of {}", kernel.grid, kernel.block) : "");
  const int use = ++uses_[label];
  return use > 1 ? fmt::format("{} ({})", label, use) : label;
}

Chart totals_chart(const std::vector<KernelTotals>& kernels) {
  constexpr std::size_t kMostKernelBars = 8;
  Chart chart{.id = "kernels",
              .title = kernels.size() > kMostKernelBars
                           ? fmt::format("The {} longest of {} kernels and shapes", kMostKernelBars,
                                         kernels.size())
                           : "Kernels",
              .x = {"Time of all launches", Quantity::time}};
  KernelLabels labels(kernels);
  for (const KernelTotals& kernel :
       std::span(kernels).first(std::min(kernels.size(), kMostKernelBars))) {
    chart.bars.push_back(
        {labels.next(kernel), kSplitParts[1].name, kSplitParts[1].color, 0, kernel.total.count()});
  }
  return chart;
}

/// In each run a kernel stands for its shape that takes the most time, which is listed first.
std::vector<Chart> kernel_curves(const Run& run, const std::vector<KernelTotals>& kernels) {
  constexpr std::size_t kMostKernelCurves = 8;
  std::vector<std::string> names;
  for (const KernelTotals& kernel : kernels) {
    if (kernel.at == kernels.back().at && names.size() < kMostKernelCurves &&
        std::ranges::count(names, kernel.full_name) == 0)
      names.push_back(kernel.full_name);
  }
  const std::string title = "One launch of each kernel";
  Run sweep{.start = {.plan = run.start.plan,
                      .workloads = {{.name = title, .title = title, .size_unit = "n"}}}};
  std::map<std::pair<std::string, Coordinates>, int> shapes;
  for (const KernelTotals& kernel : kernels) {
    if (std::ranges::count(names, kernel.full_name) == 0 ||
        shapes[{kernel.full_name, kernel.at}]++ > 0)
      continue;
    // Each curve of a set is a timer's, so the kernel stands in for one.
    Point& point = sweep.points.emplace_back();
    point.workload = title;
    point.at = kernel.at;
    point.timer = kernel.full_name;
    point.summary = Summary{kernel.count, kernel.median};
  }
  std::vector<Chart> charts;
  for (const CurveSet& set : curve_sets(sweep)) {
    Chart& chart = charts.emplace_back(Chart{.id = "kernels/" + set.title(),
                                             .title = set.title(),
                                             .x = x_axis_of(set),
                                             .y = {"Time", Quantity::time, true},
                                             .names_ends = true});
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Curve* const curve = set.by_timer(names[i]);
      if (!curve) continue;
      Series& series =
          chart.series.emplace_back(Series{abridged(run.workload(names[i]).title), nth_color(i)});
      for (const CurvePoint& reading : curve->readings)
        series.vertices.push_back({reading.x, reading.time.count()});
    }
  }
  return charts;
}

std::string split_sentence(const AuditReport& report) {
  if (report.splits.empty())
    return report.kernels.empty() ? "No GPU work was seen in this program."
                                  : "Too little was recorded to say where the time went.";
  const RunSplit& split = report.splits.back();
  const auto part = [&](Duration time) {
    return fmt::format("{} ({})", format_duration(time), share_cell(share_in(split, time)).text);
  };
  return fmt::format(
      "{} took {}: start-up {}, GPU busy {}, copying {}, and GPU idle while the host worked {}.",
      join({title_of(split), format_coordinates(split.at)}, " at "), format_duration(split.whole()),
      part(split.start_up), part(split.busy), part(split.copying), part(split.idle));
}

/// For a recording that is older than steps, or one with no GPU work.
std::string profile_headline(const AuditReport& report) {
  if (report.splits.empty()) return split_sentence(report);
  const RunSplit& split = report.splits.back();
  const Duration after = std::max(split.whole() - split.start_up, Duration{1e-3});
  std::string sentence = fmt::format("After start-up, the GPU is busy for {} of the run.",
                                     format_share(split.busy / after));
  if (const auto wait = std::ranges::find(report.waits, split.at, &SyncCost::at);
      wait != report.waits.end() && split.is_worth_saying(wait->cost))
    sentence += fmt::format(" The synchronisation at {} costs at most {}.", wait->location.text,
                            format_duration(wait->cost));
  return sentence;
}

/// "A step takes 36 ms, and the GPU is idle for 23% of it." Then what would gain the most.
std::string steps_headline(const Run& run, const ProgramLoop& loop) {
  const bool is_uneven = std::chrono::abs(loop.mean - loop.median) > 0.1 * loop.median;
  std::string sentence =
      loop.is_whole_run
          ? fmt::format(
                "After start-up, the GPU is busy for {} of the run, which has no repeating step.",
                format_share(1 - loop.idle_share()))
          : fmt::format(
                "A step{} takes {}{}, and the GPU is idle for {} of it.",
                loop.process.empty() ? "" : " of " + loop.process,
                format_duration(is_uneven ? loop.mean : loop.median),
                is_uneven ? " on average" : "",
                format_quantity(Quantity::share,
                                std::max(std::round(loop.idle_share() * 1000), 0.0) / 1000, 2));
  const auto first = std::ranges::find_if(run.findings, &Finding::is_ranked);
  if (first == run.findings.end() || first->number("share") < 0.03) return sentence;
  return fmt::format(
      "{} {}{}, which costs up to {}.", sentence, first->title,
      first->occurrence && !first->fact("all") ? " at " + first->occurrence->location.text : "",
      first->fact("gain")->text);
}

std::string steps_sentence(const ProgramProfile& profile) {
  const ProgramLoop& loop = profile.loops.front();
  std::string part = profile.selection.empty() ? "" : "This covers only " + profile.selection + ".";
  if (loop.is_whole_run) return part;
  return join(
      {part,
       fmt::format(
           "Of {}{}, {} steady, with {} each. Their median is {}.",
           format_plural(loop.all_steps, "step"),
           loop.range.empty() ? "" : " that " + in_quotes(loop.range) + " marks",
           format_number(static_cast<double>(loop.count), 15) + (loop.count == 1 ? " is" : " are"),
           format_number(loop.launches) + (loop.launches == 1 ? " launch" : " launches"),
           format_duration(loop.median))},
      " ");
}

std::vector<KeyFigure> step_key_figures(const ProgramLoop& loop, const AuditReport& report) {
  const RunSplit& split = report.splits.back();
  return {
      {"A step", format_duration(loop.median),
       "the median of " + format_number(static_cast<double>(loop.count), 15)},
      {"GPU busy", format_duration(loop.mean_busy), share_cell(1 - loop.idle_share()).text},
      {"GPU idle", format_duration(loop.mean - loop.mean_busy), share_cell(loop.idle_share()).text},
      {"Launches", format_number(loop.launches), "in a step"},
      {title_of(split), format_duration(split.whole()), format_coordinates(split.at)}};
}

std::vector<KeyFigure> profile_key_figures(const Run& run, const AuditReport& report) {
  if (report.splits.empty()) return {};
  if (const ProgramProfile* const profile = last_profile(run);
      profile && !profile->loops.front().is_whole_run)
    return step_key_figures(profile->loops.front(), report);
  const RunSplit& split = report.splits.back();
  std::vector<KeyFigure> figures{
      {title_of(split), format_duration(split.whole()), format_coordinates(split.at)}};
  for (const SplitPart& part : kSplitParts)
    figures.push_back({part.name, format_duration(split.*part.time),
                       share_cell(share_in(split, split.*part.time)).text});
  figures.push_back({"Synchronisations cost", format_duration(split.all_waits), "at most"});
  return figures;
}

std::vector<Table> syncs_section(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  const AuditReport& report = *analysed.run.audit;
  Table table{.title = "Synchronisations",
              .header = {"source location", "at", "call", "count", "host waited", "costs at most",
                         "after start-up", "in a step"},
              .notes = report.notes};
  for (const SyncCost& wait : report.waits) {
    const auto split = std::ranges::find(report.splits, wait.at, &RunSplit::at);
    table.rows.push_back(
        {wait.location.text, format_coordinates(wait.at), wait.call,
         quantity_cell(Quantity::plain, wait.count), duration_cell(wait.waited),
         duration_cell(wait.cost),
         split != report.splits.end()
             ? share_cell(wait.cost / std::max(split->whole() - split->start_up, Duration{1e-3}))
             : Cell(),
         wait.step_cost > Duration{} ? duration_cell(wait.step_cost) : Cell()});
    table.locations.push_back(wait.location);
  }
  drop_empty_columns(table);
  return {first_rows(std::move(table), detail)};
}

std::vector<Table> runs_section(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit || analysed.run.audit->splits.size() < 2) return {};
  const AuditReport& report = *analysed.run.audit;
  Table table{.title = "The runs of the program", .header = {"at", "total"}};
  for (const SplitPart& part : kSplitParts) table.header.emplace_back(part.name);
  for (const RunSplit& split : report.splits) {
    table.rows.push_back({format_coordinates(split.at), duration_cell(split.whole())});
    for (const SplitPart& part : kSplitParts)
      table.rows.back().push_back(duration_cell(split.*part.time));
  }
  return {first_rows(std::move(table), detail)};
}

Cell difference_cell(const Replay& replay) {
  Cell cell = !replay.difference                               ? "skipped"
              : replay.difference == ReplayDifference::none    ? "agrees"
              : replay.difference == ReplayDifference::unknown ? "unexplained"
                                                               : name_of(*replay.difference);
  cell.detail = replay.reason;
  return cell;
}

/// Each kernel that was chosen for a replay: in the program, hot and cold.
std::vector<Table> replays_section(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  Table table{.title = "Kernels replayed alone",
              .header = {"kernel", "at", "grid", "block", "launch", "in the program", "hot cache",
                         "cold cache", "difference"}};
  const auto time_cell = [](const std::optional<Duration>& time) {
    return time ? duration_cell(*time) : Cell();
  };
  for (const KernelTotals& kernel : analysed.run.audit->kernels) {
    if (!kernel.replay) continue;
    const Replay& replay = *kernel.replay;
    table.rows.push_back(
        {abridged(kernel.name), format_coordinates(kernel.at), extents_cell(kernel.grid),
         extents_cell(kernel.block),
         replay.launch > 0 ? quantity_cell(Quantity::plain, replay.launch) : Cell(),
         time_cell(replay.in_program), time_cell(replay.hot), time_cell(replay.cold),
         difference_cell(replay)});
  }
  drop_empty_columns(table);
  return unless_empty(first_rows(std::move(table), detail));
}

/// The longest replayed kernels of the last run. None if none was replayed.
std::optional<Chart> replay_chart(const AuditReport& report) {
  constexpr std::size_t kMostReplayRows = 8;
  Chart chart{.id = "replays",
              .title = "In the program and replayed alone",
              .x = {"Time ÷ that of a replay with a hot cache", Quantity::ratio}};
  KernelLabels labels(report.kernels);
  std::size_t rows = 0;
  for (const KernelTotals& kernel : report.kernels) {
    const Replay replay = kernel.replay.value_or(Replay{});
    if (kernel.at != report.kernels.back().at || !replay.difference || rows++ >= kMostReplayRows)
      continue;
    const std::string row = labels.next(kernel);
    const Duration hot = std::max(replay.hot.value_or(Duration{}), Duration{1e-3});
    const auto dot = [&](const char* name, Color color, const std::optional<Duration>& time) {
      const double ratio = time.value_or(hot) / hot;
      return Bar{row, name, color, ratio, ratio, ratio, format_duration(time.value_or(hot))};
    };
    std::array dots{dot("Hot", Color::red, hot), dot("Cold", Color::sky, replay.cold),
                    dot("In the program", Color::black, replay.in_program)};
    // The last has the row's label, and lies on top of those that it agrees with.
    if (dots[1].to > 1.05 * dots[2].to) std::swap(dots[1], dots[2]);
    chart.bars.insert(chart.bars.end(), dots.begin(), dots.end());
  }
  return chart.bars.empty() ? std::nullopt : std::optional(chart);
}

/// The split of each run, and the kernels: by their totals, or in a sweep each as a curve.
ChartSet profile_job_charts(const AnalysedRun& analysed, const ChartChoice& /*choice*/,
                            const std::vector<Overlay>& /*overlays*/) {
  const Run& run = analysed.run;
  if (!run.audit || run.audit->splits.empty()) return {};
  const AuditReport& report = *run.audit;
  std::vector<Chart> charts{split_chart(report)};
  if (report.kernels.empty()) return {.charts = std::move(charts)};
  if (report.kernels.back().at.empty()) {
    charts.push_back(totals_chart(report.kernels));
  } else {
    std::ranges::move(kernel_curves(run, report.kernels), std::back_inserter(charts));
  }
  if (auto replays = replay_chart(report)) charts.push_back(*std::move(replays));
  return {.charts = std::move(charts)};
}

void write_profile_head(const AnalysedRun& analysed, Report& report) {
  const Run& run = analysed.run;
  const ProgramProfile* const profile = last_profile(run);
  if (analysed.is_live) {
    report.headline = "The program is running…";
    report.when_no_charts = "The charts grow with each run of the program.";
  } else {
    report.headline = !run.audit ? "The program could not be profiled."
                      : !run.early_end().empty()
                          ? fmt::format("The profile is incomplete ({}).", run.early_end())
                      : profile ? steps_headline(run, profile->loops.front())
                                : profile_headline(*run.audit);
    report.when_no_charts = "No GPU work was recorded.";
    report.when_no_findings = run.audit ? "No synchronisation was seen."
                                        : "There are none, because the program was not profiled.";
  }
  if (!run.audit) return;
  // With no split, a complete profile's headline has said so.
  const bool is_said = run.audit->splits.empty() && run.early_end().empty();
  report.summary =
      join({profile && !run.early_end().empty() ? steps_headline(run, profile->loops.front()) : "",
            profile ? steps_sentence(*profile) : "", is_said ? "" : split_sentence(*run.audit),
            run.is_imported() ? "" : "The program " + run.audit->ending + "."},
           " ");
  report.key_figures = profile_key_figures(run, *run.audit);
  if (profile && profile->loops.front().is_annotated)
    report.cautions.emplace_back(
        "The run has so few steps that the profiler was still finding their modules and operators, "
        "which slows the host. For true times, run at least six.");
}

Exported exported_profile(const Run& run) {
  if (!run.audit) return {};
  return {.exit_status = run.audit->exit_status, .profiled = &*run.audit};
}

constexpr std::array kProfileSections{SectionKind{kRunsSection, "Runs", runs_section},
                                      SectionKind{kStepsSection, "Steps", steps_section},
                                      SectionKind{kIdleSection, "Idle", idle_section},
                                      SectionKind{kTreeSection, "Call tree", tree_section},
                                      SectionKind{kTotalsSection, "Totals", totals_section},
                                      kProgramKernelTables,
                                      SectionKind{kReplaysSection, "Replays", replays_section},
                                      SectionKind{kSyncsSection, "Synchronisations", syncs_section},
                                      SectionKind{kCallsSection, "Calls", calls_section},
                                      kLimitTables,
                                      kDeviceTables};

}  // namespace

constinit const JobReport kProfileReport{write_profile_head, kProfileSections, profile_job_charts,
                                         exported_profile, &Finding::observation};

}  // namespace syncscope
