#include "core/io/chrome_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// Each thread has a track for its timers and one for its calls. The streams' tracks follow.
int track_of(const Span& span) {
  constexpr int kLanes = 1 << 20;
  const int lane = std::clamp(span.stream, 0, kLanes - 1);
  if (span.kind == SpanKind::work) return 2 * kLanes + 1 + lane;
  return 2 * lane + (span.kind == SpanKind::timer ? 1 : 2);
}

std::string host_track_name(const Span& span) {
  const std::string name = span.kind == SpanKind::timer ? "Timers" : "Host";
  return span.stream <= 0 ? name : fmt::format("{}, thread {}", name, span.stream + 1LL);
}

void add_trace_events(Json& events, int process, const Run& run, const Timeline& timeline) {
  const auto name = [&](const char* what, int track, const std::string& text) {
    events.push_back({{"ph", "M"},
                      {"name", what},
                      {"pid", process},
                      {"tid", track},
                      {"args", {{"name", text}}}});
  };
  const auto event = [&](const char* phase, const std::string& title, int track,
                         Duration time) -> Json& {
    return events.emplace_back(Json{{"ph", phase},
                                    {"name", title},
                                    {"cat", "cuda"},
                                    {"pid", process},
                                    {"tid", track},
                                    {"ts", time.count()}});
  };
  name("process_name", 0, join({timeline.title, run.start.device.name, run.early_end()}, " · "));
  std::set<int> tracks;
  int streams = 0;
  for (const Span& span : timeline.spans) {
    const bool is_work = span.kind == SpanKind::work;
    const int track = track_of(span);
    if (tracks.insert(track).second) {
      name("thread_name", track,
           is_work ? fmt::format("Stream {}", ++streams) : host_track_name(span));
    }
    event("X", span.name, track, span.start)["dur"] = span.length().count();
    if (!is_work || span.cause < 0 || span.cause >= std::ssize(timeline.spans)) continue;
    // An arrow from the call to its work.
    const std::size_t arrow = events.size();
    const Span& cause = timeline.spans[static_cast<std::size_t>(span.cause)];
    event("s", "queues", track_of(cause), cause.start)["id"] = arrow;
    event("f", "queues", track, span.start).update({{"id", arrow}, {"bp", "e"}});
  }
}

}  // namespace

std::string format_chrome_trace(const Recording& recording) {
  Json events = Json::array();
  int process = 0;
  for (const Run& run : recording.runs) {
    for (const Timeline& timeline : run.timelines)
      add_trace_events(events, ++process, run, timeline);
  }
  // An audit of a program that never used the GPU has an empty trace.
  const auto is_audit = [](const Run& run) { return run.audit.has_value(); };
  if (process == 0 && std::ranges::none_of(recording.runs, is_audit))
    throw InputError("There is no timeline to write as a trace.");
  Json trace{{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}};
  for (const Run& run : recording.runs) {
    if (!run.early_end().empty()) trace["otherData"]["incomplete"] = early_end_sentence(run);
  }
  return format_json(trace, Layout::one_line) + "\n";
}

}  // namespace syncscope
