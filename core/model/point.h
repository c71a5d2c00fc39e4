#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/case.h"
#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

enum class Status { ok, failed, wrong_result, out_of_memory, timeout, unsupported, cancelled };
template <>
inline constexpr std::array<std::string_view, 7> kNames<Status>{
    "ok", "failed", "wrong-result", "out-of-memory", "timeout", "unsupported", "cancelled"};

/// Whether a status means that something went wrong, rather than that it was not tried.
constexpr bool is_failure(Status status) {
  return status != Status::ok && status != Status::unsupported && status != Status::cancelled;
}

/// Why a point has no time, where that decides what is measured next.
enum class NoTimeReason { events_miss_work, call_synchronises, launch_overran, not_launched };
template <>
inline constexpr std::array<std::string_view, 4> kNames<NoTimeReason>{
    "events-miss-work", "call-synchronises", "launch-overran", "not-launched"};

/// How far a launch can be taken for its author's.
enum class Launch { given, guessed, doubtful };
template <>
inline constexpr std::array<std::string_view, 3> kNames<Launch>{"given", "guessed", "doubtful"};

/// What stands beside each time of such a launch. Empty for one that was given.
std::string caveat_of(Launch launch);

/// What one launch does.
struct Work {
  double bytes = 0;  ///< The least that must be read and written.
  double flops = 0;
  Bytes footprint;  ///< The size of its buffers.

  bool operator==(const Work&) const = default;
};

struct Interval {
  Duration low{};
  Duration high{};

  bool holds(Duration time) const { return time >= low && time <= high; }
  bool operator==(const Interval&) const = default;
};

struct Quartiles {
  Duration lower{};
  Duration middle{};
  Duration upper{};
  bool operator==(const Quartiles&) const = default;
};

/// Another tool's file may give no more than the time, and then the count is 0.
struct Summary {
  std::size_t count = 0;
  Duration median{};
  std::optional<Duration> mean;
  std::optional<Duration> stddev;
  std::optional<Duration> min;
  std::optional<Duration> max;
  std::optional<Interval> interval;  ///< Bounds the median at 95%; one sample gives none.
  std::size_t outliers = 0;
  std::optional<Quartiles> quartiles;  ///< From a tool whose own result is the mean.

  Interval bounds() const { return interval.value_or(Interval{median, median}); }

  bool operator==(const Summary&) const = default;
};

/// Whether a clock's tick is longer than the precision that a short time is measured to.
constexpr bool is_coarse(Duration tick) { return tick > Duration{0.1}; }

/// A card reports only some of these.
struct Sensors {
  std::optional<double> sm_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> celsius;
  std::optional<double> watts;
  std::vector<std::string> throttling;
  std::optional<double> cap_watts;  ///< The power cap.

  bool operator==(const Sensors&) const = default;
};

/// A case, as one timer read it.
struct Point : Case {
  std::string timer;
  Status status = Status::ok;
  std::string note;
  Work work;
  std::vector<Duration> samples;   ///< As read, in order.
  Duration correction{};           ///< Taken off each sample in the summary.
  std::optional<Summary> summary;  ///< Only a point that is `ok` has one.
  bool settled = true;             ///< False when time ran out before the asked precision.
  std::optional<Sensors> sensors;
  Launch launch = Launch::given;
  Duration correction_error{};  ///< Bounds the correction at 95%.
  Duration tick{};              ///< The step in which its samples were read; zero if none is known.
  std::optional<NoTimeReason> reason;
  std::optional<double> joules;  ///< Of one launch, by the sustained timer.

  std::vector<Duration> corrected_samples() const;

  std::string note_with_caveat() const;
  bool operator==(const Point&) const = default;
};

/// A case and its time in each round of some InterleavedRounds.
struct InterleavedCase : Case {
  std::vector<Duration> rounds;

  bool operator==(const InterleavedCase&) const = default;
};

/// Cases that came out close, timed again one after another in rounds, so that a drift in the
/// machine's speed reaches them all alike.
struct InterleavedRounds {
  std::string timer;
  std::vector<InterleavedCase> candidates;

  bool operator==(const InterleavedRounds&) const = default;
};

/// Bytes a second at the median; none for a point with no time or no bytes.
std::optional<double> bandwidth_of(const Point& point);
std::optional<double> flop_rate_of(const Point& point);

/// "SM 1,980 MHz · 41 °C · 132 W"
std::string format_sensors(const Sensors& sensors);

}  // namespace syncscope
