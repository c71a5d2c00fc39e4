#include <QEventLoop>
#include <QTimer>
#include <algorithm>
#include <iostream>
#include <random>
#include <thread>
#include <utility>

#include "benchmarks/window/sections.h"
#include "core/io/recording_file.h"
#include "core/statistics/statistics.h"
#include "kernels/system_backend.h"
#include "ui/main_window.h"
#include "ui/panels/device_picker.h"

namespace syncscope {

void stream_points() {
  const auto say = [](const Record& record) {
    std::cout << format_record_line(record) << '\n' << std::flush;
  };
  say(RunStarted{.device = {.name = "Made-up points"}, .date = "2000-01-01T00:00:00Z"});
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.03);
  const auto began = std::chrono::steady_clock::now();
  for (Size i = 0; i < 10'000; ++i) {
    std::this_thread::sleep_until(began + std::chrono::milliseconds(i));
    const Size size = (i / 2 + 1) * 1000;
    const double median = (i % 2 == 0 ? 4 : 6 + static_cast<double>(size) * 1e-4) * noise(random);
    Point point{{"made-up", at_size(size)}, i % 2 == 0 ? "naive" : "events"};
    for (int sample = 0; sample < 20; ++sample) point.samples.emplace_back(median * noise(random));
    point.summary = summarize(point.samples);
    say(point);
  }
  say(RunFinished{Outcome::completed});
}

void score_live_window(Scorecard& card, const Home& home) {
  SystemBackend backend;
  MainWindow window(backend, home);
  window.show();
  window.device_picker().set_launchers({'"' + sibling_program("syncscope-window-benchmark") + '"'});
  QEventLoop loop;
  QTimer::singleShot(1000, &loop, &QEventLoop::quit);
  loop.exec();

  // A stall is a gap between the ticks of a timer that wants to tick every millisecond.
  Duration longest{};
  auto last = std::chrono::steady_clock::now();
  QTimer pulse;
  pulse.setTimerType(Qt::PreciseTimer);
  QObject::connect(&pulse, &QTimer::timeout, &loop, [&] {
    const auto now = std::chrono::steady_clock::now();
    longest = std::max<Duration>(longest, now - std::exchange(last, now));
    if (!window.workbench().is_running()) loop.quit();
  });
  window.run({.workloads = {{"empty", ""}}});
  pulse.start(1);
  loop.exec();
  const std::size_t points = window.workbench().runs().all().back().run.points.size();
  score_stall(card, format_plural(points, "point") + " arriving at 1,000 a second, and being kept",
              longest);
}

}  // namespace syncscope
