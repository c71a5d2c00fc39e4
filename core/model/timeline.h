#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/chart.h"
#include "core/model/names.h"
#include "core/model/profile.h"
#include "core/model/units.h"
#include "core/model/work_kind.h"

namespace syncscope {

enum class SpanKind {
  call,
  blocked,
  work,
  timer,
  host,  ///< What the host did in a long pause between two calls.
  idle,  ///< Of the GPU, with one cause.
  range,
  step,
};
template <>
inline constexpr std::array<std::string_view, 8> kNames<SpanKind>{
    "call", "blocked", "work", "timer", "host", "idle", "range", "step"};

template <>
inline constexpr std::array<std::string_view, 5> kNames<WorkKind>{
    "kernel", "copy", "pageable-upload", "pageable-download", "memset"};

/// A stretch of time on the host's clock.
struct Span {
  SpanKind kind = SpanKind::call;
  std::string name;
  Duration start{};
  Duration end{};
  int stream = 0;  ///< For work: its lane. For a call or a timer: its thread's.
  int cause = -1;  ///< For work: the index of the call that queued it.
  std::optional<std::string> location;  ///< For a user's timer, as reports show it.
  std::optional<Tone> tone;             ///< Of the verdict on it.

  Duration length() const { return end - start; }
  bool operator==(const Span&) const = default;
};

/// The id of a profile's timeline. Version 0.1 listed its synchronisations as timers.
inline constexpr const char* kProfileTimeline = "profile";

/// In the order in which a process's lanes are shown. A GPU's lane holds its idle stretches.
enum class LaneKind { steps, timers, gpu, ranges, thread, stream };
template <>
inline constexpr std::array<std::string_view, 6> kNames<LaneKind>{"steps",  "timers", "gpu",
                                                                  "ranges", "thread", "stream"};

struct TimelineLane {
  LaneKind kind = LaneKind::thread;
  std::size_t process = 0;
  std::string name;                 ///< Of the thread or the stream, if it has one.
  std::size_t number = 0;           ///< Of the thread, from 0.
  std::size_t depth = 0;            ///< Of ranges.
  std::optional<std::size_t> loop;  ///< Of steps: an index into the profile's loops.

  bool operator==(const TimelineLane&) const = default;
};

/// What a profile knows of the host, for a call, a pause or an idle stretch.
struct HostTraits {
  HostActivity activity = HostActivity::own_code;
  std::string detail;         ///< See IdleCause.
  bool is_waiting = false;    ///< For a loader's workers, which are no faster if the host is.
  bool is_unsampled = false;  ///< The location is only that of the next CUDA call.
  bool is_native = false;     ///< No script made the call.

  bool operator==(const HostTraits&) const = default;
};

/// What the packed spans of one kind on one lane have in common.
struct SpanLabel {
  SpanKind kind = SpanKind::call;
  std::size_t lane = 0;
  std::string name;
  std::optional<Location> location;
  std::optional<Tone>
      tone;  ///< A timer's verdict. A failed call is bad, an unsteady step doubtful.
  std::optional<HostTraits> host;
  std::optional<WorkKind> work;
  std::optional<std::size_t> path;       ///< Among the profile's.
  std::optional<std::size_t> kernel;     ///< Among the rows of the program's last run.
  std::optional<std::string> full_name;  ///< Of a kernel that has no row.

  bool operator==(const SpanLabel&) const = default;
};

/// Some thousand spans of one process, compressed. Copies of a run share them.
struct SpanBlock {
  std::shared_ptr<const std::string> bytes = std::make_shared<const std::string>();

  bool operator==(const SpanBlock& other) const {
    return bytes == other.bytes || *bytes == *other.bytes;
  }
};

/// One of the two accesses of a race. The host's own read or write has no length.
struct RacingAccess {
  std::size_t lane = 0;
  Duration start{};
  Duration end{};
  Location location;
  std::string action;  ///< "The host reads"

  bool operator==(const RacingAccess&) const = default;
};

/// The order that a program needs between two accesses, and lacks. The earlier one was queued
/// first, and may have run last. Its finding has this id and the same two locations.
struct MissingEdge {
  std::string id;
  RacingAccess earlier;
  RacingAccess later;
  bool is_suspicion = false;

  bool operator==(const MissingEdge&) const = default;
};

/// Host calls, the work that they queued, and the stretches that timers read. A few are listed as
/// spans. A program's are packed into blocks, which core/timeline writes and reads.
struct Timeline {
  std::string id;
  std::string title;
  std::string source;  ///< What timed the work: CUPTI or events.
  std::vector<Span> spans;
  std::vector<std::string> processes;
  std::size_t main_process = 0;  ///< The one that a profile's figures are of.
  std::vector<TimelineLane> lanes;
  std::vector<SpanLabel> labels;
  std::vector<SpanBlock> blocks;
  /// Only on its way to a Run: its blocks follow so many of those that the run has for this id.
  std::size_t first_block = 0;
  std::vector<MissingEdge> edges;  ///< The first of each finding's races.

  bool empty() const { return spans.empty() && blocks.empty(); }
  bool operator==(const Timeline&) const = default;
};

}  // namespace syncscope
