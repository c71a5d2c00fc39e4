#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/gpu/sections.h"
#include "core/io/document.h"
#include "core/model/format.h"
#include "core/os/files.h"
#include "core/statistics/statistics.h"

namespace syncscope {
namespace {

constexpr const char* kAccuracyPlan = R"({"workloads": [
  {"name": "spin", "sizes": "1,2,10,100,1000"}, {"name": "vector-add", "sizes": "1K:1M:x4"}]})";

class PlanOnDisk {
 public:
  explicit PlanOnDisk(const char* text) { write_file(path, text); }
  PlanOnDisk(const PlanOnDisk&) = delete;
  PlanOnDisk& operator=(const PlanOnDisk&) = delete;
  ~PlanOnDisk() {
    unlink(path.c_str());
    unlink(result.c_str());
  }

  std::string path =
      std::filesystem::temp_directory_path() / fmt::format("syncscope-benchmark-{}.json", getpid());
  std::string result = path + ".syncscope";
};

std::vector<Duration> medians_across(const std::vector<Run>& runs, const Point& like,
                                     const std::string& timer) {
  std::vector<Duration> medians;
  medians.reserve(runs.size());
  for (const Run& run : runs)
    medians.emplace_back(median_in(run, like.workload, like.size(), timer));
  return medians;
}

/// The differences of a set of points, each with the larger of two allowances.
class Differences {
 public:
  Differences(double share, double microseconds) : share_(share), floor_(microseconds) {}

  void add(const Point& point, Duration difference, Duration of) {
    const double excess = std::abs(difference.count()) / std::max(share_ * of.count(), floor_);
    ++count_;
    within_ += excess <= 1 ? 1 : 0;
    if (excess <= worst_excess_) return;
    worst_excess_ = excess;
    worst_ = fmt::format("{:+.2f} µs, {} {}", difference.count(), point.workload,
                         format_count(point.size()));
  }

  void score(Scorecard& card, const std::string& what) const {
    card.add(what, fmt::format("{} of {} within; worst {}", within_, count_, worst_),
             share_ > 0 ? fmt::format("{} or {} µs", format_share(share_), floor_)
                        : fmt::format("{} µs", floor_),
             within_ == count_);
  }

 private:
  double share_;
  double floor_;
  int count_ = 0;
  int within_ = 0;
  double worst_excess_ = -1;
  std::string worst_;
};

void score_against_profiler(Scorecard& card, const std::vector<Run>& runs) {
  Differences gaps(0, 0.3);
  Differences spreads(0.01, 0.15);
  for (const Point& point : runs.front().points) {
    if (point.timer != "calibrated") continue;
    const std::vector<Duration> calibrated = medians_across(runs, point, "calibrated");
    const std::vector<Duration> profiled = medians_across(runs, point, "cupti");
    const Duration middle = median_of(calibrated);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      gaps.add(point, calibrated[i] - profiled[i], middle);
      spreads.add(point, calibrated[i] - middle, middle);
    }
  }
  gaps.score(card, "calibrated against cupti, in each of ten runs");
  spreads.score(card, "calibrated in ten runs, against their median");
}

/// Every built-in that is one kernel of our own.
void score_short_kernels(Scorecard& card) {
  const PlanOnDisk plan(R"({"workloads": ["empty", {"name": "spin", "sizes": "1,4,8"}, "vector-add",
    "vector-add-scalar", "saxpy", "copy", "reduce", "som-propagate", "som-winner",
    {"name": "transpose", "sizes": "16:1K:x4"}, {"name": "transpose-naive", "sizes": "16:1K:x4"},
    {"name": "sgemm-naive", "sizes": "16,64"}, {"name": "sgemm-tiled", "sizes": "16,64"}],
    "sizes": "16:256K:x4", "timers": ["calibrated", "cupti"]})");
  Differences gaps(0, 0.1);
  for (int process = 0; process < 10; ++process) {
    const Run run = cli_run({"run", plan.path});
    for (const Point& point : run.points) {
      if (point.timer != "cupti") continue;
      const Duration profiled{median_in(run, point.workload, point.size(), "cupti")};
      const Duration calibrated{median_in(run, point.workload, point.size(), "calibrated")};
      if (profiled < Duration{10}) gaps.add(point, calibrated - profiled, profiled);
    }
  }
  gaps.score(card, "calibrated against cupti, for every kernel under 10 µs");
}

void score_spin(Scorecard& card, const std::vector<Run>& runs) {
  const Point spin{{"spin", at_size(1000)}};
  const auto [least, most] = std::ranges::minmax(medians_across(runs, spin, "events"));
  card.add("spin 1000 by events, ten runs",
           fmt::format("{:.1f} to {:.1f} µs", least.count(), most.count()), "1,000 to 1,010 µs",
           least.count() >= 1000 && most.count() <= 1010);
  const Duration naive = std::ranges::max(medians_across(runs, spin, "naive"));
  card.add("spin 1000 by naive, ten runs", "at most " + format_duration(naive), "20 µs",
           naive.count() < 20);
}

void score_window(Scorecard& card) {
  const char* const what = "events in the window against the command line";
  const std::string desktop = sibling_program("syncscope");
  if (!std::filesystem::exists(desktop)) return card.note(what, "the desktop app is not built");
  // Long enough that the charts are redrawn many times while it runs.
  const PlanOnDisk plan(
      R"({"workloads": ["vector-add"], "sizes": "2:256M:x2", "timers": ["naive", "events"]})");
  std::vector<Run> in_window;
  std::vector<Run> in_terminal;
  for (int round = 0; round < 7; ++round) {
    output_of({desktop, "--run", plan.path, "--export", plan.result});
    in_window.push_back(open_recording(plan.result).runs.front());
    in_terminal.push_back(cli_run({"run", plan.path}));
  }
  Differences gaps(0.02, 0.3);
  for (const Point& point : in_terminal.front().points) {
    if (point.timer != "events") continue;
    const Duration plain = median_of(medians_across(in_terminal, point, "events"));
    gaps.add(point, median_of(medians_across(in_window, point, "events")) - plain, plain);
  }
  gaps.score(card, what);
}

}  // namespace

void score_accuracy(Scorecard& card) {
  std::vector<Run> runs(10);
  {
    const PlanOnDisk plan(kAccuracyPlan);
    for (Run& run : runs)
      run = cli_run({"run", plan.path, "--timers", "naive,events,calibrated,cupti"});
  }
  score_spin(card, runs);
  score_against_profiler(card, runs);
  score_short_kernels(card);
  score_window(card);
}

}  // namespace syncscope
