#include "core/profile/part_of_run.h"

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/profile/selected_run.h"

namespace syncscope::trace {
namespace {

Stretch stretch_of_numbers(const TimelineIndex& index, StepRange numbers) {
  const StepList& steps = index.steps();
  if (steps.size() == 0) throw InputError("steps: no loop was found in this profile.");
  StepRange positions{0, 0};
  steps.visit(0, steps.size(), [&](const StepSpan& step) {
    positions.from += step.number < numbers.from ? 1 : 0;
    positions.to += step.number < numbers.to ? 1 : 0;
  });
  if (positions.from >= positions.to)
    throw InputError(fmt::format("steps: this profile has steps {} to {}.",
                                 std::uint32_t{steps[0].number},
                                 std::uint32_t{steps[steps.size() - 1].number}));
  return stretch_of_steps(index, positions);
}

Stretch stretch_of_seconds(const TimelineIndex& index, const AuditPlan& part) {
  if (!(part.delay >= 0) || !(part.duration.value_or(1) > 0))
    throw InputError(
        "delay and duration: expected seconds that are not negative, and a duration above 0.");
  const Window whole = index.whole();
  const auto within = [&](double seconds) {
    return std::chrono::round<Time>(
        std::clamp<Duration>(std::chrono::duration<double>(seconds), whole.from, whole.to));
  };
  const Window time{within(part.delay),
                    part.duration ? within(part.delay + *part.duration) : whole.to};
  if (time.from >= time.to)
    throw InputError(fmt::format("delay and duration: this profile's timeline lasts from {} to {}.",
                                 format_duration(whole.from), format_duration(whole.to)));
  return {time};
}

/// Work keeps the call that queued it, however long before.
std::vector<PackedSpan> spans_within(const TimelineIndex& index, std::size_t block, Window time) {
  std::vector<PackedSpan> kept;
  const TimelineIndex::Spans spans = index.spans(block);
  for (const PackedSpan* left_out_call = nullptr; const PackedSpan& span : *spans) {
    const LabelTracks& label = index.labels()[span.label];
    const bool is_within = span.start < time.to && span.end > time.from;
    if (label.is_call()) left_out_call = is_within ? nullptr : &span;
    if (!is_within) continue;
    if (label.kind == SpanKind::work && left_out_call)
      kept.push_back(*std::exchange(left_out_call, nullptr));
    kept.push_back(span);
  }
  return kept;
}

}  // namespace

Run part_of_run(const Run& run, const AuditPlan& part) {
  if (run.timelines.empty() || !can_select_from(run, run.timelines.front()))
    throw InputError("A part can be chosen only from a profile with its whole timeline, which " +
                     in_quotes(describe_run(run)) + " is not.");
  if (!part.steps.empty() && (part.delay != 0 || part.duration))
    throw InputError("steps: give either that, or --delay and --duration.");
  const TimelineIndex index(run.timelines.front());
  const Stretch stretch = part.steps.empty()
                              ? stretch_of_seconds(index, part)
                              : stretch_of_numbers(index, parse_step_range(part.steps));
  Run selected = selected_run(run, index, stretch);

  Timeline& timeline = selected.timelines.emplace_back(index.timeline());
  timeline.blocks.clear();
  for (std::size_t block = 0; block < index.block_count(); ++block) {
    if (std::ranges::none_of(index.summary(block).tracks, [&](const TrackSummary& track) {
          return meet(track.extent, stretch.time);
        }))
      continue;
    if (const std::vector<PackedSpan> kept = spans_within(index, block, stretch.time);
        !kept.empty())
      timeline.blocks.push_back(pack_spans(kept));
  }
  // The rows are no longer the run's.
  const std::vector<KernelTotals> none;
  const std::vector<KernelTotals>& rows = run.audit ? run.audit->kernels : none;
  const auto first =
      rows.empty() ? 0
                   : static_cast<std::size_t>(
                         std::ranges::find(rows, rows.back().at, &KernelTotals::at) - rows.begin());
  for (SpanLabel& label : timeline.labels) {
    if (const auto row = std::exchange(label.kernel, std::nullopt);
        row && *row < rows.size() - first)
      label.full_name = rows[first + *row].full_name;
  }
  return selected;
}

}  // namespace syncscope::trace
