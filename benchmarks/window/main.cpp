#include <QApplication>
#include <QKeyEvent>
#include <algorithm>

#include "benchmarks/scorecard.h"
#include "core/model/format.h"
#include "ui/charts/timeline_view.h"

namespace syncscope {
namespace {

constexpr Duration kLongestStall = std::chrono::milliseconds(50);

void score_stall(Scorecard& card, const std::string& what, Duration longest) {
  card.add(what, "longest stall " + format_duration(longest), format_duration(kLongestStall),
           longest <= kLongestStall);
}

/// Zooms in, pans and zooms out, and gives the longest time from a key to its drawn frame.
Duration longest_frame_while_zooming(QWidget& view) {
  QApplication::processEvents();
  Duration longest{};
  for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Right, Qt::Key_Minus}) {
    for (int step = 0; step < 20; ++step) {
      QKeyEvent press(QEvent::KeyPress, key, Qt::NoModifier);
      longest = std::max(longest, wall_time_of([&] {
                           QApplication::sendEvent(&view, &press);
                           QApplication::processEvents();
                         }));
    }
  }
  return longest;
}

void score_timeline(Scorecard& card) {
  Timeline timeline;
  for (int i = 0; i < 50'000; ++i) {
    timeline.spans.push_back({SpanKind::call, "launch", Duration{i * 9.0}, Duration{i * 9.0 + 4}});
    timeline.spans.push_back(
        {SpanKind::work, "kernel", Duration{i * 10.0 + 5}, Duration{i * 10.0 + 14}, i % 2, 2 * i});
  }
  TimelineView view;
  view.resize(1360, 300);
  view.set_timeline(&timeline);
  view.show();
  score_stall(card, "Zooming a timeline of 100,000 spans", longest_frame_while_zooming(view));
}

}  // namespace
}  // namespace syncscope

int main(int argc, char** argv) {
  using namespace syncscope;
  const QApplication application(argc, argv);
  apply_theme(ThemeChoice::light);
  Scorecard card;
  score_timeline(card);
  card.print("On the " + QApplication::platformName().toStdString() + " platform");
}
