#include <QApplication>
#include <QTimer>
#include <algorithm>

#include "benchmarks/window/sections.h"
#include "kernels/system_backend.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

/// Ends the process as soon as a window has been painted.
int show_once() {
  SystemBackend backend;
  MainWindow window(backend);
  window.show();
  QApplication::processEvents();
  window.repaint();
  std::_Exit(0);
}

void score_start(Scorecard& card) {
  Duration longest{};
  for (int i = 0; i < 5; ++i)
    longest = std::max(longest, wall_time_of([] { output_of({"/proc/self/exe", "--show-once"}); }));
  card.add("From starting the process to a painted window",
           "slowest of five " + format_duration(longest), "1 s", longest < std::chrono::seconds(1));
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
  if (role == "--show-once") return show_once();
  Scorecard card;
  score_start(card);
  score_opening(card);
  score_live_window(card);
  score_zooming(card);
  card.print("On the " + QApplication::platformName().toStdString() + " platform");
}
