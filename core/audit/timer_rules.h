#pragma once

#include "core/audit/pairing.h"
#include "core/audit/reading.h"
#include "core/model/audit.h"

namespace syncscope::audit {

enum class Fault { stopped_early, copy_billed, first_call, allocation };

/// The readings of one timer that show a fault.
struct Evidence {
  Fault fault;
  std::vector<Reading> readings;
};

struct Judgement {
  Soundness verdict = Soundness::sound;
  std::string note;
  std::vector<Evidence> faults;
};

/// A timer is wrong only if at least half of its readings show a fault, and nothing explains it.
Judgement judge_timer(const std::vector<Reading>& readings, Doubt doubt);

/// What the reading would have been without that fault, or without any of them.
Duration truth_without(Fault fault, const Reading& reading);
Duration truth_of(const Reading& reading, const std::vector<Evidence>& faults);

}  // namespace syncscope::audit
