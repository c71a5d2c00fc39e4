#include "core/audit/timer_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"

namespace syncscope::audit {
namespace {

/// Whether a part is both long enough to be sure of and a large enough share to matter.
bool matters(Duration part, double least_microseconds, double least_share, Duration whole) {
  return part.count() >= least_microseconds && part >= least_share * whole;
}

bool overhangs(const Reading& reading) { return reading.overhang > Duration{}; }

/// A timer round work on the host, while the GPU runs.
bool overlaps_on_purpose(const Reading& reading) {
  return matters(reading.host_tail, 1000, 0.5, reading.length);
}

/// A pipeline waits for one batch while the next one runs.
bool waits_for_part(const Reading& reading) {
  return matters(reading.blocked, 50, 0.5, reading.length);
}

bool stops_early(const Reading& reading) {
  // A copy that is left running is often a prefetch, so it must be most of the time.
  const double share = reading.has_kernel ? 0.1 : 1;
  return overhangs(reading) && !overlaps_on_purpose(reading) && !waits_for_part(reading) &&
         !reading.is_borrowed &&
         matters(reading.covered - reading.length, 2, share, reading.length);
}

bool has_backlog(const Reading& reading) {
  return matters(reading.backlog, 20, 0.2, reading.length);
}

bool bills_a_copy(const Reading& reading) { return !reading.has_kernel && has_backlog(reading); }

/// One that holds other timers is meant to cover everything.
bool times_kernels(const Reading& reading) { return reading.has_kernel && !reading.holds_timers; }

bool times_start_up(const Reading& reading) {
  return times_kernels(reading) && matters(reading.start_up, 100, 0.2, reading.covered);
}

bool times_allocation(const Reading& reading) {
  // Start-up is noisy, and a timer that includes it is wrong already, so less will do there.
  const double share = times_start_up(reading) ? 0.02 : 0.1;
  return times_kernels(reading) &&
         matters(reading.allocation, 20, share,
                 reading.covered - std::max(reading.start_up, reading.cold));
}

bool misses_idle_time(const Reading& reading) {
  return reading.is_processor_time &&
         matters(std::chrono::abs(reading.length - reading.read), 50, 0.2, reading.length);
}

struct FaultRule {
  Fault fault;
  bool (*shows)(const Reading&);
  const char* note;
};

constexpr std::array kFaultRules{
    FaultRule{Fault::stopped_early, stops_early, "It stops before its work ends"},
    FaultRule{Fault::copy_billed, bills_a_copy, "It includes an earlier kernel"},
    FaultRule{Fault::first_call, times_start_up, "It includes CUDA's start-up"},
    FaultRule{Fault::allocation, times_allocation, "It includes allocation"}};

struct DoubtRule {
  bool (*shows)(const Reading&);
  const char* note;
};

// The first that holds for half of the readings is given.
constexpr std::array kDoubtRules{
    DoubtRule{[](const Reading& r) { return r.lacks_end; },
              "The end of its work was not recorded."},
    DoubtRule{[](const Reading& r) { return overhangs(r) && r.is_borrowed; },
              "Work from other threads was still running when it stopped."},
    DoubtRule{[](const Reading& r) { return overhangs(r) && overlaps_on_purpose(r); },
              "Its work was still running when it stopped, which is right only if it is meant to "
              "time the host."},
    DoubtRule{[](const Reading& r) { return overhangs(r) && waits_for_part(r); },
              "It waits for some work, but more was still running when it stopped."},
    DoubtRule{overhangs, "It does not wait for its work, though that changed little here."},
    DoubtRule{has_backlog, "It includes the rest of a kernel that was launched before it started."},
    DoubtRule{misses_idle_time, "It reads processor time, which is not the time that passed."},
    DoubtRule{[](const Reading& r) { return !r.has_waited; },
              "Its work ended in time, but nothing in it waits for that."}};

bool is_half_of(std::ptrdiff_t count, const std::vector<Reading>& readings) {
  return 2 * count >= std::ssize(readings);
}

/// Why a fault that the readings show may be none. Empty if there is no such reason.
std::string excuse_for(Fault fault, Doubt doubt) {
  // A read that is left over after a copy is good evidence that the copy is timed.
  if (doubt == Doubt::guessed && fault != Fault::copy_billed)
    return "but these two reads may not be one timer";
  if (doubt == Doubt::timestamp) return "but its first read looks like a timestamp for a log";
  if (doubt == Doubt::split && fault == Fault::stopped_early)
    return "but the wait is timed too, so it may time the launch on purpose";
  return {};
}

std::string first_doubt(const std::vector<Reading>& readings) {
  for (const DoubtRule& rule : kDoubtRules) {
    if (is_half_of(std::ranges::count_if(readings, rule.shows), readings)) return rule.note;
  }
  return {};
}

}  // namespace

Judgement judge_timer(const std::vector<Reading>& readings, Doubt doubt) {
  Judgement judgement;
  std::vector<std::string> wrongs;
  std::vector<std::string> doubts;
  for (const FaultRule& rule : kFaultRules) {
    Evidence evidence{rule.fault};
    std::ranges::copy_if(readings, std::back_inserter(evidence.readings), rule.shows);
    if (evidence.readings.empty()) continue;
    const bool is_usual = is_half_of(std::ssize(evidence.readings), readings);
    const std::string excuse = excuse_for(rule.fault, doubt);
    // Among many readings, a rare one is an outlier that no median would see.
    constexpr std::size_t kRare = 50;
    if (!is_usual && rule.fault != Fault::first_call &&
        evidence.readings.size() * kRare < readings.size())
      continue;
    if (!is_usual) {
      doubts.push_back(fmt::format("{} in {} of {}.", rule.note, evidence.readings.size(),
                                   format_plural(readings.size(), "reading")));
    } else if (!excuse.empty()) {
      doubts.push_back(fmt::format("{}, {}.", rule.note, excuse));
    } else {
      wrongs.push_back(fmt::format("{}.", rule.note));
      judgement.faults.push_back(std::move(evidence));
    }
  }
  if (is_half_of(std::ranges::count_if(readings, &Reading::has_failed_launch), readings))
    wrongs.emplace_back("A launch in it failed.");
  if (doubts.empty()) doubts.push_back(first_doubt(readings));
  judgement.note = join(wrongs.empty() ? doubts : wrongs, " ");
  if (!judgement.note.empty())
    judgement.verdict = wrongs.empty() ? Soundness::doubtful : Soundness::wrong;
  return judgement;
}

Duration truth_without(Fault fault, const Reading& reading) {
  const Duration part = fault == Fault::copy_billed  ? reading.backlog
                        : fault == Fault::first_call ? reading.start_up
                        : fault == Fault::allocation ? reading.allocation
                                                     : Duration{};
  return std::max(reading.covered - part, Duration{});
}

Duration truth_of(const Reading& reading, const std::vector<Evidence>& faults) {
  // With nothing to add, the program's own figure is the more exact.
  Duration truth = overhangs(reading) || reading.is_processor_time ? reading.covered : reading.read;
  for (const Evidence& evidence : faults)
    truth -= reading.covered - truth_without(evidence.fault, reading);
  return std::max(truth, Duration{});
}

}  // namespace syncscope::audit
