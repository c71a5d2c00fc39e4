#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/chart.h"
#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

enum class SpanKind { call, blocked, work, timer };
template <>
inline constexpr std::array<std::string_view, 4> kNames<SpanKind>{"call", "blocked", "work",
                                                                  "timer"};

/// A stretch of time on the host's clock.
struct Span {
  SpanKind kind = SpanKind::call;
  std::string name;
  Duration start{};
  Duration end{};
  int stream = 0;  ///< For work: its lane. For a call or a timer: its thread's.
  int cause = -1;  ///< For work: the index of the call that queued it.
  std::optional<std::string>
      location;              ///< For a user's timer or synchronisation, as reports show it.
  std::optional<Tone> tone;  ///< Of the verdict on it.

  Duration length() const { return end - start; }
  bool operator==(const Span&) const = default;
};

/// The id of a profile's timeline, whose spans of the kind `timer` are its synchronisations.
inline constexpr const char* kProfileTimeline = "profile";

/// A thread or a stream of a program.
struct LaneName {
  std::string process;  ///< Empty if there is only one.
  std::string name;

  bool operator==(const LaneName&) const = default;
};

/// Host calls, the work that they queued, and the stretches that timers read.
struct Timeline {
  std::string id;
  std::string title;
  std::string source;  ///< What timed the work: CUPTI or events.
  std::vector<Span> spans;
  // A program's has these too.
  std::vector<Span> ranges;  ///< Its own, on the lanes of its threads.
  std::vector<Span> steps;   ///< On the first lane of each process's streams.
  std::vector<LaneName> threads;
  std::vector<LaneName> streams;
  std::map<std::string, std::string> full_names;  ///< Of the kernels, by the spans' names.

  bool operator==(const Timeline&) const = default;
};

}  // namespace syncscope
