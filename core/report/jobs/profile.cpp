// A user's program by its steps: where its time goes, and what it could gain.
// Of a sweep, the sentences and the key figures are about its last run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <span>

#include "core/findings/profile_kinds.h"
#include "core/model/kernel_names.h"
#include "core/model/words.h"
#include "core/report/jobs/jobs.h"
#include "core/report/profile_charts.h"
#include "core/report/profile_tables.h"

namespace syncscope {
namespace {

double share_in(const RunSplit& split, Duration time) {
  return time / std::max(split.whole(), Duration{1e-3});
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

/// What would gain the most, or else what keeps the GPU busiest. Null if nothing stands out.
const Finding* largest_cause(const Run& run) {
  auto first = std::ranges::find_if(run.findings, &Finding::is_ranked);
  if (first != run.findings.end() && first->number("share") >= 0.03) return &*first;
  first = std::ranges::find_if(run.findings, [](const Finding& one) { return one.is(kGpuBound); });
  return first != run.findings.end() ? &*first : nullptr;
}

std::string idle_percent(const ProgramLoop& loop) {
  return format_quantity(Quantity::share,
                         std::max(std::round(loop.idle_share() * 1000), 0.0) / 1000, 2);
}

/// The median, unless that would hide slow steps.
bool shows_mean(const ProgramLoop& loop) {
  return std::chrono::abs(loop.mean - loop.median) > 0.1 * loop.median;
}

/// "A step takes 36 ms, and the GPU is idle for 23% of it."
std::string step_sentence(const ProgramProfile& profile) {
  const ProgramLoop& loop = profile.loops.front();
  if (loop.is_whole_run)
    return loop.is_selected ? fmt::format("In {}, the GPU is idle for {} of the time.",
                                          profile.selection, idle_percent(loop))
                            : fmt::format(
                                  "After start-up, the GPU is busy for {} of the run, which has no "
                                  "repeating step.",
                                  format_share(1 - loop.idle_share()));
  const std::string step = !loop.is_selected ? "A step"
                           : loop.count == 1 ? capitalised(profile.selection)
                                             : "In " + profile.selection + ", a step";
  return fmt::format("{}{} takes {}{}, and the GPU is idle for {} of it.", step,
                     loop.process.empty() ? "" : " of " + loop.process,
                     format_duration(shows_mean(loop) ? loop.mean : loop.median),
                     shows_mean(loop) ? " on average" : "", idle_percent(loop));
}

std::string steps_headline(const Run& run, const ProgramProfile& profile) {
  const Finding* const cause = largest_cause(run);
  if (!cause) return step_sentence(profile);
  const std::string where = cause->occurrence ? " at " + cause->occurrence->location.text : "";
  if (cause->is_ranked())
    return fmt::format("{} {}{}, which costs up to {}.", step_sentence(profile), cause->title,
                       cause->fact("all") ? "" : where, cause->fact("gain")->text);
  const Fact* const name = cause->fact("name");
  const Fact* const time = cause->fact("time");
  return join(
      {step_sentence(profile), name && time ? fmt::format("The largest part is {}{}, with {}.",
                                                          name->text, where, time->text)
                                            : ""},
      " ");
}

std::string steps_sentence(const ProgramProfile& profile) {
  const ProgramLoop& loop = profile.loops.front();
  std::string part = profile.selection.empty() ? "" : "This covers only " + profile.selection + ".";
  if (loop.is_whole_run || loop.is_selected) return part;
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
  const std::string count = format_number(static_cast<double>(loop.count), 15);
  const auto share = [](double part) { return share_cell(part).text; };
  std::vector<KeyFigure> figures{
      {loop.is_whole_run ? "The selection"
       : loop.count == 1 ? "The step"
                         : "A step",
       format_duration(shows_mean(loop) ? loop.mean : loop.median),
       loop.count == 1 ? "" : (shows_mean(loop) ? "the mean of " : "the median of ") + count},
      {"GPU busy", format_duration(loop.mean_busy), share(1 - loop.idle_share())},
      {"GPU idle", format_duration(loop.mean - loop.mean_busy), share(loop.idle_share())},
      {"Launches", format_number(loop.launches), loop.count == 1 ? "" : "in a step"}};
  if (!loop.is_selected && !split.is_partial)
    figures.push_back(
        {title_of(split), format_duration(split.whole()), format_coordinates(split.at)});
  return figures;
}

std::vector<KeyFigure> profile_key_figures(const Run& run, const AuditReport& report) {
  if (report.splits.empty()) return {};
  if (const ProgramProfile* const profile = last_profile(run);
      profile && (!profile->loops.front().is_whole_run || profile->loops.front().is_selected))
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
  const ProgramProfile* const profile = last_profile(analysed.run);
  Table table{.title = "Synchronisations",
              .header = {"source location", "at", "call", "count", "host waited", "costs at most",
                         profile && profile->loops.front().is_selected ? "of the selection"
                                                                       : "after start-up",
                         "in a step"},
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

std::string ended_profile_headline(const Run& run, const std::string& steps) {
  if (!run.audit) return "The program could not be profiled.";
  if (!run.early_end().empty())
    return join({fmt::format("The profile is incomplete ({}).", run.early_end()), steps}, " ");
  return steps.empty() ? profile_headline(*run.audit) : steps;
}

void write_profile_head(const AnalysedRun& analysed, Report& report) {
  const Run& run = analysed.run;
  const ProgramProfile* const profile = last_profile(run);
  const std::string steps = profile ? steps_headline(run, *profile) : "";
  if (analysed.is_live) {
    report.headline = profile ? "So far: " + steps : "The program is running…";
    report.when_no_charts = "The steps and the timeline appear as the program launches its work.";
  } else {
    report.headline = ended_profile_headline(run, steps);
    report.when_no_charts = "No GPU work was recorded.";
    report.when_no_findings = !run.audit ? "There are none, because the program was not profiled."
                              : profile  ? "Nothing stands out."
                                         : "No synchronisation was seen.";
  }
  if (profile) report.featured_finding = largest_cause(run);
  if (!run.audit) return;
  // With no split, a complete profile's headline has said so.
  const bool is_said = (run.audit->splits.empty() && run.early_end().empty()) ||
                       (profile && profile->loops.front().is_selected);
  report.summary =
      join({profile ? steps_sentence(*profile) : "", is_said ? "" : split_sentence(*run.audit),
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
