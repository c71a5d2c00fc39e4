#include "core/profile/profile_spans.h"

#include <algorithm>

#include "core/profile/sync_costs.h"
#include "core/trace/hashing.h"

namespace syncscope::trace {
namespace {

void describe_place(SpanLabel& label, const HostPlace& place) {
  if (!place.location.text.empty()) label.location = place.location;
  label.host = {place.activity, place.detail, place.is_waiting, place.is_unsampled};
}

SpanLabel label_of_place(SpanKind kind, std::size_t lane, const HostPlace& place) {
  SpanLabel label{kind, lane, describe_activity({place.activity, {}, place.detail})};
  describe_place(label, place);
  return label;
}

}  // namespace

void ProfileSpans::add_steps(TimelineWriter& writer, const TracePart& part, Scope scope,
                             std::span<const TimedStep> steps) {
  for (const TimedStep& step : steps) {
    if (part.scopes[step.from] < kWholeRun || part.scopes[step.to - 1] < kWholeRun) continue;
    const std::uint32_t label =
        writer.label(spans_.key(SpanKind::step, scope, step.is_steady ? 1 : 0), [&] {
          SpanLabel made{SpanKind::step,
                         step_lanes_[scope] = spans_.lane(writer, LaneKind::steps, scope), "step "};
          if (!step.is_steady) made.tone = Tone::doubtful;
          return made;
        });
    writer.add_aside(
        {step.window.from, step.window.to, step.time() - step.busy, step.number + 1, label});
  }
}

/// In the order of the calls that ended them.
std::vector<ProfileSpans::IdleSpan> ProfileSpans::idle_spans(TimelineWriter& writer,
                                                             const TracePart& part,
                                                             std::span<const Window> worked) const {
  std::vector<IdleSpan> all;
  all.reserve(part.busy.stretches().size());
  std::vector<std::pair<Window, PlaceId>> causes;
  const auto add_gap = [&](Window gap, CallIndex next) {
    causes.clear();
    part.host.visit_idle(gap, next,
                         [&](PlaceId place, Window time) { causes.emplace_back(time, place); });
    std::ranges::sort(causes, {}, [](const auto& cause) { return cause.first.from; });
    for (std::size_t i = 0; i < causes.size(); ++i) {
      const Window time = causes[i].first;
      const PlaceId place = causes[i].second;
      if (i > 0 && causes[i - 1].second == place && causes[i - 1].first.to == time.from) {
        all.back().span.end = time.to;
        continue;
      }
      const std::uint32_t label = writer.label(spans_.key(SpanKind::idle, place), [&] {
        return label_of_place(SpanKind::idle, spans_.lane(writer, LaneKind::gpu),
                              part.places[place]);
      });
      all.push_back(
          {{.start = time.from, .end = time.to, .label = label, .is_on_gpu = true}, next});
    }
  };
  for (const Window& window : worked) part.busy.visit_gaps(window, add_gap);
  if (!std::ranges::is_sorted(all, {}, &IdleSpan::next))
    std::ranges::stable_sort(all, {}, &IdleSpan::next);
  return all;
}

void ProfileSpans::add_call(TimelineWriter& writer, const TracePart& part, CallIndex index) const {
  const SequencedCall& one = part.sequence.calls[index];
  if (one.silence() >= HostTime::kPause) {
    part.host.visit_before(index, {}, [&](PlaceId place, Window time) {
      const std::uint32_t label = writer.label(spans_.key(SpanKind::host, place, one.thread), [&] {
        return label_of_place(SpanKind::host, spans_.thread_lane(writer, part.process, one.thread),
                              part.places[place]);
      });
      writer.add({.start = time.from, .end = time.to, .label = label});
    });
  }
  const PlaceId id = part.host.place_of(index);
  const HostPlace& place = part.places[id];
  const bool is_unplaced_wait =
      place.activity == HostActivity::synchronising && place.location.text.empty();
  const Location wait = is_unplaced_wait ? location_of_wait(part, one) : Location{};
  const std::uint64_t traits =
      is_unplaced_wait ? mixed({id, std::hash<std::string>()(wait.text)}) : id + 1;
  writer.add(spans_.call(writer, part.process, part.queues[one.thread], *one.call, traits,
                         [&](SpanLabel& label) {
                           describe_place(label, place);
                           if (is_unplaced_wait) label.location = wait;
                           const Site& site = part.process.sites[one.site];
                           label.host->is_native = !site.empty() && site.front().module != 0;
                         }));
}

void ProfileSpans::add_work(TimelineWriter& writer, const TracePart& part, const Work& work,
                            std::span<const BinId> bins) {
  const BinId bin = bins[static_cast<std::size_t>(&work - part.process.work.data())];
  if (bin == kNoBin) return;
  writer.add(spans_.work(writer, part.process, work, bin, [&](SpanLabel&) {
    work_labels_.emplace_back(writer.timeline().labels.size(), bin);
  }));
}

/// A thread that queues no work is in no sequence.
void ProfileSpans::add_other_threads(TimelineWriter& writer, const TracePart& part,
                                     std::span<const Window> selected) const {
  for (const ThreadQueue& queue : part.queues) {
    for (const Window& window : queue.queued().empty() ? selected : std::span<const Window>()) {
      for (const Call& call : queue.calls_between(window.from, window.to)) {
        if (call.kind == CallKind::audit || call.kind == CallKind::start_up) continue;
        writer.add_aside(spans_.call(writer, part.process, queue, call,
                                     std::uint64_t{call.site} << 32, [&](SpanLabel& label) {
                                       if (call.site != 0)
                                         label.location = part.places.location_of(call.site);
                                     }));
      }
    }
  }
}

void ProfileSpans::add_part(TimelineWriter& writer, const TracePart& part,
                            std::span<const Window> selected, std::span<const Window> worked,
                            std::span<const BinId> bins) {
  spans_.begin(writer, part.process);
  spans_.add_ranges(writer, part.process, selected);
  add_other_threads(writer, part, selected);
  const std::vector<IdleSpan> idle = idle_spans(writer, part, worked);
  auto next_idle = idle.begin();
  const auto add_idle_before = [&](CallIndex index, Time time) {
    for (; next_idle != idle.end() &&
           std::pair(next_idle->next, next_idle->span.start) < std::pair(index, time);
         ++next_idle)
      writer.add(next_idle->span);
  };
  for (CallIndex index = 0; index < part.sequence.size(); ++index) {
    const SequencedCall& one = part.sequence.calls[index];
    if (part.scopes[index] == kLeftOut) continue;
    add_call(writer, part, index);
    for (const Work* work : part.sequence.work_of(one)) {
      add_idle_before(index, work->start);
      add_work(writer, part, *work, bins);
    }
    writer.end_call(one.call->end);
  }
  add_idle_before(kNoCall, Time::max());
  writer.flush();
  for (const Work* work : part.sequence.uncalled) {
    add_work(writer, part, *work, bins);
    writer.end_call(Time::min());
  }
  writer.flush();
}

}  // namespace syncscope::trace
