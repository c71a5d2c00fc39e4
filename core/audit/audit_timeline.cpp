#include "core/audit/audit_timeline.h"

#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/timeline/process_spans.h"
#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

/// By their full names.
std::map<std::string, std::string> names_of_work(const std::vector<ProcessView>& processes) {
  std::map<std::string, std::string> names;
  for (const ProcessView& process : processes) {
    std::set<NameId> seen;
    for (const Work& work : process.trace->work) {
      const std::string& name = process.trace->names[work.name];
      if (seen.insert(work.name).second) names[name] = telling_name(name);
    }
  }
  return distinct_kernel_names(std::move(names));
}

void add_timer_spans(TimelineWriter& writer, const ProcessSpans& spans, const ProcessView& view) {
  for (std::uint64_t number = 0; const Track& track : view.tracks) {
    const std::uint32_t label = writer.label(spans.key(SpanKind::timer, number++), [&] {
      return SpanLabel{SpanKind::timer, spans.lane(writer, LaneKind::timers, track.thread),
                       fmt::format("{} ({})", track.location.text, name_of(track.verdict)),
                       track.location, tone_of(track.verdict)};
    });
    for (const auto& [start, length] : track.uses)
      writer.add_aside(
          {.start = start, .end = start + std::chrono::round<Time>(length), .label = label});
  }
}

void add_calls_and_work(TimelineWriter& writer, const ProcessSpans& spans, const ProcessView& view,
                        const std::map<std::string, std::string>& names) {
  const ProcessTrace& process = *view.trace;
  std::vector<bool> is_added(process.work.size());
  const auto add_work = [&](const Work& work) {
    is_added[static_cast<std::size_t>(&work - process.work.data())] = true;
    if (!work.has_ended()) return;
    writer.add(spans.work(writer, process, work, work.name, [&](SpanLabel& label) {
      label.full_name = process.names[work.name];
      label.name = abridged(names.at(process.names[work.name]));
    }));
  };
  WorkByCall queued(process.work);
  CallingLocations locations(process);
  for (const ThreadQueue& queue : view.queues) {
    for (const Call& call : queue.thread().calls) {
      // Only an audit of races knows the line of every call.
      const SiteId site = process.operations.empty() ? 0 : call.site;
      writer.add(spans.call(writer, process, queue, call, site, [&](SpanLabel& label) {
        if (site != 0) label.location = locations.of(site);
      }));
      for (const Work* work : queued.take(call)) add_work(*work);
      writer.end_call(call.end);
    }
  }
  writer.flush();
  for (std::size_t i = 0; i < is_added.size(); ++i) {
    if (!is_added[i]) add_work(process.work[i]);
    writer.end_call(Time::min());
  }
  writer.flush();
}

void add_edges(TimelineWriter& writer, const ProcessSpans& spans, const ProcessView& view) {
  const auto place = [&](const TracedAccess& traced, RacingAccess& access) {
    const Work* const work = traced.work;
    access.lane = work ? spans.stream_lane(writer, *work)
                       : spans.thread_lane(writer, *view.trace, traced.thread);
    access.start = (work ? work->start : traced.time.from) - writer.origin();
    access.end = (work ? work->end : traced.time.to) - writer.origin();
  };
  for (const TracedRace& race : view.races) {
    MissingEdge& edge = writer.timeline().edges.emplace_back(race.edge);
    place(race.earlier, edge.earlier);
    place(race.later, edge.later);
  }
}

}  // namespace

Timeline audit_timeline(const Trace& trace, const std::vector<ProcessView>& processes) {
  const std::map<std::string, std::string> names = names_of_work(processes);
  TimelineWriter writer(trace.began);
  for (std::size_t number = 0; const ProcessView& view : processes) {
    ProcessSpans spans(number++);
    spans.begin(writer, *view.trace);
    spans.add_ranges(writer, *view.trace, std::array{Window{}});
    add_timer_spans(writer, spans, view);
    add_calls_and_work(writer, spans, view, names);
    add_edges(writer, spans, view);
  }
  Timeline timeline = std::move(writer.timeline());
  timeline.id = "audit";
  timeline.title = "The program's CUDA calls, GPU work and timers";
  timeline.source = "CUPTI";
  return timeline;
}

}  // namespace syncscope::trace
