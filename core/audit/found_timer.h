#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/model/audited_timer.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// One use of a timer, on the host's clock.
struct Use {
  Time from{};
  Time to{};
  std::optional<Duration> read;  ///< None if the program asked for it, and was refused.
  // Only events have the rest.
  Time asked_at{};
  std::uint32_t error = 0;  ///< Of that refusal.
  /// An earlier record of its start event that was meant to start it, and was overwritten.
  std::optional<Time> first_start;
  bool is_captured = false;       ///< They were recorded into a graph, which it launches.
  bool is_part_of_graph = false;  ///< Which has work outside them.
};

/// Why a timer cannot hold the work that it stands around.
enum class Deferral : std::uint8_t { none, coroutine, tracing, capture, unknown };

struct FoundTimer {
  Site open;  ///< The program's own frames at each end.
  Site close;
  std::size_t thread = 0;
  TimerSource means = TimerSource::clock;
  std::vector<Use> uses;
  PairedBy pairing = PairedBy::program;
  Deferral deferral = Deferral::none;
  /// How far the program's own arithmetic may be off, in nanoseconds.
  double rounding = 1.5;
  bool is_in_library = false;  ///< The program called a package to time its code.
  /// It counts only if it is printed: a library's own, a time limit, or any two reads at all.
  bool is_candidate = false;
  double cost = 0;      ///< How unlikely a candidate is, in bits. See Fit.
  NameId function = 0;  ///< The one that a profiler timed.
};

/// How many calls deep each site lies below the innermost function that holds both.
std::pair<int, int> depths_below_shared(const Site& a, const Site& b);

/// Where a timer starts and stops, in that function.
std::pair<Frame, Frame> ends_of(const Site& open, const Site& close);

/// With no uses yet. `first` is one of its reads.
FoundTimer clock_timer(const ProcessTrace& process, std::size_t thread, const Read& first,
                       Site open, Site close);

inline Use use_between(const Read& open, const Read& close) {
  return {open.at, close.at, std::max(close.value - open.value, Time{})};
}

}  // namespace syncscope::trace
