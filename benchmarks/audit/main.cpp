// What an audit adds to a launch, what the analysis of a million launches takes, and how quick and
// how true replays are.

#include <fmt/format.h>
#include <sys/resource.h>

#include "benchmarks/scorecard.h"
#include "core/audit/audit_analysis.h"
#include "core/engine/trace_folder.h"
#include "core/io/recording_file.h"
#include "core/model/format.h"
#include "core/statistics/statistics.h"
#include "core/trace/debug_info.h"

namespace syncscope {
namespace {

Duration cost_of_a_launch(std::size_t launches, std::vector<std::string> environment) {
  environment.insert(environment.begin(), "env");
  environment.insert(environment.end(),
                     {sibling_program("syncscope-audit-launches"), std::to_string(launches)});
  return Duration(std::stod(output_of(environment)));
}

void score_launches(Scorecard& card) {
  constexpr std::size_t kLaunches = 40'000;
  std::vector<Duration> plain;
  std::vector<Duration> audited;
  // Interleaved, since the cost differs from one process to the next.
  for (int turn = 0; turn < 5; ++turn) {
    plain.push_back(cost_of_a_launch(kLaunches, {}));
    const trace::TraceFolder folder;
    audited.push_back(cost_of_a_launch(kLaunches, folder.environment()));
  }
  const Duration added = median_of(audited) - median_of(plain);
  card.note("A launch", format_duration(median_of(plain)));
  card.note("A launch under audit", format_duration(median_of(audited)));
  card.add("Added to a launch", format_duration(added), "2 µs", added <= Duration(2));
}

Run run_of_cli(std::vector<std::string> words) {
  words.insert(words.begin() + 1, "--json");
  words.insert(words.begin(), sibling_program("syncscope-cli"));
  return parse_recording(output_of(words)).runs.at(0);
}

std::vector<Duration> hot_calibrated_times(const Run& run) {
  std::vector<Duration> times;
  for (const Point& point : run.points) {
    if (point.summary && point.timer == "calibrated" && point.cache == CacheMode::hot)
      times.push_back(point.summary->median);
  }
  return times;
}

/// The program's own time is left out, since its start-up varies by more than the target.
void score_fifty_replays(Scorecard& card, const std::string& what,
                         std::vector<std::string> command) {
  const auto overhead_of = [](const Run& run) {
    return run.finish.wall_time - run.audit.value_or(AuditReport{}).splits.at(0).whole();
  };
  command.insert(command.begin(), {"profile", "--"});
  const Duration plain = overhead_of(run_of_cli(command));
  command.insert(command.begin() + 1, "--replay");
  const Run run = run_of_cli(command);
  const Duration added = overhead_of(run) - plain;
  const std::size_t replayed = hot_calibrated_times(run).size();
  card.add(what + ", captured and replayed",
           fmt::format("{} in {}", replayed, format_duration(added)), "50 in 5 s",
           replayed == 50 && added <= std::chrono::seconds(5));
}

void score_replays(Scorecard& card) {
  const std::string program = sibling_program("syncscope-audit-replayed");
  const std::string source = SYNCSCOPE_BENCHMARK "/replayed.cu";
  score_fifty_replays(card, "Small kernels", {program});
  try {
    score_fifty_replays(card, "Kernels of GPT-2's training step",
                        {"python3", SYNCSCOPE_BENCHMARK "/gpt2_step.py"});
  } catch (const std::runtime_error&) {
    card.note("Kernels of GPT-2's training step", "it needs PyTorch and transformers");
  }

  for (const Size size : {4 * kKi, kMi, 4 * kMi, 64 * kMi}) {
    const std::string n = std::to_string(size);
    const Duration replay =
        hot_calibrated_times(run_of_cli({"profile", "--replay", "--", program, n})).at(0);
    const Duration swept =
        hot_calibrated_times(run_of_cli({"sweep", source, "--call", "run_twice", "--sizes", n,
                                         "--timers", "calibrated"}))
            .at(0);
    card.add("A replay against its sweep, at " + format_count(size),
             fmt::format("{} against {}", format_duration(replay, 4), format_duration(swept, 4)),
             "3% or 0.3 µs",
             std::chrono::abs(replay - swept) <= std::max(0.03 * swept, Duration(0.3)));
  }
}

/// Gives the GPU's name.
std::string score_analysis(Scorecard& card) {
  constexpr std::size_t kLaunches = 1'000'000;
  const trace::TraceFolder folder;
  cost_of_a_launch(kLaunches, folder.environment());
  trace::Analysis analysis;
  const Duration time = wall_time_of([&] {
    trace::Trace trace = folder.read();
    trace::add_debug_info(trace);
    analysis = trace::audit_trace(trace);
  });
  if (analysis.report.kernels.empty() || analysis.report.kernels[0].count != kLaunches)
    throw std::runtime_error("not every launch was recorded. " +
                             describe_shortfalls(analysis.findings));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  card.add("A million launches analysed", format_duration(time), "5 s",
           time <= std::chrono::seconds(5));
  card.add("Peak memory for that", format_number(megabytes) + " MB", "500 MB", megabytes <= 500);
  return analysis.report.device;
}

}  // namespace
}  // namespace syncscope

int main() {
  using namespace syncscope;
  try {
    Scorecard card;
    score_launches(card);
    const std::string device = score_analysis(card);
    score_replays(card);
    card.print("Audit, " + device);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "syncscope-audit-benchmark: %s\n", error.what());
    return 1;
  }
}
