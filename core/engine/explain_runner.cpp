#include "core/engine/explain_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/analysis/curves.h"
#include "core/sources/cuda_file/build_folder.h"
#include "core/timers/explainer.h"

namespace syncscope {
namespace {

/// Each takes about half a second.
constexpr std::size_t kMostExplained = 64;

struct Wanted {
  Point timed;  ///< A copy, since the run grows meanwhile.
  bool is_last = false;
};

/// Of too many, each curve's last and others evenly before it.
std::vector<Wanted> cases_to_explain(const Run& run) {
  std::vector<const Curve*> curves;
  std::size_t count = 0;
  const std::vector<CurveSet> sets = curve_sets(run);
  for (const CurveSet& set : sets) {
    if (!set.truest() || set.workload.is_bandwidth_test()) continue;
    count += curves.emplace_back(set.truest())->readings.size();
  }
  const std::size_t stride = (count + kMostExplained - 1) / kMostExplained;
  // With more curves than that, the fastest are those that matter.
  if (curves.size() > kMostExplained) {
    std::ranges::stable_sort(curves, {},
                             [](const Curve* curve) { return curve->readings.back().time; });
    curves.resize(kMostExplained);
  }
  std::vector<Wanted> wanted;
  for (const Curve* curve : curves) {
    const std::size_t size = curve->readings.size();
    for (std::size_t i = (size - 1) % stride; i < size; i += stride)
      wanted.push_back({*curve->readings[i].point, i + 1 == size});
  }
  return wanted;
}

CheckedJob prepared_again(Rig& rig, const Sweep& sweep, const Point& timed) {
  if (timed.launch == Launch::doubtful)
    throw PointError(Status::unsupported, "its launch may be wrong, so it may not do all its work");
  const Subject subject{*sweep.workload, timed.at, timed.cache};
  CheckedJob checked{subject, rig.prepare(subject)};
  // The first launch loads its code.
  rig.launch_once(*checked.job);
  checked.launch_time = rig.launch_once(*checked.job);
  return checked;
}

/// For each wanted case, with only its lines.
std::vector<Explanation> lines_of_last(Rig& rig, const std::vector<Sweep>& sweeps,
                                       const std::vector<Wanted>& wanted, const Plan& plan) {
  std::vector<Explanation> all(wanted.size());
  if (!plan.reads_counters) return all;
  Duration longest{};
  for (const Wanted& one : wanted)
    longest = std::max(longest, one.timed.summary.value_or(Summary{}).median);
  LineFinder finder(rig.device(), longest);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i].is_last) continue;
    const Sweep& sweep = sweep_named(sweeps, wanted[i].timed.workload);
    rig.emit(Progress{"Sampling the lines of " + sweep.info.title, i, wanted.size()});
    all[i] = finder.find(rig, [&] { return prepared_again(rig, sweep, wanted[i].timed); });
    if (!sweep.info.choice) continue;
    const KernelSource& source = plan.kernels.at(sweep.info.choice.value_or(0)).source;
    for (LineSamples& line : all[i].lines) line.file = users_path_of(line.file, source);
    for (InstructionSamples& one : all[i].instructions) one.file = users_path_of(one.file, source);
  }
  return all;
}

}  // namespace

void run_explanations(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run) {
  const Plan& plan = run.start.plan;
  const std::vector<Wanted> wanted = cases_to_explain(run);
  if (wanted.empty()) return;
  if (!rig.device().info().is_gpu) {
    Explanation none{{Case(wanted.back().timed)}};
    none.failure = "it ran on the CPU queue, and only a GPU's work can be explained";
    return rig.emit(std::move(none));
  }
  std::vector<Explanation> sampled = lines_of_last(rig, sweeps, wanted, plan);
  Explainer explainer(rig, plan.reads_counters);
  for (std::size_t done = 0; done < wanted.size(); ++done) {
    const Point& timed = wanted[done].timed;
    const Sweep& sweep = sweep_named(sweeps, timed.workload);
    rig.emit(Progress{
        fmt::format("Explaining {}, {}", sweep.info.title, format_case(sweep.info, timed.at)), done,
        wanted.size()});
    Explanation explanation{{Case(timed)}};
    try {
      CheckedJob checked = prepared_again(rig, sweep, timed);
      explanation = explainer.explain(checked, timed);
      if (!explanation.counters.empty()) {
        explanation.lines = std::move(sampled[done].lines);
        explanation.no_lines = sampled[done].no_lines;
        explanation.instructions = std::move(sampled[done].instructions);
        explanation.no_instructions = sampled[done].no_instructions;
      }
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      explanation.failure = error.what();
    }
    rig.emit(std::move(explanation));
  }
}

}  // namespace syncscope
