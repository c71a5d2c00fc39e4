#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/audit/printed_times.h"
#include "core/audit/timer_rules.h"
#include "core/model/finding.h"

namespace syncscope::trace {

/// What makes a timer the same in each thread and process.
struct TimerKey {
  Location start;
  TimerSource means = TimerSource::clock;
  std::string label;   ///< As it is printed.
  std::string caller;  ///< The location that called its function.

  bool operator<(const TimerKey& other) const {
    return std::tie(start, means, label, caller) <
           std::tie(other.start, other.means, other.label, other.caller);
  }
};

/// Where a timer is in the program.
struct TimerLocation {
  TimerKey key;
  std::string function;  ///< The one that a profiler timed.
  std::string wait;      ///< A line that waits for the GPU; empty where none can be offered.
  Location stop;
  Location after_stop;  ///< The location of the next line.
};

struct JudgedPrint {
  PrintedTime time;
  Misprint misprint;
  bool is_average = false;
};

/// A timer of one thread, with all that was learnt of it.
struct JudgedTimer {
  TimerLocation location;
  PairedBy pairing = PairedBy::program;
  const std::vector<Measurement>& measurements;
  Judgement judgement;
  std::vector<TimerPart> parts;
  std::vector<JudgedPrint> printed;
};

/// Gathers the timers of all threads and processes.
class TimerTotals {
 public:
  void add(const ProcessTrace& process, const JudgedTimer& timer);
  /// `first` is the earliest of its numbers. `key` is empty if it has no timer with GPU work.
  void add_printed(const OutputNumber& first, const std::string& form, PrintedTime time,
                   const TimerKey& key = {});

  // All are in the order in which the program came to them.
  std::vector<AuditedTimer> timers() const;
  std::vector<Finding> findings() const;
  std::vector<PrintedTime> printed() const;

 private:
  struct Tally {
    Time first = Time::max();
    std::size_t count = 0;
    bool is_mean = false;  ///< The program averages its measurements, and the first is cold.
    std::vector<Duration> reads;
    std::vector<Duration> truths;

    void add(const Measurement& timed);
    /// None unless half of the measurements have one.
    std::optional<Duration> median(const std::vector<Duration>& times) const;
    std::optional<Duration> read() const;
  };

  struct TimerTally : Tally {
    AuditedTimer shown;
  };

  struct BugTally : Tally {
    TimerLocation location;
    PairedBy pairing = PairedBy::program;
    std::optional<PrintedNumber> printed;
    Misprint misprint;
    std::string work;
    Measurement middle;
    std::vector<Duration> parts;  ///< What it left out or took in.
  };

  struct PrintedTally {
    OutputNumber first;
    PrintedTime time;
    TimerKey key;
  };

  BugTally& tally_of(const JudgedTimer& timer, const BugFinding* finding);
  std::string name_of_timer(const TimerKey& key) const;
  Finding finding_of(const BugFinding* bug, const BugTally& tally) const;

  std::map<std::pair<TimerKey, Soundness>, TimerTally> timers_;
  std::map<Location, std::set<TimerKey>> keys_;
  std::map<std::pair<TimerKey, const BugFinding*>, BugTally> bugs_;  ///< Null for a misprint.
  std::map<std::pair<TimerKey, std::string>, PrintedTally> printed_;
};

}  // namespace syncscope::trace
