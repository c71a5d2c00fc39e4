#include <QApplication>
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
#include "ui/pages/program_page.h"
#include "ui/panels/device_picker.h"

namespace syncscope {
namespace {

/// A stall is a gap between the ticks of a timer that wants to tick every millisecond.
Duration longest_stall_in_run(MainWindow& window, const std::function<void()>& on_tick) {
  Duration longest{};
  auto last = std::chrono::steady_clock::now();
  QEventLoop loop;
  QTimer pulse;
  pulse.setTimerType(Qt::PreciseTimer);
  QObject::connect(&pulse, &QTimer::timeout, &loop, [&] {
    const auto now = std::chrono::steady_clock::now();
    const Duration gap = now - std::exchange(last, now);
    on_tick();
    longest = std::max(longest, gap);
    if (!window.workbench().is_running()) loop.quit();
  });
  pulse.start(1);
  loop.exec();
  return longest;
}

}  // namespace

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

  window.run({.workloads = {{"empty", ""}}});
  const Duration longest = longest_stall_in_run(window, [] {});
  const std::size_t points = window.workbench().runs().all().back().run.points.size();
  score_stall(card, format_plural(points, "point") + " arriving at 1,000 a second, and being kept",
              longest);
}

void score_live_profile(Scorecard& card, const Home& home, const std::string& command,
                        const std::string& launcher) {
  using Clock = std::chrono::steady_clock;
  SystemBackend backend;
  MainWindow window(backend, home);
  window.show();
  window.turn_to(Task::profile);
  const ProgramSelection& selection = dynamic_cast<ProgramPage&>(window.page()).selection();
  const auto steps = [&] { return selection.index() ? selection.index()->steps().size() : 0; };
  std::vector<Clock::time_point> updates;
  std::size_t seen = 0;
  bool is_stopped = false;
  window.workbench().start({.task = Task::profile, .audit = {.command = {"sh", "-c", command}}},
                           {launcher});
  const Duration stall = longest_stall_in_run(window, [&] {
    if (is_stopped) return;
    if (steps() > std::exchange(seen, steps())) updates.push_back(Clock::now());
    is_stopped = !updates.empty() && Clock::now() - updates.front() > std::chrono::seconds(12);
    if (is_stopped) window.stop();
  });
  QApplication::processEvents();
  Duration longest_wait{};
  for (std::size_t i = 1; i < updates.size(); ++i)
    longest_wait = std::max<Duration>(longest_wait, updates[i] - updates[i - 1]);
  card.note("New steps while the program ran",
            fmt::format("{}, at most {} apart", format_plural(updates.size(), "time"),
                        format_duration(longest_wait)));
  card.add("Steps after Stop", std::to_string(steps()), fmt::format("the {} seen", seen),
           seen > 0 && steps() >= seen);
  score_stall(card, "Following the profile, and showing its result", stall);
}

}  // namespace syncscope
