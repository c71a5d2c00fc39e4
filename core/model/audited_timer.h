#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/case.h"
#include "core/model/chart.h"
#include "core/model/location.h"
#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

enum class Soundness { sound, doubtful, wrong, ignored };
template <>
inline constexpr std::array<std::string_view, 4> kNames<Soundness>{"sound", "doubtful", "wrong",
                                                                   "ignored"};

constexpr Tone tone_of(Soundness verdict) {
  constexpr std::array kTones{Tone::good, Tone::doubtful, Tone::bad, Tone::plain};
  return kTones.at(static_cast<std::size_t>(verdict));
}

/// What a program times with.
enum class TimerSource : std::uint8_t { clock, processor_clock, events, progress_bar, profiler };
template <>
inline constexpr std::array<std::string_view, 5> kNames<TimerSource>{
    "clock", "processor-clock", "events", "progress-bar", "profiler"};

/// How it is known that two clock reads, or two events, are one timer.
enum class PairedBy : std::uint8_t {
  inference,
  program,  ///< It was seen to subtract them, or to ask for the time between them.
  output,
};
template <>
inline constexpr std::array<std::string_view, 3> kNames<PairedBy>{"inference", "program", "output"};

enum class PartKind : std::uint8_t { kernel, copy, earlier_work, start_up, allocation, host, idle };
template <>
inline constexpr std::array<std::string_view, 7> kNames<PartKind>{
    "kernel", "copy", "earlier-work", "start-up", "allocation", "host", "idle"};

/// Some of one measurement. The parts before its stop add up to its length.
struct TimerPart {
  PartKind kind = PartKind::host;
  std::string name;
  Duration time{};
  bool is_after_stop = false;  ///< Its own work, which it leaves out.

  bool operator==(const TimerPart&) const = default;
};

/// "main.cu:31", or "main.py:9 (encode)"
inline std::string timer_title(const Location& location, const std::string& name) {
  return name.empty() ? location.text : location.text + " (" + name + ")";
}

/// A timer of the program, with GPU work in it. Times are medians, where they are known.
struct AuditedTimer {
  Location location;
  std::size_t count = 0;
  std::optional<Duration> read;
  std::optional<Duration> truth;
  Soundness verdict = Soundness::sound;
  std::string note;
  TimerSource means = TimerSource::clock;
  Coordinates at;  ///< Of the run that it was seen in, where an audit sweeps the program.
  /// Tells it from the others that start on its line, by its printed label or its caller.
  std::string name;
  std::optional<PairedBy> pairing;  ///< Older recordings have none.
  std::vector<TimerPart> parts;     ///< Of its median measurement, or of their mean.

  std::string title() const { return timer_title(location, name); }
  bool operator==(const AuditedTimer&) const = default;
};

/// One time in the program's output.
struct PrintedNumber {
  std::string line;
  // Its label, its digits and its unit, in bytes of the line.
  std::size_t from = 0;
  std::size_t to = 0;
  std::string heading;            ///< Of a table's cell, which has no label on its line.
  std::optional<Duration> value;  ///< In the unit that it names, or else in the one that fits.
  std::optional<Duration> truth;  ///< The same arithmetic on true times.
  std::size_t line_number = 0;    ///< Among those that its process printed.

  /// "backward 2.1 ms"
  std::string quote() const;

  bool operator==(const PrintedNumber&) const = default;
};

/// A time that the program prints, once or again and again in one form.
struct PrintedTime {
  PrintedNumber typical;
  std::vector<PrintedNumber> numbers;  ///< In order. Of very many, the first and the last.
  std::size_t count = 0;
  Location location;                 ///< Of its timer. Empty if it was not matched.
  std::string name;                  ///< See AuditedTimer.
  std::string arithmetic;            ///< On its measurements: "mean of 10 ÷ 100".
  std::optional<Soundness> verdict;  ///< None unless its timer holds GPU work.
  std::string note;                  ///< Why it has none.
  Coordinates at;

  bool is_matched() const { return !location.text.empty(); }

  bool operator==(const PrintedTime&) const = default;
};

}  // namespace syncscope
