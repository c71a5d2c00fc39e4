#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QTemporaryDir>
#include <random>

#include "benchmarks/window/sections.h"
#include "core/io/recording_file.h"
#include "core/os/files.h"
#include "core/statistics/statistics.h"

namespace syncscope {
namespace {

Recording recording_of(Size points) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.03);
  Run run{.start = {.device = {.name = "Made-up points"}}, .finish = {Outcome::completed}};
  for (Size size = 1; size <= points; ++size) {
    Point& point = run.points.emplace_back(Point{{"made-up", at_size(size)}, "events"});
    for (int i = 0; i < 1000; ++i)
      point.samples.emplace_back((5 + static_cast<double>(size)) * noise(random));
    point.summary = summarize(point.samples);
  }
  return {{std::move(run)}};
}

Cost cost_of_opening(Size points) {
  const QTemporaryDir folder;
  const std::string file = folder.filePath("big.syncscope").toStdString();
  cost_of([&] { write_file(file, format_recording(recording_of(points))); });
  return cost_of([&] {
    output_of({sibling_program("syncscope"), file, "--size", "1000", "--export", file + ".png"});
  });
}

}  // namespace

Cost cost_of(const std::function<void()>& step) {
  rusage usage{};
  int status = 0;
  const Duration time = wall_time_of([&] {
    const pid_t child = fork();
    if (child == 0) {
      step();
      std::_Exit(0);
    }
    wait4(child, &status, 0, &usage);
  });
  if (status != 0) throw std::runtime_error("a step of the benchmark failed");
  return {time, static_cast<double>(usage.ru_maxrss) * 1024};
}

void score_opening(Scorecard& card) {
  const Cost one = cost_of_opening(1000);
  const Cost ten = cost_of_opening(10'000);
  card.add("Starting, opening and drawing a million samples",
           fmt::format("{}, {:.0f} MB", format_duration(one.time), one.bytes / 1e6), "1 s, 300 MB",
           one.time < std::chrono::seconds(1) && one.bytes < 300e6);
  card.add("The same with ten million",
           fmt::format("{:.1f}× the time, {:.1f}× the memory", ten.time / one.time,
                       ten.bytes / one.bytes),
           "12×", ten.time <= 12 * one.time && ten.bytes <= 12 * one.bytes);
}

}  // namespace syncscope
