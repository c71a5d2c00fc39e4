#include <QApplication>
#include <QKeyEvent>
#include <algorithm>
#include <random>

#include "benchmarks/window/sections.h"
#include "ui/charts/chart_view.h"

namespace syncscope {
namespace {

/// Zooms in, pans and zooms out, and gives the longest time from a key to its drawn frame.
Duration longest_frame_while_zooming(QWidget& view) {
  view.show();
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

void score_chart(Scorecard& card) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.1);
  Chart chart{.x = {"Size", Quantity::count, true}, .y = {"Time", Quantity::time, true}};
  chart.series = {{"flat", Color::orange, Stroke::dashed, {}},
                  {"climbing", Color::blue, Stroke::solid, {}}};
  for (int i = 1; i <= 50'000; ++i) {
    chart.series[0].vertices.push_back({i * 100.0, 4 * noise(random)});
    chart.series[1].vertices.push_back({i * 100.0, (6 + i * 0.01) * noise(random)});
  }
  chart.bands = {{{}, Color::orange, chart.series[0].vertices, chart.series[1].vertices}};
  ChartView view;
  view.resize(840, 480);
  view.set_charts({chart});
  score_stall(card, "Zooming a chart of 100,000 noisy points", longest_frame_while_zooming(view));
}

}  // namespace

void score_zooming(Scorecard& card) { score_chart(card); }

}  // namespace syncscope
