#include "core/io/chrome_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "core/io/json.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/timeline/listed_spans.h"

namespace syncscope {
namespace {

constexpr int kLanes = 1 << 20;

/// Perfetto slows down beyond this, and the JSON takes a gigabyte to write.
constexpr std::size_t kMostSlices = 300'000;

/// Only those of a packed timeline have labels.
using Slice = trace::ListedSpan;

trace::SpanList slices_of(const Timeline& timeline) {
  if (timeline.spans.empty()) return trace::listed_spans(timeline, kMostSlices);
  trace::SpanList list;
  for (const Span& span : timeline.spans) list.spans.push_back({span});
  return list;
}

/// A lane is a track. In a list, each thread has one for its timers and one for its calls, and the
/// streams' follow.
int track_of(const Slice& slice) {
  const int lane = std::clamp(slice.stream, 0, kLanes - 1);
  if (slice.label) return 1 + lane;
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
class PerfettoWriter {
 public:
  PerfettoWriter(Json& events, int& processes, const Run& run, const Timeline& timeline,
                 std::vector<Slice> slices)
      : events_(events),
        count_(processes),
        run_(run),
        timeline_(timeline),
        first_access_(slices.size()),
        slices_(with_racing_accesses(std::move(slices))),
        tracks_(tracks_for(slices_)) {
    if (!run.audit || run.audit->kernels.empty()) return;
    const std::vector<KernelTotals>& all = run.audit->kernels;
    kernels_ = {std::ranges::find(all, all.back().at, &KernelTotals::at), all.end()};
  }

  void write() {
    if (slices_.empty()) process_named("");
    std::set<int> named;
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      const Slice& slice = slices_[i];
      if (named.insert(tracks_[i]).second)
        add_name("thread_name", process_of(slice), tracks_[i],
                 track_name(slice) + (tracks_[i] == track_of(slice) ? "" : ", overlapping"));

      const bool is_work = slice.kind == SpanKind::work;
      event("X", full_name_of(slice), i)["dur"] =
          in_whole_nanoseconds(in_whole_nanoseconds(slice.end) - in_whole_nanoseconds(slice.start))
              .count();
      if (!is_work || slice.cause < 0 || slice.cause >= std::ssize(slices_)) continue;
      add_arrow("queues", static_cast<std::size_t>(slice.cause), i);
    }
    for (std::size_t i = first_access_; i < slices_.size(); i += 2) {
      // Perfetto drops an arrow that points back in time.
      const bool is_reversed = slices_[i + 1].start < slices_[i].start;
      add_arrow("missing wait", is_reversed ? i + 1 : i, is_reversed ? i : i + 1);
    }
  }

 private:
  /// An arrow needs a slice at each end, and the host's access has none.
  std::vector<Slice> with_racing_accesses(std::vector<Slice> slices) {
    for (const MissingEdge& race : timeline_.edges) {
      if (slices.empty() ||
          std::max(race.earlier.lane, race.later.lane) >= timeline_.lanes.size() ||
          !timeline_.spans.empty())
        continue;
      for (const RacingAccess* access : {&race.earlier, &race.later}) {
        const std::string name =
            fmt::format("{}, {} access: {}", race.is_suspicion ? "Suspected race" : "Race",
                        access == &race.earlier ? "earlier" : "later",
                        join({access->action, access->location.text}, " at "));
        slices.push_back(
            {{SpanKind::range, name, access->start, access->start, static_cast<int>(access->lane)},
             &access_labels_.emplace_back(SpanLabel{.lane = access->lane})});
      }
    }
    return slices;
  }

  void add_arrow(const char* title, std::size_t from, std::size_t to) {
    const std::size_t arrow = events_.size();
    event("s", title, from)["id"] = arrow;
    event("f", title, to).update({{"id", arrow}, {"bp", "e"}});
  }

  std::string full_name_of(const Slice& slice) const {
    if (!slice.label) return slice.name;
    if (slice.kind == SpanKind::idle || slice.kind == SpanKind::host)
      return join({slice.name, slice.location.value_or("")}, " at ");
    const bool has_row = slice.label->kernel && *slice.label->kernel < kernels_.size();
    return has_row ? kernels_[*slice.label->kernel].full_name
                   : slice.label->full_name.value_or(slice.name);
  }

  int process_named(const std::string& name) {
    const auto [known, is_new] = processes_.try_emplace(name, count_ + 1);
    if (is_new)
      add_name("process_name", ++count_, 0,
               join({name, timeline_.title, run_.start.device.name, run_.early_end()}, " · "));
    return known->second;
  }
  int process_of(const Slice& slice) {
    const bool has_several = slice.label && timeline_.processes.size() > 1;
    return process_named(
        has_several ? timeline_.processes[timeline_.lanes[slice.label->lane].process] : "");
  }

  std::string track_name(const Slice& slice) {
    // In the order of LaneKind.
    constexpr std::array kNamesOfLanes{"Steps", "Timers", "GPU idle", "Ranges", "Host", "Stream"};
    const TimelineLane lane =
        slice.label ? timeline_.lanes[slice.label->lane]
                    : TimelineLane{.kind = slice.kind == SpanKind::work    ? LaneKind::stream
                                           : slice.kind == SpanKind::timer ? LaneKind::timers
                                                                           : LaneKind::thread,
                                   .number = static_cast<std::size_t>(std::max(slice.stream, 0))};
    if (lane.kind == LaneKind::stream)
      return !lane.name.empty()
                 ? lane.name
                 : fmt::format(
                       "Stream {}",
                       streams_.try_emplace(slice.stream, streams_.size() + 1).first->second);
    const std::string name = kNamesOfLanes.at(static_cast<std::size_t>(lane.kind));
    return lane.number == 0 || lane.kind == LaneKind::steps
               ? name
               : join({fmt::format("{}, thread {}", name, lane.number + 1), lane.name}, ", ");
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
  std::deque<SpanLabel> access_labels_;
  const std::size_t first_access_;  ///< From there on, the slices are the races', in pairs.
  const std::vector<Slice> slices_;
  const std::vector<int> tracks_;
  std::span<const KernelTotals> kernels_;  ///< Of the last run.
  std::map<std::string, int> processes_;
  std::map<int, std::size_t> streams_;
};

}  // namespace

std::string format_chrome_trace(const Recording& recording) {
  Json events = Json::array();
  int process = 0;
  bool is_whole = true;
  for (const Run& run : recording.runs) {
    for (const Timeline& timeline : run.timelines) {
      trace::SpanList list = slices_of(timeline);
      is_whole = is_whole && list.is_whole;
      PerfettoWriter(events, process, run, timeline, std::move(list.spans)).write();
    }
  }
  // A program that never used the GPU has an empty trace.
  const auto ran_program = [](const Run& run) { return run.job().runs_program; };
  if (process == 0 && std::ranges::none_of(recording.runs, ran_program))
    throw InputError("There is no timeline to write as a trace.");
  Json trace{{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}};
  for (const Run& run : recording.runs) {
    if (!run.early_end().empty()) trace["otherData"]["incomplete"] = early_end_sentence(run);
  }
  if (!is_whole)
    trace["otherData"]["excerpt"] = fmt::format(
        "This is about {} spans of a longer timeline. For others, use show with --steps, or with "
        "--delay and --duration.",
        format_count(kMostSlices));
  return format_json(trace, Layout::one_line) + "\n";
}

}  // namespace syncscope
