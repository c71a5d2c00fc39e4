#include "core/io/chrome_trace.h"

#include <fmt/format.h>

#include <set>

#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr int kFirstStreamTrack = 3;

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
  name("process_name", 0, join({timeline.title, run.start.device.name}, " · "));
  name("thread_name", 1, "Timers");
  name("thread_name", 2, "Host");
  std::set<int> streams;
  for (const Span& span : timeline.spans) {
    const bool is_work = span.kind == SpanKind::work;
    const int track = is_work ? kFirstStreamTrack + std::clamp(span.stream, 0, 1 << 20)
                      : span.kind == SpanKind::timer ? 1
                                                     : 2;
    if (is_work && streams.insert(track).second)
      name("thread_name", track, fmt::format("Stream {}", streams.size()));
    event("X", span.name, track, span.start)["dur"] = span.length().count();
    if (!is_work || span.cause < 0 || span.cause >= std::ssize(timeline.spans)) continue;
    // An arrow from the call to its work.
    const std::size_t arrow = events.size();
    event("s", "queues", 2, timeline.spans[static_cast<std::size_t>(span.cause)].start)["id"] =
        arrow;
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
  if (process == 0) throw InputError("There is no timeline to write as a trace.");
  return format_json({{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}},
                     Layout::one_line) +
         "\n";
}

}  // namespace syncscope
