#include <QApplication>
#include <QFile>
#include <QTimer>
#include <algorithm>

#include "benchmarks/window/sections.h"
#include "core/io/history.h"
#include "core/io/recording_file.h"
#include "core/os/temporary_folder.h"
#include "kernels/system_backend.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr int kKeptRuns = 500;

Home home_in(const std::filesystem::path& folder) {
  return {folder / "settings.ini", folder / "journals", folder / "runs"};
}

/// With the example's runs, which a GPU measured, over and over.
void fill_history(const Home& home) {
  QFile file(":/example.syncscope");
  if (!file.open(QIODevice::ReadOnly)) throw std::runtime_error("this build has no example");
  const std::vector<Run> runs = parse_recording(file.readAll().toStdString()).runs;
  const History history(home.history);
  for (int index = 0; index < kKeptRuns; ++index) {
    // One of each task, and then sweeps, so that they all stand in one list.
    const Run& run =
        runs.at(static_cast<std::size_t>(index < std::ssize(runs) ? index : index % 2));
    RunCard card{.id = new_run_id(), .ordinal = index + 1};
    card.describe(run);
    history.store(card, run);
  }
}

/// Ends the process as soon as a window has been painted.
int show_once(const Home& home) {
  SystemBackend backend;
  MainWindow window(backend, home);
  window.show();
  QApplication::processEvents();
  window.repaint();
  std::_Exit(0);
}

void score_start(Scorecard& card, const std::string& what, const std::string& folder) {
  Duration longest{};
  for (int i = 0; i < 5; ++i)
    longest = std::max(longest, wall_time_of([&] {
                         output_of({"/proc/self/exe", folder, "--show-once"});
                       }));
  card.add(what, "slowest of five " + format_duration(longest), "1 s",
           longest < std::chrono::seconds(1));
}

void score_all_without_gpu(Scorecard& card, const std::filesystem::path& folder) {
  score_start(card, "From starting the process to a painted window", folder);
  fill_history(home_in(folder));
  score_start(card, "The same with " + format_plural(kKeptRuns, "kept run"), folder);
  score_opening(card);
  score_live_window(card, home_in(folder));
  score_zooming(card);
  score_editing(card);
  score_large_profile(card, home_in(folder / "profile"), {});
}

}  // namespace
}  // namespace syncscope

int main(int argc, char** argv) {
  using namespace syncscope;
  const std::string_view role = argc > 1 ? argv[argc - 1] : "";
  if (role == "--serve") {
    stream_points();
    return 0;
  }
  const QApplication application(argc, argv);
  apply_theme(ThemeChoice::light);
  if (role == "--show-once") return show_once(home_in(argv[1]));
  Scorecard card;
  const TemporaryFolder folder("benchmark");
  if (argc > 2 && argv[1] == std::string_view("live")) {
    score_live_profile(card, home_in(folder.path()), argv[2], argc > 3 ? argv[3] : kThisMachine);
  } else if (role.ends_with(".syncscope") || role == "profile") {
    score_large_profile(card, home_in(folder.path()), role == "profile" ? "" : std::string(role));
  } else {
    score_all_without_gpu(card, folder.path());
  }
  card.print("On the " + QApplication::platformName().toStdString() + " platform");
}
