#include "ui/charts/timeline_overview.h"

#include <QMouseEvent>
#include <algorithm>
#include <utility>

namespace syncscope {

TimelineOverview::TimelineOverview(TimelineView& view) : view_(view) {
  setObjectName("timeline-overview");
  setAccessibleName("Overview of the timeline");
  setToolTip("This strip shows the whole timeline. Click or drag to move along it.");
  setCursor(Qt::PointingHandCursor);
  setFixedHeight(16);
  connect(&view, &TimelineView::range_changed, this, qOverload<>(&QWidget::update));
  for (const auto changed : {&TimelineView::timeline_changed, &TimelineView::matches_changed}) {
    connect(&view, changed, this, [this] {
      strip_ = {};
      update();
    });
  }
}

double TimelineOverview::x_of(double time) const {
  const Range whole = view_.rows()->whole();
  return (time - whole.low) / whole.length() * width();
}

/// The GPU's busy share, under a line for timers, races and the matches.
void TimelineOverview::draw_strip() {
  strip_ = QImage(size(), QImage::Format_RGB32);
  strip_.fill(theme_->window);
  QPainter painter(&strip_);
  const TimelineRows& rows = *view_.rows();
  const trace::SpanSet wanted = view_.emphasis().matches.value_or(trace::SpanSet());
  const std::vector<trace::TrackPixels> tracks =
      trace::track_pixels(rows.index(), Duration{rows.whole().low}, Duration{rows.whole().high},
                          static_cast<std::size_t>(width()), wanted);
  const QColor busy = blended(theme_->window, color_of_kind(*theme_, SpanKind::work), 0.6);
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    const TimelineLane& lane = rows.timeline().lanes[track / 2];
    const bool is_busy = track == trace::busy_track_of(track / 2);
    if (is_busy && lane.process != rows.timeline().main_process) continue;
    for (int x = -1; const trace::TrackPixels::Pixel& pixel : tracks[track].pixels) {
      ++x;
      if (pixel.weight < 0) continue;
      const int tall =
          std::max(qRound(std::min(pixel.covered, 1.0F) * static_cast<float>(height() - 5)), 2);
      if (is_busy) {
        painter.fillRect(x, height() - tall, 1, tall, busy);
      } else if (wanted.holds(pixel.label) || (wanted.empty() && lane.kind == LaneKind::timers)) {
        painter.fillRect(x, 1, 1, 3,
                         wanted.empty() ? rows.color_of(*theme_, pixel.label) : theme_->text);
      }
    }
  }
  for (const MissingEdge& race : rows.races())
    painter.fillRect(qRound(x_of(race.later.start.count())) - 1, 0, 3, 5,
                     theme_->color(race.is_suspicion ? Tone::doubtful : Tone::bad));
}

void TimelineOverview::paintEvent(QPaintEvent*) {
  if (!view_.rows()) return;
  if (std::exchange(theme_, &current_theme()) != &current_theme() || strip_.size() != size())
    draw_strip();
  QPainter painter(this);
  painter.drawImage(0, 0, strip_);
  const double left = x_of(view_.range().low);
  painter.setPen(QPen(theme_->accent, 1));
  painter.setBrush(view_.range() == view_.rows()->whole() ? QBrush()
                                                          : with_alpha(theme_->accent, 0.2));
  painter.drawRect(
      QRectF(left, 0, std::max(x_of(view_.range().high) - left - 1, 3.0), height() - 1));
}

void TimelineOverview::mouseMoveEvent(QMouseEvent* event) {
  if (!view_.rows()) return;
  const Range whole = view_.rows()->whole();
  const double middle = whole.low + event->position().x() / width() * whole.length();
  const double half = view_.range().length() / 2;
  view_.show_range({middle - half, middle + half});
  Q_EMIT view_.moved();
}

}  // namespace syncscope
