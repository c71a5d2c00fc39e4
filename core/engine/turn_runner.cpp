#include "core/engine/turn_runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/ranking.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::size_t kRounds = 12;
/// For launches so long that a round has time for only one sample.
constexpr std::size_t kSlowRounds = 6;
constexpr std::size_t kMostSamplesInATurn = 7;

/// Each turn has fresh buffers. Then any count of rivals fits in memory, and none keeps a lucky
/// place in it.
Duration take_turn(Rig& rig, const Subject& subject, const Standing& standing,
                   const TimerKind& timer, const Sampling& sampling, Tracer* tracer) {
  const Watchdog::Step step(
      rig.watchdog(),
      Underway{.activity = fmt::format(
                   "while {} was timed again",
                   join({subject.workload.info().title, format_coordinates(subject.at)}, " at "))});
  const CheckedJob job{subject, rig.prepare(subject), standing.time()};
  // A first launch loads the code, which would hang behind a gate.
  rig.launch_once(*job.job);
  return rig.measure(job, timer, sampling, tracer).summary.value_or(Summary{}).median;
}

Turns take_turns(Rig& rig, const std::vector<Sweep>& sweeps, const Plan& plan,
                 const std::vector<const Standing*>& rivals, Tracer* tracer) {
  const TimerKind& timer = find_timer(rivals.front()->point->timer);
  const double affordable =
      plan.sampling.time_limit / kRounds / std::max(rivals.back()->time(), Duration{1});
  const std::size_t rounds = affordable < 1.0 / 3 ? kSlowRounds : kRounds;
  const Sampling sampling{
      .count = std::clamp<std::size_t>(
          static_cast<std::size_t>(affordable), 1,
          std::min(kMostSamplesInATurn, plan.sampling.count.value_or(kMostSamples))),
      .time_limit = plan.sampling.time_limit / kRounds};
  Turns turns{timer.name};
  for (const Standing* rival : rivals) turns.rivals.push_back({Case(*rival->point)});
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t place = 0; place < rivals.size(); ++place) {
      // There and back, so that a steady drift favours nobody.
      const std::size_t i = round % 2 == 0 ? place : rivals.size() - 1 - place;
      Rival& rival = turns.rivals[i];
      const auto sweep =
          std::ranges::find(sweeps, rival.workload, [](const Sweep& one) { return one.info.name; });
      rival.rounds.push_back(take_turn(rig, {*sweep->workload, rival.at, rival.cache}, *rivals[i],
                                       timer, sampling, tracer));
    }
  }
  return turns;
}

}  // namespace

void run_turns(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run) {
  const Ranking ranking = rank(run);
  std::vector<std::vector<const Standing*>> contests;
  for (const Contest& contest : ranking.contests) {
    if (auto rivals = close_rivals(contest); rivals.size() > 1)
      contests.push_back(std::move(rivals));
  }
  std::unique_ptr<Tracer> tracer;
  const Duration began = rig.device().now();
  for (std::size_t done = 0; done < contests.size(); ++done) {
    Progress progress{"Close rivals, in turns", done, contests.size()};
    if (done > 0) progress.left = (rig.device().now() - began) / done * (contests.size() - done);
    rig.emit(std::move(progress));
    try {
      if (!tracer && find_timer(contests[done].front()->point->timer).traced)
        tracer = rig.device().start_tracing(Tracing::work);
      rig.emit(take_turns(rig, sweeps, run.start.plan, contests[done], tracer.get()));
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      rig.emit(Finding{
          "turns-failed", Severity::warning, "Close rivals could not be timed in turns",
          fmt::format("One of them ended as {}: {}.", name_of(error.status()), error.what()),
          "It had passed before, so it does not do the same each time.",
          "No winner is named there. Look for a race, or for memory that it does not set."});
    }
  }
}

}  // namespace syncscope
