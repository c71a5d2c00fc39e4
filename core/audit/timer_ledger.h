#pragma once

#include <map>

#include "core/audit/timer_rules.h"
#include "core/model/finding.h"

namespace syncscope::audit {

/// Gathers the timers of all threads and processes by their places in the code.
class TimerLedger {
 public:
  void add(const ProcessTrace& process, const std::string& place,
           const std::vector<Reading>& readings, const Judgement& judgement);

  // Both are in the order in which the program came to them.
  std::vector<AuditedTimer> timers() const;
  std::vector<Finding> findings() const;

 private:
  struct Tally {
    Time first = Time::max();
    std::string text;  ///< A timer's note, or the name of the work that a fault concerns.
    std::vector<Duration> reads;
    std::vector<Duration> truths;
    std::vector<Duration> parts;  ///< What a fault left out or took in.

    void add(const Reading& reading, Duration truth);
  };

  static Finding finding_of(Fault fault, const std::string& place, const Tally& tally);

  std::map<std::pair<std::string, Soundness>, Tally> timers_;
  std::map<std::pair<std::string, Fault>, Tally> faults_;
};

}  // namespace syncscope::audit
