#include "ui/charts/chart_item.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <algorithm>
#include <utility>

#include "ui/charts/end_names.h"
#include "ui/charts/pens.h"
#include "ui/charts/tiles.h"
#include "ui/text.h"

namespace syncscope {
namespace {

/// Qt Charts reads every label as markup.
QString chart_text(const std::string& text) { return qt_text(text).toHtmlEscaped(); }

/// Qt Charts would cut a long title short.
QString wrapped_title(const std::string& title, double width) {
  const QFontMetricsF metrics(scaled_font(1, true));
  QStringList lines;
  for (const QString& part : qt_text(title).split(" · ")) {
    if (!lines.isEmpty() && metrics.horizontalAdvance(lines.back() + " · " + part) <= width) {
      lines.back() += " · " + part;
    } else {
      lines << part;
    }
  }
  return lines.join('\n').toHtmlEscaped().replace('\n', "<br>");
}

void set_axis(QCategoryAxis& axis, Range range, const std::vector<Tick>& ticks) {
  axis.setRange(range.low, range.high);
  QStringList labels;
  for (const Tick& tick : ticks) labels << chart_text(tick.label);
  const bool same = labels == axis.categoriesLabels() &&
                    (ticks.empty() || axis.endValue(labels.front()) == ticks.front().position);
  if (same) return;
  for (const QString& label : axis.categoriesLabels()) axis.remove(label);
  // Far below any tick, because the axis draws a grid line at the start of its first category.
  axis.setStartValue(-1e31);
  for (const Tick& tick : ticks) axis.append(chart_text(tick.label), tick.position);
}

bool has_long_labels(const Axis& axis) {
  return axis.quantity == Quantity::bandwidth || axis.quantity == Quantity::flop_rate;
}

/// Half of the label of a tick at the very end of the x axis.
double overhang_of_ticks(const Chart& chart) {
  const QFontMetricsF metrics(scaled_font(0.92));
  return metrics.horizontalAdvance(has_long_labels(chart.x) ? "800 GFLOP/s" : "800 MiB") / 2;
}

/// What decides which Qt series a chart needs.
std::vector<std::pair<Color, int>> styles_of(const Chart& chart) {
  std::vector<std::pair<Color, int>> styles;
  for (const Band& band : chart.bands) styles.emplace_back(band.color, -1);
  for (const Series& series : chart.series)
    styles.emplace_back(series.color, static_cast<int>(series.stroke));
  return styles;
}

}  // namespace

ChartItem::ChartItem(const Theme& theme)
    : theme_(theme),
      overlay_(new PlotOverlay(plot_, theme, this)),
      x_axis_(add_axis(Qt::AlignBottom)),
      y_axis_(add_axis(Qt::AlignLeft)) {
  legend()->hide();
  setBackgroundVisible(false);
  setMargins({4, 0, 10, 0});
  layout()->setContentsMargins(0, 0, 0, 0);
  setTitleFont(scaled_font(1, true));
  setTitleBrush(theme.text);
  connect(this, &QChart::plotAreaChanged, this, [this](const QRectF& area) {
    plot_.area = area;
    overlay_->refresh();
  });
}

QCategoryAxis* ChartItem::add_axis(Qt::Alignment side) {
  auto* const axis = new QCategoryAxis;
  axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  axis->setTruncateLabels(false);
  addAxis(axis, side);
  axis->setLabelsFont(scaled_font(0.92));
  axis->setLabelsBrush(theme_.muted);
  axis->setTitleFont(scaled_font(0.92));
  axis->setTitleBrush(theme_.muted);
  axis->setLinePen(QPen(theme_.border, 1));
  axis->setGridLinePen(QPen(theme_.grid, 1));
  return axis;
}

void ChartItem::set_chart(Chart chart) {
  if (chart == plot_.chart) return;
  const bool restyled = styles_of(chart) != styles_of(plot_.chart);
  plot_.chart = std::move(chart);
  extents_ = {extent_of(plot_.chart, Direction::x), extent_of(plot_.chart, Direction::y)};
  stale_ = true;
  if (restyled) rebuild_series();

  x_axis_->setTitleText(chart_text(plot_.chart.x.title));
  y_axis_->setTitleText(chart_text(plot_.chart.y.title));
  y_axis_->setGridLineVisible(!plot_.chart.has_rows());
  x_axis_->setGridLineVisible(plot_.chart.tiles.empty());
}

void ChartItem::place(const QRectF& box, Range x, Range y) {
  if (!stale_ && box == geometry() && x == plot_.x && y == plot_.y) return;
  stale_ = false;
  plot_.x = x;
  plot_.y = y;
  setGeometry(box);
  setTitle(wrapped_title(plot_.chart.title, box.width() - 30));
  const double names = room_for_end_names(plot_.chart, box.size());
  overlay_->name_ends_in(names);
  const double key = room_for_heat_key(plot_.chart);
  overlay_->put_heat_key_in({0, box.height() - key, box.width(), key});
  setMargins({4, 0, qRound(std::max(names, overhang_of_ticks(plot_.chart))), qRound(key)});
  set_ticks();
  layout()->invalidate();
  layout()->activate();
  fill_series();
  overlay_->refresh();
}

void ChartItem::set_ticks() {
  const double em = scaled_font(1).pixelSize();
  const std::vector<std::string> rows = plot_.rows();
  const double width =
      size().width() - margins().right() - (plot_.chart.bars.empty() ? 6 : 15) * em;
  double pitch = plot_.chart.x.names.empty() ? em * (has_long_labels(plot_.chart.x) ? 8 : 5) : em;
  const QFontMetricsF metrics(scaled_font(0.92));
  for (const std::string& name : plot_.chart.x.names)
    pitch = std::max(pitch, metrics.horizontalAdvance(qt_text(name)) + em / 2);
  set_axis(*x_axis_, plot_.x, ticks_for(plot_.chart.x, plot_.x, static_cast<int>(width / pitch)));
  if (rows.empty()) {
    const auto most = static_cast<int>((size().height() - 6 * em) / em / 2.1);
    return set_axis(*y_axis_, plot_.y, ticks_for(plot_.chart.y, plot_.y, std::min(most, 9)));
  }
  std::vector<Tick> ticks;
  ticks.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // Qt Charts gives an axis two fifths of the width at most, and lets its labels run over that.
    std::string label = metrics
                            .elidedText(qt_text(rows[rows.size() - 1 - i]), Qt::ElideMiddle,
                                        0.4 * size().width() - 2 * em)
                            .toStdString();
    // It also drops a label that it has already.
    while (std::ranges::count(ticks, label, &Tick::label) > 0) label += "\u200b";
    ticks.push_back({static_cast<double>(i) + 0.5, label});
  }
  set_axis(*y_axis_, {0, static_cast<double>(rows.size()) + plot_.headroom(rows.size())}, ticks);
}

void ChartItem::rebuild_series() {
  removeAllSeries();
  areas_.clear();
  lines_.clear();
  const auto attach = [this](QAbstractSeries* added) {
    addSeries(added);
    added->attachAxis(x_axis_);
    added->attachAxis(y_axis_);
  };
  const auto add_area = [&](Color color, double alpha) {
    auto* const area = areas_.emplace_back(new QAreaSeries);
    area->setUpperSeries(new QLineSeries(area));
    area->setLowerSeries(new QLineSeries(area));
    attach(area);
    area->setPen(Qt::NoPen);
    area->setBrush(with_alpha(theme_.color(color), alpha));
  };
  for (const Band& band : plot_.chart.bands) add_area(band.color, kBandAlpha);
  for (const Series& one : plot_.chart.series) {
    if (one.stroke == Stroke::filled) add_area(one.color, 0.4);
    attach(lines_.emplace_back(new QLineSeries));
    lines_.back()->setPen(series_pen(theme_, one.color, one.stroke));
  }
}

// Always by replace(): appending points one by one takes thousands of times as long.
void ChartItem::fill_series() {
  auto area = areas_.begin();
  for (const Band& band : plot_.chart.bands) {
    const QList<QPointF> upper = plot_.visible(band.upper);
    const bool crowded = plot_.is_crowded(upper);
    (*area)->upperSeries()->replace(crowded ? QList<QPointF>() : upper);
    (*area++)->lowerSeries()->replace(crowded ? QList<QPointF>() : plot_.visible(band.lower));
  }
  auto line = lines_.begin();
  for (const Series& one : plot_.chart.series) {
    const QList<QPointF> positions = plot_.visible(one.vertices);
    (*line++)->replace(one.stroke == Stroke::dots || plot_.is_crowded(positions) ? QList<QPointF>()
                                                                                 : positions);
    if (one.stroke != Stroke::filled) continue;
    QList<QPointF> floor = positions;
    for (QPointF& position : floor) position.setY(plot_.y.low);
    (*area)->upperSeries()->replace(positions);
    (*area++)->lowerSeries()->replace(floor);
  }
}

}  // namespace syncscope
