#pragma once

#include <string>
#include <vector>

#include "core/audit/measurement.h"
#include "core/audit/timer_intent.h"
#include "core/findings/make_finding.h"

namespace syncscope::trace {

/// Where a synchronisation would fix a bug.
enum class Fix { none, before_start, before_stop, after_stop };

/// A bug's finding, and which work and which part of a measurement it quotes.
struct BugFinding {
  KindWith<"location", "read", "function", "work", "time", "count", "error", "zero", "buffers">
      kind;
  NameId Measurement::*work = &Measurement::longest_work;
  Duration Measurement::*time = &Measurement::busy;
  Fix fix = Fix::none;
  bool has_truth = true;
  bool is_of_mean = false;
};

/// What is known of a timer beside its measurements.
struct TimerContext {
  Intent intent;
  PairedBy pairing = PairedBy::program;
  bool is_timed_warm =
      false;  ///< Its cold work is timed again, by its own line or beside a "first".
  std::size_t without_work =
      0;                 ///< Measurements that are averaged with these, and hold no GPU work.
  std::string misprint;  ///< What is wrong with the arithmetic that leads to a printed time.
  std::string doubt;     ///< What may be.
};

/// The measurements of one timer that show a bug.
struct Evidence {
  const BugFinding* finding = nullptr;
  std::vector<const Measurement*> measurements;
};

struct Judgement {
  Soundness verdict = Soundness::sound;
  std::string note;
  std::vector<Evidence> bugs;  ///< With what is only noted.
};

/// A timer is wrong only if enough of its measurements show a bug, and nothing explains it.
Judgement judge_timer(const std::vector<Measurement>& measurements, const TimerContext& context);

}  // namespace syncscope::trace
