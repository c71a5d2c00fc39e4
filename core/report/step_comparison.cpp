#include "core/report/step_comparison.h"

#include "core/analysis/profile_comparison.h"
#include "core/report/profile_charts.h"
#include "core/report/profile_tables.h"

namespace syncscope {
namespace {

struct StepParts {
  explicit StepParts(const ProfileSteps& side)
      : loop(side.profile->loops[side.loop]),
        busy(loop.mean_busy * side.steps),
        idle((loop.mean - loop.mean_busy) * side.steps),
        launches(loop.launches * side.steps) {}

  const ProgramLoop& loop;
  Duration busy;
  Duration idle;
  double launches;
};

Chart chart_of_steps(const StepParts& before, const StepParts& after) {
  Chart chart{.id = "steps",
              .x = {after.loop.is_whole_run ? "The run after start-up" : "A step, on average",
                    Quantity::time}};
  for (const auto& [row, side] : {std::pair{"The baseline", &before}, {"This run", &after}}) {
    const double busy = side->busy.count();
    chart.bars.push_back({row, kSplitParts[1].name, kSplitParts[1].color, 0, busy});
    chart.bars.push_back(
        {row, kSplitParts[3].name, kSplitParts[3].color, busy, busy + side->idle.count()});
  }
  return chart;
}

std::string sentence_on_steps(const Change& step) {
  const std::string times = fmt::format("{}, against {} in the baseline",
                                        format_duration(step.candidate.value_or(Duration{})),
                                        format_duration(step.baseline.value_or(Duration{})));
  const std::string subject = capitalised(step.title);
  if (step.trend == Trend::slower || step.trend == Trend::faster)
    return fmt::format("{} is {}: it takes {}.", subject, name_of(step.trend), times);
  return step.trend == Trend::same
             ? fmt::format("{} takes the same time: {}.", subject, times)
             : fmt::format("It is not clear whether {} has changed: it takes {}.", step.title,
                           times);
}

/// The kernel or the cause of idle time that has moved the most in the step's own direction.
std::string largest_part_of(const Change& step, const Comparison& comparison) {
  const double sign = step.trend == Trend::slower ? 1 : step.trend == Trend::faster ? -1 : 0;
  const auto moved = [&](const Change& one) {
    return one.is_detail && one.at == step.at
               ? sign * (one.candidate.value_or(Duration{}) - one.baseline.value_or(Duration{}))
               : Duration{};
  };
  const Change& largest = *std::ranges::max_element(comparison.changes, {}, moved);
  if (moved(largest) <= Duration{}) return {};
  return fmt::format("The largest change is {}: {}.", largest.title,
                     format_time_change(sign * moved(largest)));
}

}  // namespace

std::string format_time_change(Duration change) {
  return (change < Duration{}   ? "−"
          : change > Duration{} ? "+"
                                : "") +
         format_duration(std::chrono::abs(change));
}

std::optional<StepComparison> compare_steps(const Run& baseline, const Run& candidate,
                                            const Comparison& comparison) {
  const ProgramProfile* const old_profile = last_profile(baseline);
  const ProgramProfile* const new_profile = last_profile(candidate);
  if (!old_profile || !new_profile || old_profile->at != new_profile->at) return {};
  const auto loops = compared_loops({&baseline, old_profile}, {&candidate, new_profile});
  if (!loops) return {};
  StepComparison result{{old_profile, (*loops)[0].loop, (*loops)[0].steps},
                        {new_profile, (*loops)[1].loop, (*loops)[1].steps},
                        report_of(comparison)};
  const StepParts before(result.baseline);
  const StepParts after(result.candidate);
  const std::string name =
      join({after.loop.is_whole_run ? "the run" : "a step", after.loop.process}, " of ");
  const auto step = std::ranges::find_if(comparison.changes, [&](const Change& one) {
    return one.timer == kStepTimer && one.at == new_profile->at && one.workload == name;
  });
  if (step == comparison.changes.end()) return {};

  Report& report = result.report;
  // Another loop, or a failed run, may fail the candidate too.
  const bool is_explained = !comparison.has_regression() ||
                            (step->trend == Trend::slower && comparison.objections().size() == 1);
  report.headline = join({is_explained ? "" : report.headline, sentence_on_steps(*step),
                          largest_part_of(*step, comparison)},
                         " ");
  if (!step->note.empty()) report.cautions.push_back(capitalised(step->note) + ".");
  const Tone tone = step->trend == Trend::slower   ? Tone::bad
                    : step->trend == Trend::faster ? Tone::good
                                                   : Tone::plain;
  const Duration time = step->candidate.value_or(Duration{});
  const double more = after.launches - before.launches;
  report.key_figures = {
      {capitalised(name), format_duration(time),
       format_time_change(time - step->baseline.value_or(Duration{})), tone},
      {"GPU busy", format_duration(after.busy), format_time_change(after.busy - before.busy)},
      {"GPU idle", format_duration(after.idle), format_time_change(after.idle - before.idle)},
      {"Launches", format_number(after.launches),
       std::abs(more) < 0.5 ? "" : (more > 0 ? "+" : "−") + format_number(std::abs(more))}};
  report.charts = [chart = chart_of_steps(before, after)](const ChartChoice&,
                                                          const std::vector<Overlay>&) {
    return ChartSet{.charts = {chart}};
  };
  return result;
}

}  // namespace syncscope
