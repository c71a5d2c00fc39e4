#include "ui/charts/timeline_lanes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace syncscope {

std::size_t Lane::first_reaching(double time, std::size_t from) const {
  const auto first = reach.begin() + static_cast<std::ptrdiff_t>(from);
  return static_cast<std::size_t>(std::lower_bound(first, reach.end(), time) - reach.begin());
}

TimelineLanes::TimelineLanes(Timeline timeline)
    : timeline_(std::move(timeline)), lanes_{{.name = "Timers"}, {.name = "Host"}} {
  std::map<int, Lane> streams;
  double end = 1e-3;
  for (const Span& span : timeline_.spans) {
    Lane& lane = span.kind == SpanKind::work
                     ? streams[span.stream]
                     : lanes_[span.kind == SpanKind::timer ? kTimerLane : kHostLane];
    lane.spans.push_back(&span);
    end = std::max(end, span.end.count());
  }
  for (auto& [stream, lane] : streams) {
    lane.name = streams.size() == 1 ? "Stream" : fmt::format("Stream {}", lanes_.size() - 1);
    lanes_.push_back(std::move(lane));
  }
  for (Lane& lane : lanes_) {
    std::ranges::stable_sort(lane.spans, {}, &Span::start);
    for (const Span* span : lane.spans) {
      lane.reach.push_back(std::max(span->end.count(),
                                    lane.reach.empty() ? span->start.count() : lane.reach.back()));
    }
  }
  whole_ = {-0.015 * end, 1.015 * end};
}

const Span* TimelineLanes::cause_of(const Span& work) const {
  const bool known = work.cause >= 0 && work.cause < std::ssize(timeline_.spans);
  return known ? &timeline_.spans[static_cast<std::size_t>(work.cause)] : nullptr;
}

}  // namespace syncscope
