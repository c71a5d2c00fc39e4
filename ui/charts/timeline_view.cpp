#include "ui/charts/timeline_view.h"

#include <fmt/format.h>

#include <QMouseEvent>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "core/model/format.h"
#include "ui/charts/key_move.h"
#include "ui/text.h"

namespace syncscope {

TimelineView::TimelineView(QWidget* parent) : QWidget(parent) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumHeight(scaled_font(11).pixelSize());
  setAccessibleName("Timeline");
  setAccessibleDescription("Plus and minus zoom, the arrows pan and Home resets.");
}

void TimelineView::set_timeline(const Timeline* timeline) {
  if (timeline && lanes_ && lanes_->timeline() == *timeline) return;
  lanes_ = timeline ? std::make_unique<TimelineLanes>(*timeline) : nullptr;
  if (lanes_) range_ = lanes_->whole();
  update();
}

void TimelineView::set_placeholder(const QString& text) {
  placeholder_ = text;
  update();
}

void TimelineView::add_to(Sheet& sheet) const {
  if (!lanes_) return;
  sheet.timeline = lanes_->timeline();
  sheet.timeline_range = range_;
}

QSize TimelineView::sizeHint() const { return {400, scaled_font(16).pixelSize()}; }

void TimelineView::show_range(Range range) {
  const Range whole = lanes_->whole();
  const double length = std::min(range.length(), whole.length());
  const double low = std::max(whole.low, std::min(range.low, whole.high - length));
  range_ = {low, low + length};
  update();
}

QString TimelineView::readout_at(QPoint point) const {
  const Span* const span = lanes_ ? painter().span_at(point) : nullptr;
  if (!span) return {};
  constexpr std::array kVerbs{"The call takes", "The host is blocked for", "It runs for",
                              "The timer reads"};
  std::string text =
      fmt::format("{}\n{} {}, from {}", span->name, kVerbs.at(static_cast<std::size_t>(span->kind)),
                  format_duration(span->length(), 4), format_duration(span->start, 5));
  if (const Span* const call = lanes_->cause_of(*span); call && span->start > call->end) {
    text += fmt::format("\nIt starts {} after its call returns",
                        format_duration(span->start - call->end));
  }
  return qt_text(text);
}

void TimelineView::paintEvent(QPaintEvent*) {
  QPainter canvas(this);
  canvas.fillRect(rect(), current_theme().surface);
  if (lanes_) return painter().paint(canvas);
  canvas.setPen(current_theme().muted);
  canvas.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  if (!lanes_) return;
  show_range(range_.zoomed(std::pow(1.4, event->angleDelta().y() / 120.0),
                           painter().time_at(event->position().x())));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (lanes_) grabbed_time_ = painter().time_at(event->position().x());
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  if (!lanes_) return;
  if (event->buttons() != Qt::NoButton) {
    return show_range(range_.shifted(grabbed_time_ - painter().time_at(event->position().x())));
  }
  const QString text = readout_at(event->pos());
  QToolTip::showText(event->globalPosition().toPoint(), text.isEmpty() ? text : as_markup(text),
                     this);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent*) {
  if (lanes_) show_range(lanes_->whole());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  const auto move = key_move(event->key());
  if (!lanes_ || (!move && event->key() != Qt::Key_Home)) return QWidget::keyPressEvent(event);
  show_range(move ? move->applied(range_, Direction::x) : lanes_->whole());
}

void TimelineView::show_timer(const std::string& place, Duration reach) {
  if (!lanes_) return;
  for (const Span* span : lanes_->lanes()[TimelineLanes::kTimerLane].spans) {
    if (span->name != place && !span->name.starts_with(place + " ")) continue;
    const double length = std::max(span->length(), reach).count();
    return show_range({span->start.count() - 0.2 * length, span->start.count() + 1.3 * length});
  }
}

}  // namespace syncscope
