#include "ui/charts/step_strip.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "core/model/format.h"
#include "ui/charts/timeline_layout.h"
#include "ui/text.h"

namespace syncscope {

QRectF StepStrip::Bars::area_in(const QRectF& box) const {
  constexpr double kWidestBar = 44;
  QRectF area = box.adjusted(TimelineLayout::names_width(), 4, -16, -6);
  area.setWidth(std::min(area.width(), kWidestBar * static_cast<double>(steps)));
  return area;
}

void StepStrip::Bars::paint(QPainter& painter, const Theme& theme, const QRectF& box) const {
  const QRectF area = area_in(box);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setFont(scaled_font(0.88));
  painter.setPen(theme.muted);
  painter.drawText(
      QRectF(box.left() + 16, box.top(), TimelineLayout::names_width(), box.height()),
      Qt::AlignVCenter,
      qt_text(format_number(static_cast<double>(steps), 12) + (steps == 1 ? " step" : " steps")));
  const auto x_of = [&](std::size_t at, std::size_t count) {
    return std::round(area.left() +
                      area.width() * static_cast<double>(at) / static_cast<double>(count));
  };
  if (marked) {
    const double left = x_of(marked->from, steps) - 1;
    painter.fillRect(QRectF(left, box.top() + 1, std::max(x_of(marked->to, steps) - left, 3.0),
                            box.height() - 6),
                     with_alpha(theme.accent, 0.25));
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    const double left = x_of(i, columns.size());
    const double pitch = x_of(i + 1, columns.size()) - left;
    const bool is_marked = marked && (i + 1) * steps > marked->from * columns.size() &&
                           i * steps < marked->to * columns.size();
    const double strength = (marked ? is_marked : column.is_steady) ? 1 : 0.42;
    const auto fill_up_to = [&](double time, Color color, double share) {
      const double height = std::max(std::round(std::min(time / top, 1.0) * area.height()), 1.0);
      painter.fillRect(
          QRectF(left, area.bottom() - height,
                 pitch - (area.width() > 4.0 * static_cast<double>(steps) ? 1 : 0), height),
          blended(theme.surface, theme.color(color), share));
    };
    // A step that runs off keeps its proportions, and gets a break.
    const double shown = std::min(1.0, top / std::max(column.time, 1e-9));
    fill_up_to(column.longest, Color::grey, 0.45);
    fill_up_to(column.time, Color::orange, 0.8 * strength);
    fill_up_to(column.busy * shown, Color::blue, 0.9 * strength);
    if (shown < 1) painter.fillRect(QRectF(left, area.top() + 3, pitch, 2), theme.surface);
  }
  if (in_view && in_view->to - in_view->from < steps) {
    const double left = x_of(in_view->from, steps);
    painter.fillRect(
        QRectF(left, area.bottom() + 2, std::max(x_of(in_view->to, steps) - left - 1, 3.0), 2),
        theme.text);
  }
  painter.restore();
}

StepStrip::StepStrip() {
  setObjectName("step-strip");
  setAccessibleName("Steps");
  setAccessibleDescription("Press an arrow key to select the next step, and hold Shift to add it.");
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::PointingHandCursor);
  setFixedHeight(scaled_font(3.2).pixelSize());
  hide();
}

void StepStrip::set_rows(std::shared_ptr<const TimelineRows> rows) {
  rows_ = std::move(rows);
  bars_ = {.steps = rows_ ? rows_->index().steps().size() : 0};
  grabbed_.reset();
  gather();
}

void StepStrip::gather() {
  update();
  bars_.columns.assign(
      std::min(bars_.steps, static_cast<std::size_t>(std::max(bars_.area_in(rect()).width(), 1.0))),
      {});
  std::vector<double> times;
  for (std::size_t i = 0; Column & column : bars_.columns) {
    const std::size_t from = i * bars_.steps / bars_.columns.size();
    const std::size_t to = ++i * bars_.steps / bars_.columns.size();
    rows_->index().steps().visit(from, to, [&](const trace::StepSpan& step) {
      const double time = Duration(step.length()).count();
      column = {column.time + time, column.busy + time * step.busy_share,
                std::max(column.longest, time), column.is_steady || step.is_steady};
    });
    column.busy /= static_cast<double>(to - from);
    times.push_back(column.time /= static_cast<double>(to - from));
  }
  if (times.empty()) return;
  std::ranges::sort(times);
  bars_.top = std::max(std::min(times.back(), 2 * times[times.size() / 2]), 1e-3);
}

void StepStrip::mark(std::optional<StepRange> steps) {
  bars_.marked = steps;
  update();
}

void StepStrip::set_view(Range range) {
  if (!rows_) return;
  const trace::StepList& steps = rows_->index().steps();
  // A step whose very end or start shows is not in view.
  const Range inner = range.zoomed(1.15, (range.low + range.high) / 2);
  const std::size_t from = steps.first_after(time_of_position(inner.low));
  const std::size_t to =
      std::min(steps.first_after(time_of_position(inner.high)) + 1, steps.size());
  const bool shows_any = from < to && steps[from].time.from < time_of_position(range.high);
  const std::optional<StepRange> in_view =
      shows_any ? std::optional(StepRange{from, to}) : std::nullopt;
  if (std::exchange(bars_.in_view, in_view) != in_view) update();
}

QPoint StepStrip::point_of(std::size_t position) const {
  const QRectF area = bars_.area_in(rect());
  return QPointF(area.left() + area.width() * (static_cast<double>(position) + 0.5) /
                                   static_cast<double>(bars_.steps),
                 area.center().y())
      .toPoint();
}

std::size_t StepStrip::position_at(double x) const {
  const QRectF area = bars_.area_in(rect());
  const auto steps = static_cast<double>(bars_.steps);
  return static_cast<std::size_t>(
      std::clamp((x - area.left()) / area.width() * steps, 0.0, steps - 1));
}

void StepStrip::add_to(Sheet& sheet) const {
  if (!isHidden() && has_steps())
    sheet.drawings.push_back(
        {"steps", 1.2 * height(),
         [bars = bars_](QPainter& painter, const Theme& theme, const QRectF& box) {
           bars.paint(painter, theme, box);
         }});
}

bool StepStrip::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || !has_steps()) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const trace::StepSpan& step = rows_->index().steps()[position_at(help->x())];
  QToolTip::showText(
      help->globalPos(),
      as_markup(qt_text(fmt::format("Step {} takes {}, and the GPU is busy for {} of it.{}\nClick "
                                    "to select it, or drag across several.",
                                    std::uint32_t{step.number}, format_duration(step.length()),
                                    format_share(step.busy_share),
                                    step.is_steady ? "" : " It is not one of the steady steps."))),
      this);
  return true;
}

void StepStrip::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (has_steps()) bars_.paint(painter, current_theme(), rect());
}

void StepStrip::resizeEvent(QResizeEvent*) { gather(); }

void StepStrip::mousePressEvent(QMouseEvent* event) {
  if (!has_steps() || event->button() != Qt::LeftButton ||
      event->position().x() < bars_.area_in(rect()).left())
    return;
  grabbed_ = position_at(event->position().x());
  mouseMoveEvent(event);
}

void StepStrip::mouseMoveEvent(QMouseEvent* event) {
  if (!grabbed_) return;
  const std::size_t position = position_at(event->position().x());
  mark(StepRange{std::min(position, *grabbed_), std::max(position, *grabbed_) + 1});
}

void StepStrip::mouseReleaseEvent(QMouseEvent*) {
  if (std::exchange(grabbed_, std::nullopt) && bars_.marked)
    Q_EMIT chosen(StepRange(*bars_.marked));
}

void StepStrip::keyPressEvent(QKeyEvent* event) {
  const bool is_forward = event->key() == Qt::Key_Right;
  if (!has_steps() || (!is_forward && event->key() != Qt::Key_Left))
    return QWidget::keyPressEvent(event);
  const StepRange old = bars_.marked.value_or(StepRange{0, 0});
  const std::size_t next = is_forward ? std::min(old.to, bars_.steps - 1)
                                      : old.from - std::min<std::size_t>(old.from, 1);
  Q_EMIT chosen(event->modifiers().testFlag(Qt::ShiftModifier)
                    ? StepRange{std::min(old.from, next), std::max(old.to, next + 1)}
                    : StepRange{next, next + 1});
}

}  // namespace syncscope
