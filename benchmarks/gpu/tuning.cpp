#include <fmt/format.h>

#include "benchmarks/gpu/sections.h"
#include "core/analysis/ranking.h"
#include "core/io/document.h"
#include "core/os/temporary_folder.h"

namespace syncscope {
namespace {

struct Cost {
  Duration time{};
  Bytes memory;
  Run run;
};

/// A whole process, with its report and its recording, and with nothing in the cache.
Cost cost_of(std::vector<std::string> arguments) {
  const TemporaryFolder folder("benchmark");
  const std::string saved = folder.path() / "run.syncscope";
  arguments.insert(arguments.begin(), {sibling_program("syncscope-cli"), "sweep", "--device",
                                       "cuda:0", "--save", saved});
  Cost cost;
  cost.time = wall_time_of([&] {
    Process process(arguments, {.environment = {"XDG_CACHE_HOME=" + folder.path().string()}});
    for (std::string report; process.exchange(report, std::chrono::seconds(1));) {
    }
    process.finish();
    if (process.exit_status() != 0) throw std::runtime_error("a sweep failed: " + process.errors());
    cost.memory = process.peak_memory();
  });
  cost.run = open_recording(saved).runs.front();
  return cost;
}

Cost tune(const std::string& depths) {
  return cost_of({example_kernel("gemm.cu"), "--kernel", "gemm<{BM},{BN},{BK}>", "--grid",
                  "ceil(N/BN),ceil(M/BM)", "--block", "16,16", "--flops", "2*M*N*K", "--axis",
                  "M,N=2048x2048", "--axis", "K=" + depths, "--axis", "BM=16:128:x2", "--axis",
                  "BN=16:128:x2", "--axis", "BK=4:32:x2"});
}

void add_growth(Scorecard& card, const std::string& what, const Cost& few, const Cost& many) {
  const double time = many.time / few.time;
  const double memory = many.memory.value() / few.memory.value();
  card.add(what,
           fmt::format("{} the time ({}, from {}); {} the memory ({})", format_ratio(time),
                       format_duration(many.time), format_duration(few.time), format_ratio(memory),
                       format_bytes(many.memory)),
           "12×",
           time <= 12 && memory <= 12 && many.run.points.size() == 10 * few.run.points.size());
}

}  // namespace

void score_tuning(Scorecard& card) {
  const Cost few = tune("1024");
  const std::size_t ranked = rank(few.run).featured().count_timed();
  card.add(fmt::format("64 instances compiled, timed and ranked, on {} cores", usable_cores()),
           fmt::format("{}; {} ranked", format_duration(few.time), ranked), "20 s",
           ranked == 64 && few.time <= std::chrono::seconds(20));
  add_growth(card, "The same at ten shapes", few, tune("864:1152:+32"));
  const auto cross = [](const std::string& rows) {
    return cost_of({"sgemm-naive", "--timers", "calibrated", "--samples", "5", "--time-limit",
                    "0.001", "--axis", "M=" + rows, "--axis", "N=1:10:+1", "--axis", "K=1:10:+1"});
  };
  add_growth(card, "20,000 small cases against 2,000", cross("1:20:+1"), cross("1:200:+1"));
}

}  // namespace syncscope
