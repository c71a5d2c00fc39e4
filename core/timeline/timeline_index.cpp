#include "core/timeline/timeline_index.h"

#include <algorithm>
#include <ranges>

#include "core/os/parallel.h"
#include "core/os/process.h"
#include "core/timeline/span_blocks.h"
#include "core/timeline/timeline_writer.h"

namespace syncscope::trace {

void StepList::append(std::span<const StepSpan> steps) {
  if (steps.empty()) return;
  ends_.push_back(size() + steps.size());
  runs_.push_back(steps);
}

std::size_t StepList::run_of(std::size_t position) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(ends_, position) - ends_.begin());
}

const StepSpan& StepList::operator[](std::size_t position) const {
  const std::size_t run = run_of(position);
  return runs_.at(run)[position - (ends_[run] - runs_[run].size())];
}

std::size_t StepList::first_after(Time time) const {
  const auto end_of = [](const StepSpan& step) { return step.time.to; };
  const auto run =
      std::ranges::upper_bound(runs_, time, {}, [](const auto& one) { return one.back().time.to; });
  if (run == runs_.end()) return size();
  return ends_[static_cast<std::size_t>(run - runs_.begin())] -
         static_cast<std::size_t>(run->end() - std::ranges::upper_bound(*run, time, {}, end_of));
}

TimelineIndex::TimelineIndex(Timeline timeline, const TimelineIndex* earlier)
    : timeline_(packed(std::move(timeline))), summaries_(timeline_.blocks.size()) {
  find_tracks();
  std::size_t shared = 0;
  for (; earlier && shared < std::min(block_count(), earlier->block_count()) &&
         earlier->timeline_.blocks[shared].bytes == timeline_.blocks[shared].bytes;
       ++shared)
    summaries_[shared] = earlier->summaries_[shared];

  constexpr std::size_t kBlocksForAThread = 16;
  const std::size_t fresh = block_count() - shared;
  std::vector<std::vector<PackedSpan>> buffers(
      std::min(usable_cores(), fresh / kBlocksForAThread + 1));
  parallel_for(fresh, buffers.size(), [&](std::size_t index, std::size_t thread) {
    const std::size_t block = shared + index;
    unpack_spans(timeline_.blocks[block], labels_.size(), buffers[thread]);
    summaries_[block] =
        std::make_shared<const BlockSummary>(summarise_block(buffers[thread], block, labels_));
  });

  const auto is_unknown = [&](const LabelTotal& total) { return total.label >= labels_.size(); };
  for (const auto& summary : summaries_) {
    if (std::ranges::any_of(summary->totals, is_unknown) ||
        summary->process >= timeline_.processes.size())
      reject_timeline();
    for (const TrackSummary& track : summary->tracks) {
      widen(whole_, track.extent.from, track.extent.to);
      if (timeline_.lanes.at(track.track / 2).loop == 0) steps_.append(track.steps);
    }
  }
  if (whole_ == kNoTime) whole_ = {Time{}, Time{}};
}

void TimelineIndex::find_tracks() {
  const std::vector<TimelineLane>& lanes = timeline_.lanes;
  std::map<std::size_t, std::size_t> gpu_lanes;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (lanes[lane].kind == LaneKind::gpu) gpu_lanes[lanes[lane].process] = lane;
  }
  bool is_whole = std::ranges::all_of(
      lanes, [&](const TimelineLane& lane) { return lane.process < timeline_.processes.size(); });
  for (const SpanLabel& label : timeline_.labels) {
    is_whole = is_whole && label.lane < lanes.size() &&
               (label.kind != SpanKind::work || gpu_lanes.contains(lanes[label.lane].process));
    if (!is_whole) break;
    const std::size_t process = lanes[label.lane].process;
    labels_.push_back({label.kind, track_of_lane(label.lane),
                       label.kind == SpanKind::work ? busy_track_of(gpu_lanes[process]) : 0,
                       process, !label.tone});
  }
  if (!is_whole) reject_timeline();
}

std::string TimelineIndex::name_of(const PackedSpan& span) const {
  const SpanLabel& label = label_of(span);
  if (labels_[span.label].is_call() && label.tone == Tone::bad) return label.name + " (failed)";
  const bool is_numbered =
      (label.kind == SpanKind::step || label.kind == SpanKind::range) && span.amount > 0;
  return is_numbered ? label.name + std::to_string(span.amount - 1) : label.name;
}

TimelineIndex::Spans TimelineIndex::spans(std::size_t block) const {
  constexpr std::size_t kMostUnpacked = 48;
  const auto known = std::ranges::find(unpacked_, block, &std::pair<std::size_t, Spans>::first);
  if (known != unpacked_.end()) {
    unpacked_.splice(unpacked_.begin(), unpacked_, known);
  } else {
    if (unpacked_.size() == kMostUnpacked) unpacked_.pop_back();
    auto fresh = std::make_shared<std::vector<PackedSpan>>();
    unpack_spans(timeline_.blocks.at(block), labels_.size(), *fresh);
    unpacked_.emplace_front(block, std::move(fresh));
  }
  return unpacked_.front().second;
}

void TimelineIndex::add_totals(std::size_t block, Window window, SpanTotals& totals) const {
  const BlockSummary& own = summary(block);
  if (own.counted.from >= window.from && own.counted.to < window.to) {
    totals.busy[own.process] += own.busy;
    for (const LabelTotal& one : own.totals) {
      SpanTotals::Total& total = totals.labels[one.label];
      total = {total.count + one.count, total.time + one.time, total.amount + one.amount};
    }
    return;
  }
  const auto within = [&](Time from, Time to) {
    return std::clamp(to, window.from, window.to) - std::clamp(from, window.from, window.to);
  };
  const Spans all = spans(block);
  for (const PackedSpan& span : *all) {
    SpanTotals::Total& total = totals.labels[span.label];
    total.time += within(span.start, span.end);
    total.count += window.holds(span.start) ? 1 : 0;
    total.amount += window.holds(span.start) ? span.amount : 0;
    if (labels_[span.label].kind == SpanKind::work)
      totals.busy[own.process] += within(span.start + span.overlap, span.end);
  }
}

SpanTotals TimelineIndex::totals(std::span<const Window> windows) const {
  SpanTotals totals{std::vector<SpanTotals::Total>(labels_.size()),
                    std::vector<Time>(timeline_.processes.size())};
  for (const Window& window : windows) {
    for (std::size_t block = 0; block < block_count() && window.from <= window.to; ++block) {
      if (summary(block).counted != kNoTime && meet(summary(block).counted, window))
        add_totals(block, window, totals);
    }
  }
  for (std::size_t label = 0; label < labels_.size(); ++label) {
    if (!labels_[label].is_counted()) totals.labels[label] = {};
  }
  return totals;
}

}  // namespace syncscope::trace
