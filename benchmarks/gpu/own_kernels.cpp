#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "benchmarks/gpu/sections.h"
#include "core/engine/run_plan.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/os/files.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/statistics/statistics.h"
#include "kernels/system_backend.h"

namespace syncscope {
namespace {

namespace fs = std::filesystem;

/// As the window does on a save: it lists the file again, and then runs the plan.
Duration save_to_first_point(Backend& backend, const fs::path& file,
                             const std::string& architecture) {
  const auto saved = std::chrono::steady_clock::now();
  write_file(file, fmt::format("{}// {}\n", read_text_file(example_kernel("saxpy.cu")),
                               saved.time_since_epoch().count()));
  list_kernels({file}, {}, {architecture});
  std::optional<Duration> wait;
  std::stop_source stop;
  run_plan(backend, {{.kernels = {{.source = {file}}}}}, stop.get_token(),
           [&](const Record& record) {
             const auto* const point = std::get_if<Point>(&record);
             if (!point || !point->summary || wait) return;
             wait = std::chrono::steady_clock::now() - saved;
             stop.request_stop();
           });
  if (!wait) throw std::runtime_error("saxpy.cu gave no point");
  return *wait;
}

void score_saving(Scorecard& card) {
  SystemBackend backend(sibling_program("syncscope-cli"));
  const std::string architecture = backend.survey().devices.front().architecture;
  const fs::path file = fs::temp_directory_path() / fmt::format("syncscope-{}.cu", getpid());
  std::vector<Duration> waits(3);
  for (Duration& wait : waits) wait = save_to_first_point(backend, file, architecture);
  fs::remove(file);
  const Duration median = median_of(waits);
  card.add("Saving a changed .cu to its first point",
           fmt::format("median {}; longest {}", format_duration(median),
                       format_duration(std::ranges::max(waits))),
           "3 s", median < std::chrono::seconds(3));
}

void score_loaded_add(Scorecard& card) {
  constexpr const char* kSizes = "1K:256M:x8";
  const Run run = cli_run({"sweep", "vector-add", example_kernel("vector_add.cu"), "--grid",
                           "ceil(n/4/block)", "--sizes", kSizes, "--timers", "calibrated"});
  double worst = -1;
  std::string measured;
  for (const Size size : parse_sizes(kSizes)) {
    const double built_in = median_in(run, "vector-add", size, "calibrated");
    const double loaded = median_in(run, "add", size, "calibrated");
    const double share_of_allowance = std::abs(loaded - built_in) / std::max(0.3, built_in / 100);
    if (share_of_allowance <= worst) continue;
    worst = share_of_allowance;
    measured =
        fmt::format("worst at {}: {:.2f} µs for {:.2f}", format_count(size), loaded, built_in);
  }
  card.add("vector-add loaded as a file, against the built-in", measured, "0.3 µs or 1%",
           worst <= 1);
}

}  // namespace

void score_own_kernels(Scorecard& card) {
  score_loaded_add(card);
  score_saving(card);
}

}  // namespace syncscope
