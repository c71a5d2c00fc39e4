#include "core/audit/timer_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/audit/timer_symptoms.h"
#include "core/findings/audit_kinds.h"
#include "core/findings/timed_work_kinds.h"
#include "core/model/format.h"

namespace syncscope::trace {
namespace {

/// How many measurements must show a bug. A bug of some kinds cannot come from noise.
enum class Needed { any, some, half, most };

using Symptom = bool (*)(const Measurement&);

struct BugRule {
  Symptom shows;
  Needed needed;
  const char* note;
  BugFinding finding;
  bool Intent::*meant = nullptr;  ///< The program may say that it times just this.
};

template <Deferral kDeferral>
bool is_deferred(const Measurement& timed) {
  return timed.deferral == kDeferral;
}

bool times_tuning(const Measurement& timed) {
  return times_start_up(timed) && 2 * timed.tuning > timed.start_up;
}
bool times_first_call(const Measurement& timed) {
  return times_start_up(timed) && !times_tuning(timed) && !precedes_its_work(timed);
}

using M = Measurement;

// clang-format off
constexpr std::array kBugRules{
    BugRule{stops_early, Needed::half, "It stops before its work ends",
            {kTimerStoppedEarly, &M::late_work, &M::left_out, Fix::before_stop}, &Intent::launch},
    BugRule{is_deferred<Deferral::coroutine>, Needed::half, "It stops before its coroutine or generator runs",
            {kTimerAroundCoroutine}},
    BugRule{is_deferred<Deferral::tracing>, Needed::half, "It runs while its function is traced",
            {kTimerWhileTracing}, &Intent::start_up},
    BugRule{is_deferred<Deferral::capture>, Needed::half, "It runs while its launches are captured",
            {kTimerWhileCapturing}, &Intent::start_up},
    BugRule{is_deferred<Deferral::unknown>, Needed::half, "It waits before anything is launched",
            {kTimerWaitsForNothing}, &Intent::latency},
    BugRule{copy_includes_kernel, Needed::half, "It includes an earlier kernel",
            {kTimedCopyIncludesKernel, &M::earlier_work, &M::backlog, Fix::before_start}},
    BugRule{includes_earlier_work, Needed::half, "It includes earlier work",
            {kTimerIncludesEarlierWork, &M::earlier_work, &M::backlog, Fix::before_start}},
    BugRule{times_first_call, Needed::most, "It includes start-up",
            {.kind = kTimerIncludesStartUp, .time = &M::start_up}, &Intent::start_up},
    BugRule{times_tuning, Needed::most, "It includes tuning",
            {.kind = kTimerIncludesTuning, .time = &M::start_up}, &Intent::start_up},
    BugRule{times_allocation, Needed::half, "It includes allocation",
            {.kind = kTimerIncludesAllocation, .time = &M::allocation}, &Intent::allocation},
    BugRule{misses_work, Needed::some, "Its events miss work on another stream",
            {.kind = kEventsMissWork, .time = &M::span}},
    BugRule{is_not_ready, Needed::any, "It is read before its stop event completes",
            {.kind = kEventsReadTooEarly, .time = &M::span, .fix = Fix::after_stop}},
    BugRule{has_no_time, Needed::any, "Its events give no time", {kEventsGiveNoTime}},
    BugRule{restarts, Needed::half, "Its start event is recorded again before it is read",
            {.kind = kStartEventOverwritten, .time = &M::whole}},
    BugRule{times_the_launch, Needed::half, "It mostly measures launch overhead",
            {kEventsTimeTheLaunch}, &Intent::launch},
    BugRule{waits_for_each, Needed::half, "It waits for each short launch",
            {kTimerWaitsForEachLaunch}, &Intent::latency},
    BugRule{misses_capture, Needed::any, "A kernel is missing from its graph",
            {kTimedGraphLacksKernel, &M::escaped_kernel, &M::escaped}},
    BugRule{stands_still, Needed::half, "Its clock does not advance while the host waits",
            {.kind = kTimerReadsCpuTime, .time = &M::length}},
    BugRule{is_slowed_by_blocking, Needed::half, "Each launch in it blocks", {kTimedLaunchesBlock}},
    BugRule{runs_debug_code, Needed::any, "It times a debug build", {kTimedDebugBuild, &M::debug_kernel}},
    BugRule{holds_profiler, Needed::half, "It includes a profiler", {kTimerIncludesProfiler}, &Intent::profiler},
    BugRule{times_empty_kernel, Needed::half, "Its kernel is empty", {kTimedKernelIsEmpty}, &Intent::latency},
    BugRule{does_less_than_warm_up, Needed::half, "Its launches do far less than the first one did",
            {.kind = kTimedLaunchesDoLess, .time = &M::warm_up}},
    BugRule{shares_gpu, Needed::half, "Another process used the GPU meanwhile", {kTimedGpuIsShared}}};

constexpr BugFinding kColdMean{.kind = kTimersMeanIncludesStartUp, .time = &M::start_up, .is_of_mean = true};

// What the same work takes on cold data, or on other data, was not seen.
constexpr std::array<std::pair<Symptom, BugFinding>, 3> kNoteRules{{
    {stays_in_cache, {.kind = kTimedDataStaysInL2, .has_truth = false}},
    {runs_on_zeros, {.kind = kTimedDataIsZero,  .has_truth = false}},
    {follows_idle_spell, {.kind = kTimerFollowsIdleSpell, .time = &M::idle_before}}}};
// clang-format on

struct DoubtRule {
  Symptom shows;
  const char* note;
};

// The first that holds for half of the measurements is given.
constexpr std::array kDoubtRules{
    DoubtRule{[](const Measurement& r) { return r.sharing == Sharing::ranks; },
              "Another process of the program used the same GPU meanwhile."},
    DoubtRule{
        [](const Measurement& r) { return r.sharing == Sharing::unknown; },
        "Another process has a context on the GPU, and it was not seen whether that was idle."},
    DoubtRule{[](const Measurement& r) { return overhangs(r) && r.is_timed_apart; },
              "It stops before its work ends, but another timer waits for that work."},
    DoubtRule{[](const Measurement& r) { return overhangs(r) && r.is_borrowed; },
              "Work from other threads was still running when it stopped."},
    DoubtRule{[](const Measurement& r) { return overhangs(r) && overlaps_on_purpose(r); },
              "Its work was still running when it stopped, which is correct only if it is meant to "
              "time the host."},
    DoubtRule{[](const Measurement& r) { return overhangs(r) && waits_for_part(r); },
              "It waits for some work, but more was still running when it stopped."},
    DoubtRule{overhangs,
              "It does not wait for its work, though that made little difference in this run."},
    DoubtRule{[](const Measurement& r) { return reads_under_its_work(r) && !r.is_timed_apart; },
              "Its events time one stream, while work on another takes longer."},
    DoubtRule{follows_idle_spell, "It starts after a pause, and includes waking up from that."},
    DoubtRule{runs_on_zeros, "Its kernel runs on zeros."},
    DoubtRule{is_mostly_idle,
              "The GPU waits for the host for most of it, which is correct only if it is meant to "
              "include the host's time."},
    DoubtRule{[](const Measurement& r) { return matters(r.backlog, 20, 0.05, r.length); },
              "It includes the end of some work that was launched before it started."},
    DoubtRule{differs_from_wall, "It measures CPU time, which is not the elapsed time."},
    DoubtRule{runs_blocking,
              "CUDA_LAUNCH_BLOCKING is set, though that made little difference in this run."},
    DoubtRule{[](const Measurement& r) { return !r.has_waited; },
              "Its work happened to finish before it stopped, but it does not synchronise."}};

Evidence evidence_of(const BugFinding& finding, const std::vector<Measurement>& measurements,
                     Symptom shows) {
  Evidence evidence{&finding};
  for (const Measurement& timed : measurements) {
    if (shows(timed)) evidence.measurements.push_back(&timed);
  }
  return evidence;
}

bool is_reached(Needed needed, std::size_t count, std::size_t all) {
  const std::array least{std::size_t{1}, (all + 9) / 10, (all + 1) / 2, all / 2 + 1};
  return count >= least.at(static_cast<std::size_t>(needed));
}

/// The audit slows the host, though by less than it takes anyway.
bool nearly_keeps_ahead(const Evidence& evidence) {
  const auto count = std::ranges::count_if(evidence.measurements, [](const Measurement* timed) {
    return timed->head_start > timed->idle_before + timed->idle;
  });
  return is_reached(Needed::most, static_cast<std::size_t>(count), evidence.measurements.size());
}

class TimerJudge {
 public:
  TimerJudge(const std::vector<Measurement>& measurements, const TimerContext& context)
      : measurements_(measurements), context_(context) {}

  void apply(const BugRule& rule) {
    Evidence evidence = evidence_of(rule.finding, measurements_, rule.shows);
    const std::size_t count = evidence.measurements.size();
    if (count == 0) return;
    const std::size_t all = measurements_.size() + context_.without_work;
    const std::string doubt = doubt_about(rule, evidence);
    const std::string share =
        fmt::format("{} in {} of {}", rule.note, count, format_plural(all, "measurement"));
    const bool is_cold = rule.meant == &Intent::start_up;
    // Among many measurements, a rare one is an outlier that no median would see.
    constexpr std::size_t kRare = 50;
    if (is_reached(rule.needed, count, all)) {
      doubt.empty() ? add_bug(rule.note, std::move(evidence))
                    : doubts_.push_back(fmt::format("{}, {}.", rule.note, doubt));
    } else if (doubt.empty() && is_cold && inflates_mean(evidence)) {
      add_bug(share + ", which inflates their mean",
              evidence_of(kColdMean, measurements_,
                          [](const Measurement& timed) { return timed.is_averaged; }));
    } else if (is_cold || count * kRare >= measurements_.size()) {
      doubts_.push_back(share + ".");
    }
  }

  Judgement finish() && {
    if (std::ranges::any_of(measurements_, &Measurement::has_failed_launch))
      wrongs_.emplace_back("A launch in it failed.");
    for (const auto& [shows, finding] : kNoteRules) {
      if (wrongs_.empty() && is_usual(shows))
        judgement_.bugs.push_back(evidence_of(finding, measurements_, shows));
    }
    if (!context_.misprint.empty()) wrongs_.push_back(context_.misprint);
    if (doubts_.empty() && std::ranges::any_of(measurements_, &Measurement::lacks_end))
      doubts_.emplace_back("Some of its work was not recorded, or is a part of a graph.");
    for (const DoubtRule& rule : kDoubtRules) {
      if (doubts_.empty() && is_usual(rule.shows)) doubts_.emplace_back(rule.note);
    }
    if (!context_.doubt.empty()) doubts_.push_back(context_.doubt);
    std::vector<std::string>& notes = wrongs_.empty() ? doubts_ : wrongs_;
    if (context_.pairing == PairedBy::inference) notes.emplace_back(kPairIsInferred);
    if (!notes.empty())
      judgement_.verdict = wrongs_.empty() ? Soundness::doubtful : Soundness::wrong;
    if (is_usual(is_slowed_by_tracing))
      notes.emplace_back(
          "Tracing slows its many short launches, so it has no true time, and measures less "
          "without the audit.");
    judgement_.note = join(notes, " ");
    return std::move(judgement_);
  }

 private:
  bool is_usual(Symptom shows) const {
    return is_reached(Needed::half,
                      static_cast<std::size_t>(std::ranges::count_if(measurements_, shows)),
                      measurements_.size());
  }

  /// Why a bug that the measurements show may be none. Empty if there is no such reason.
  std::string doubt_about(const BugRule& rule, const Evidence& evidence) const {
    const Measurement& middle = *evidence.measurements[evidence.measurements.size() / 2];
    const bool is_cold = rule.meant == &Intent::start_up || rule.meant == &Intent::allocation;
    if (is_cold && (context_.is_timed_warm || context_.intent.start_up))
      return "but the program seems to time its first call on purpose";
    if (rule.meant && context_.intent.*rule.meant) return "but its label says that this is meant";
    if (rule.shows == stops_early && middle.is_wait_timed)
      return "but the synchronisation is timed too, so it may time the launch on purpose";
    if (rule.shows == times_the_launch && nearly_keeps_ahead(evidence))
      return "but the work that is queued before it may hide that when the audit does not slow the "
             "host";
    if (std::ranges::any_of(measurements_, &Measurement::is_printed) &&
        std::ranges::none_of(evidence.measurements, &Measurement::is_printed))
      return "but not in what the program prints";
    return {};
  }

  /// A median would hide a cold first measurement, and a mean does not.
  bool inflates_mean(const Evidence& cold) const {
    Duration start_up{};
    Duration all{};
    for (const Measurement* timed : cold.measurements)
      start_up += timed->is_averaged ? timed->start_up : Duration{};
    for (const Measurement& timed : measurements_)
      all += timed.is_averaged ? timed.length : Duration{};
    return matters(start_up, 50, 0.2, all);
  }

  void add_bug(const std::string& note, Evidence evidence) {
    wrongs_.push_back(note + ".");
    judgement_.bugs.push_back(std::move(evidence));
  }

  const std::vector<Measurement>& measurements_;
  const TimerContext& context_;
  Judgement judgement_;
  std::vector<std::string> wrongs_;
  std::vector<std::string> doubts_;
};

}  // namespace

Judgement judge_timer(const std::vector<Measurement>& measurements, const TimerContext& context) {
  TimerJudge judge(measurements, context);
  for (const BugRule& rule : kBugRules) judge.apply(rule);
  return std::move(judge).finish();
}

}  // namespace syncscope::trace
