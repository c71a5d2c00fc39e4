#include "core/engine/interleaved_runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/ranking.h"
#include "core/findings/make_finding.h"
#include "core/findings/run_kinds.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::size_t kRounds = 12;
/// For launches so long that a round has time for only one sample.
constexpr std::size_t kSlowRounds = 6;
constexpr std::size_t kMostSamplesInARound = 7;

using Timers = std::vector<const TimerKind*>;

struct CloseRace {
  std::vector<const RankedCase*> candidates;
  Timers timers;
};

/// Each round has fresh buffers. Then any number of candidates fits in memory, and none keeps a
/// lucky address. Gives a time for each timer.
std::vector<Duration> time_round(Rig& rig, const Subject& subject, const Timers& timers,
                                 const Sampling& sampling, Tracer* tracer) {
  const Watchdog::Step step(
      rig.watchdog(),
      StepStarted{
          .activity = fmt::format(
              "while {} was timed again",
              join({subject.workload.info().title, format_coordinates(subject.at)}, " at "))});
  CheckedJob job{subject, rig.prepare(subject)};
  // A first launch loads the code, which would hang behind a gate.
  job.launch_time = rig.launch_once(*job.job);
  if (job.launch_time < sampling.time_limit) job.launch_time = rig.launch_once(*job.job);
  std::vector<Duration> times;
  times.reserve(timers.size());
  for (const TimerKind* timer : timers)
    times.push_back(rig.measure(job, *timer, sampling, tracer).summary.value_or(Summary{}).median);
  return times;
}

void interleave(Rig& rig, const std::vector<Sweep>& sweeps, const Plan& plan, const CloseRace& race,
                Tracer* tracer) {
  const std::vector<const RankedCase*>& candidates = race.candidates;
  const double affordable =
      plan.sampling.time_limit / kRounds / std::max(candidates.back()->time(), Duration{1});
  const std::size_t rounds = affordable < 1.0 / 3 ? kSlowRounds : kRounds;
  const Sampling sampling{
      .count = std::clamp<std::size_t>(
          static_cast<std::size_t>(affordable), 1,
          std::min(kMostSamplesInARound, plan.sampling.count.value_or(kMostSamples))),
      .time_limit = plan.sampling.time_limit / kRounds};
  std::vector<InterleavedRounds> results;
  for (const TimerKind* timer : race.timers) {
    InterleavedRounds& result = results.emplace_back(InterleavedRounds{timer->name});
    for (const RankedCase* candidate : candidates)
      result.candidates.push_back({Case(*candidate->point)});
  }
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t place = 0; place < candidates.size(); ++place) {
      // There and back, so that a steady drift favours nobody.
      const std::size_t i = round % 2 == 0 ? place : candidates.size() - 1 - place;
      const Point& point = *candidates[i]->point;
      const Subject subject{*sweep_named(sweeps, point.workload).workload, point.at, point.cache};
      const std::vector<Duration> times = time_round(rig, subject, race.timers, sampling, tracer);
      for (std::size_t timer = 0; timer < times.size(); ++timer)
        results[timer].candidates[i].rounds.push_back(times[timer]);
    }
  }
  for (InterleavedRounds& result : results) rig.emit(std::move(result));
}

/// Two timers share their rounds where the same candidates are close by both, unless one of them
/// traces, which would slow the other's launches.
std::vector<CloseRace> close_races(const Ranking& ranking) {
  std::vector<CloseRace> races;
  for (const ComparisonGroup& group : ranking.groups) {
    const std::size_t first = races.size();
    for (const auto* order : {&group.ranked_cases, &group.second_order}) {
      std::vector<const RankedCase*> close = close_candidates(group, *order);
      if (close.size() < 2) continue;
      const TimerKind* const timer = &find_timer(close.front()->point->timer);
      if (timer->sustains) continue;
      const auto its_case = [](const RankedCase* one) { return one->candidate; };
      if (races.size() > first && !timer->traced && !races.back().timers.front()->traced &&
          std::ranges::is_permutation(close, races.back().candidates, {}, its_case, its_case)) {
        races.back().timers.push_back(timer);
      } else {
        races.push_back({std::move(close), {timer}});
      }
    }
  }
  std::ranges::stable_sort(races, {}, [](const CloseRace& race) { return race.timers[0]->traced; });
  return races;
}

}  // namespace

void run_interleaved(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run) {
  const Ranking ranking = rank(run);
  const std::vector<CloseRace> races = close_races(ranking);
  std::unique_ptr<Tracer> tracer;
  const Duration began = rig.device().now();
  for (std::size_t done = 0; done < races.size(); ++done) {
    Progress progress{"Interleaving the close candidates", done, races.size()};
    if (done > 0) progress.left = (rig.device().now() - began) / done * (races.size() - done);
    rig.emit(std::move(progress));
    try {
      if (!tracer && races[done].timers.front()->traced)
        tracer = rig.device().start_tracing(Tracing::work);
      interleave(rig, sweeps, run.start.plan, races[done], tracer.get());
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      rig.emit(make_finding(kInterleavingFailed, "status"_is(name_of(error.status())),
                            "note"_is(error.what())));
    }
  }
}

}  // namespace syncscope
