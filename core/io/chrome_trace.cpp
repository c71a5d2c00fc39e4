#include "core/io/chrome_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr int kLanes = 1 << 20;

/// A span, and which of a timeline's lists it is from.
struct Slice : Span {
  enum class List { spans, ranges, steps };
  List list = List::spans;

  bool is_on_gpu() const { return kind == SpanKind::work || list == List::steps; }
};

std::vector<Slice> slices_of(const Timeline& timeline) {
  std::vector<Slice> slices;
  for (const auto& [spans, list] : {std::pair{&timeline.spans, Slice::List::spans},
                                    {&timeline.ranges, Slice::List::ranges},
                                    {&timeline.steps, Slice::List::steps}}) {
    for (const Span& span : *spans) slices.push_back({span, list});
  }
  return slices;
}

/// Each thread has a track for its timers and one for its calls. The streams' tracks follow, and
/// then those of ranges and of steps.
int track_of(const Slice& slice) {
  const int lane = std::clamp(slice.stream, 0, kLanes - 1);
  if (slice.list != Slice::List::spans)
    return (slice.list == Slice::List::ranges ? 3 : 4) * kLanes + 1 + lane;
  if (slice.kind == SpanKind::work) return 2 * kLanes + 1 + lane;
  return 2 * lane + (slice.kind == SpanKind::timer ? 1 : 2);
}

/// Perfetto rounds a start and a length apart, which could make neighbours overlap.
Duration in_whole_nanoseconds(Duration time) {
  return Duration{std::round(time.count() * 1000) / 1000};
}

/// Perfetto drops or moves a slice that starts inside another and ends after it, as a dependent
/// launch does. So such a span gets a further track, numbered after all the usual ones.
std::vector<int> tracks_for(const std::vector<Slice>& spans) {
  struct Track {
    int id;
    std::vector<Duration> open;  ///< The ends of its nested slices, the innermost last.

    bool take(const Span& span) {
      while (!open.empty() && open.back() <= span.start) open.pop_back();
      if (!open.empty() && open.back() < span.end) return false;
      open.push_back(span.end);
      return true;
    }
  };
  std::vector<std::size_t> order(spans.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(spans[i].start, -spans[i].end); });
  std::map<int, std::vector<Track>> by_usual;
  std::vector<int> ids(spans.size());
  int last_id = 5 * kLanes + 1;
  for (const std::size_t i : order) {
    std::vector<Track>& tracks = by_usual[track_of(spans[i])];
    auto track = tracks.begin();
    while (track != tracks.end() && !track->take(spans[i])) ++track;
    if (track == tracks.end())
      track =
          tracks.insert(track, {tracks.empty() ? track_of(spans[i]) : ++last_id, {spans[i].end}});
    ids[i] = track->id;
  }
  return ids;
}

/// Each of a program's processes is one of Perfetto's.
class TimelineWriter {
 public:
  TimelineWriter(Json& events, int& processes, const Run& run, const Timeline& timeline)
      : events_(events),
        count_(processes),
        run_(run),
        timeline_(timeline),
        slices_(slices_of(timeline)),
        tracks_(tracks_for(slices_)) {}

  void write() {
    if (slices_.empty()) process_named("");
    std::set<int> named;
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      const Slice& slice = slices_[i];
      if (named.insert(tracks_[i]).second)
        add_name("thread_name", process_of(slice), tracks_[i],
                 track_name(slice) + (tracks_[i] == track_of(slice) ? "" : ", overlapping"));
      const auto whole = timeline_.full_names.find(slice.name);
      const bool is_work = slice.kind == SpanKind::work;
      event("X", is_work && whole != timeline_.full_names.end() ? whole->second : slice.name,
            i)["dur"] =
          in_whole_nanoseconds(in_whole_nanoseconds(slice.end) - in_whole_nanoseconds(slice.start))
              .count();
      if (!is_work || slice.cause < 0 || slice.cause >= std::ssize(timeline_.spans)) continue;
      // An arrow from the call to its work.
      const std::size_t arrow = events_.size();
      event("s", "queues", static_cast<std::size_t>(slice.cause))["id"] = arrow;
      event("f", "queues", i).update({{"id", arrow}, {"bp", "e"}});
    }
  }

 private:
  LaneName lane_of(const Slice& slice) const {
    const std::vector<LaneName>& lanes = slice.is_on_gpu() ? timeline_.streams : timeline_.threads;
    return slice.stream >= 0 && slice.stream < std::ssize(lanes)
               ? lanes[static_cast<std::size_t>(slice.stream)]
               : LaneName{};
  }

  int process_named(const std::string& name) {
    const auto [known, is_new] = processes_.try_emplace(name, count_ + 1);
    if (is_new)
      add_name("process_name", ++count_, 0,
               join({name, timeline_.title, run_.start.device.name, run_.early_end()}, " · "));
    return known->second;
  }
  int process_of(const Slice& slice) { return process_named(lane_of(slice).process); }

  std::string track_name(const Slice& slice) {
    const std::string own = lane_of(slice).name;
    if (slice.list == Slice::List::steps) return "Steps";
    if (slice.kind == SpanKind::work)
      return !own.empty()
                 ? own
                 : fmt::format(
                       "Stream {}",
                       streams_.try_emplace(slice.stream, streams_.size() + 1).first->second);
    const std::string name = slice.list == Slice::List::ranges ? "Ranges"
                             : slice.kind == SpanKind::timer   ? "Timers"
                                                               : "Host";
    return slice.stream <= 0
               ? name
               : join({fmt::format("{}, thread {}", name, slice.stream + 1LL), own}, ", ");
  }

  void add_name(const char* what, int process, int track, const std::string& text) {
    events_.push_back({{"ph", "M"},
                       {"name", what},
                       {"pid", process},
                       {"tid", track},
                       {"args", {{"name", text}}}});
  }

  Json& event(const char* phase, const std::string& title, std::size_t index) {
    const int process = process_of(slices_[index]);
    return events_.emplace_back(Json{{"ph", phase},
                                     {"name", title},
                                     {"cat", "cuda"},
                                     {"pid", process},
                                     {"tid", tracks_[index]},
                                     {"ts", in_whole_nanoseconds(slices_[index].start).count()}});
  }

  Json& events_;
  int& count_;
  const Run& run_;
  const Timeline& timeline_;
  const std::vector<Slice> slices_;
  const std::vector<int> tracks_;
  std::map<std::string, int> processes_;
  std::map<int, std::size_t> streams_;
};

}  // namespace

std::string format_chrome_trace(const Recording& recording) {
  Json events = Json::array();
  int process = 0;
  for (const Run& run : recording.runs) {
    for (const Timeline& timeline : run.timelines)
      TimelineWriter(events, process, run, timeline).write();
  }
  // A program that never used the GPU has an empty trace.
  const auto ran_program = [](const Run& run) { return run.job().runs_program; };
  if (process == 0 && std::ranges::none_of(recording.runs, ran_program))
    throw InputError("There is no timeline to write as a trace.");
  Json trace{{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}};
  for (const Run& run : recording.runs) {
    if (!run.early_end().empty()) trace["otherData"]["incomplete"] = early_end_sentence(run);
  }
  return format_json(trace, Layout::one_line) + "\n";
}

}  // namespace syncscope
