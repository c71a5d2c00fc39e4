#include "ui/charts/timeline_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <algorithm>
#include <cmath>

#include "core/model/errors.h"
#include "ui/charts/key_move.h"
#include "ui/charts/pens.h"
#include "ui/charts/timeline_races.h"
#include "ui/charts/timeline_readout.h"
#include "ui/text.h"

namespace syncscope {

TimelineView::TimelineView() : scroll_(new QScrollBar(Qt::Vertical, this)) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumHeight(scaled_font(9).pixelSize());
  setObjectName("timeline");
  setAccessibleName("Timeline");
  setAccessibleDescription("Press + or - to zoom, an arrow key to pan, and Home to reset.");
  scroll_->hide();
  scroll_->setSingleStep(scaled_font(2).pixelSize());
  connect(scroll_, &QScrollBar::valueChanged, this, qOverload<>(&QWidget::update));
}

void TimelineView::set_timeline(const Timeline* timeline) {
  if (timeline && source_ ? *source_ == *timeline : !timeline && !source_) return;
  source_ = timeline ? std::optional(*timeline) : std::nullopt;
  try {
    set_rows(timeline
                 ? std::make_shared<TimelineRows>(std::make_shared<trace::TimelineIndex>(*timeline))
                 : nullptr,
             false);
  } catch (const InputError& error) {
    set_rows(nullptr, false);
    error_ = qt_text(error.what());
  }
}

void TimelineView::set_rows(std::shared_ptr<const TimelineRows> rows, bool keeps_range) {
  if (rows && !(keeps_range && rows_)) range_ = rows->whole();
  if (!keeps_range || !rows) grab_.reset();
  rows_ = std::move(rows);
  emphasis_ = {};
  matches_ = {};
  hovered_.reset();
  hovered_race_ = nullptr;
  error_.clear();
  fit_scroll_bar();
  update();
  Q_EMIT timeline_changed();
}

void TimelineView::set_placeholder(const QString& text) {
  placeholder_ = text;
  update();
}

void TimelineView::set_has_header(bool has_header) {
  has_header_ = has_header;
  fit_scroll_bar();
}

TimelineLayout TimelineView::row_layout() const {
  return {*rows_, rect(), range_, has_header_, static_cast<double>(scroll_->value())};
}

void TimelineView::add_to(Sheet& sheet) const {
  if (!rows_) return;
  const auto rows = std::make_shared<const TimelineRows>(rows_->with_spans_in(range_));
  sheet.drawings.push_back({"timeline", TimelineLayout::height_for(*rows),
                            [rows, range = range_, emphasis = emphasis_](
                                QPainter& painter, const Theme& theme, const QRectF& box) {
                              const TimelineLayout layout(*rows, box, range, true);
                              TimelinePainter(painter, layout, theme, emphasis).paint();
                            }});
}

QSize TimelineView::sizeHint() const { return {400, scaled_font(16).pixelSize()}; }

void TimelineView::fit_scroll_bar() {
  const int overflow = rows_ ? qRound(row_layout().overflow()) : 0;
  scroll_->setRange(0, overflow);
  scroll_->setVisible(overflow > 2);
  if (!rows_) return;
  const QRect area = row_layout().area.toRect();
  scroll_->setPageStep(area.height());
  scroll_->setGeometry(width() - 12, area.top(), 11, area.height());
}

void TimelineView::resizeEvent(QResizeEvent*) {
  fit_scroll_bar();
  scroll_to_race();
}

void TimelineView::show_range(Range range) {
  // A few nanoseconds, which is what the times are counted in.
  constexpr double kShortest = 0.02;
  const Range whole = rows_->whole();
  const double length = std::min(std::max(range.length(), kShortest), whole.length());
  const double low =
      std::max(whole.low, std::min((range.low + range.high - length) / 2, whole.high - length));
  range_ = length == whole.length() ? whole : Range{low, low + length};
  update();
  Q_EMIT range_changed();
}

void TimelineView::move_to(Range range) {
  show_range(range);
  Q_EMIT moved();
}

void TimelineView::mark_span(std::optional<trace::FoundSpan> span) {
  emphasis_.selected = span;
  hovered_.reset();
  update();
  Q_EMIT readout_changed();
}

void TimelineView::mark_range(std::optional<Range> range) {
  emphasis_.range = range;
  hovered_.reset();
  update();
  Q_EMIT readout_changed();
}

void TimelineView::mark_race(std::optional<MissingEdge> race) {
  emphasis_.race = std::move(race);
  hovered_race_ = nullptr;
  update();
  Q_EMIT readout_changed();
}

void TimelineView::hover(std::optional<trace::FoundSpan> span, const MissingEdge* race) {
  if (hovered_ == span && hovered_race_ == race) return;
  hovered_ = span;
  hovered_race_ = race;
  Q_EMIT readout_changed();
}

void TimelineView::set_matches(std::optional<trace::SpanSet> matches, bool are_of_search) {
  matches_.at(are_of_search ? 1 : 0) = std::move(matches);
  emphasis_.matches = matches_[1] ? matches_[1] : matches_[0];
  update();
  Q_EMIT matches_changed();
}

QString TimelineView::readout() const {
  if (hovered_race_ && !grab_) return qt_text(describe_race(*hovered_race_));
  if (const auto& span = hovered_ ? hovered_ : emphasis_.selected; span && !(grab_ && grab_->moved))
    return qt_text(describe_span(rows_->index(), *span));
  if (emphasis_.range) return qt_text(describe_range(rows_->index(), *emphasis_.range));
  return emphasis_.race ? qt_text(describe_race(*emphasis_.race)) : QString();
}

void TimelineView::paintEvent(QPaintEvent*) {
  QPainter canvas(this);
  canvas.fillRect(rect(), current_theme().surface);
  if (hasFocus() && came_by_keyboard_) paint_focus_ring(canvas, current_theme(), rect());
  if (rows_) {
    const TimelineLayout layout = row_layout();
    return TimelinePainter(canvas, layout, current_theme(), emphasis_).paint();
  }
  canvas.setPen(current_theme().muted);
  canvas.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                  error_.isEmpty() ? placeholder_ : error_);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  if (!rows_) return;
  const QPoint turn = event->angleDelta();
  if (event->position().x() < row_layout().area.left())
    return scroll_->setValue(scroll_->value() - turn.y() / 3);
  move_to(
      range_.zoomed(std::pow(1.4, turn.y() / 120.0), row_layout().time_at(event->position().x()))
          .shifted(-range_.length() * turn.x() / 1200));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (!rows_) return;
  grab_ = Grab{event->pos(), row_layout().time_at(event->position().x()),
               event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier)};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  if (!rows_) return;
  if (!grab_)
    return hover(row_layout().span_at(event->position()), race_at(row_layout(), event->position()));
  grab_->moved = grab_->moved || std::abs(event->pos().x() - grab_->origin.x()) > 4;
  if (!grab_->moved) return;
  const double time = row_layout().time_at(event->position().x());
  if (grab_->pans) return move_to(range_.shifted(grab_->time - time));
  const Range range{std::max(std::min(time, grab_->time), range_.low),
                    std::min(std::max(time, grab_->time), range_.high)};
  if (range.length() > 0) mark_range(range);
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Grab> grab = std::exchange(grab_, std::nullopt);
  if (!grab || grab->pans) return;
  if (const MissingEdge* const race = race_at(row_layout(), event->position());
      race && !grab->moved)
    return Q_EMIT race_chosen(*race);
  const std::optional<trace::FoundSpan> span =
      grab->moved ? std::nullopt : row_layout().span_at(event->position());
  if (!grab->moved && !span) mark_range(std::nullopt);
  mark_span(span);
  if (const std::optional<Range> range = emphasis_.range; grab->moved && range) {
    Q_EMIT range_chosen(*range);
  } else if (span) {
    Q_EMIT span_chosen(*span);
  } else {
    Q_EMIT nothing_chosen();
  }
}

void TimelineView::leaveEvent(QEvent*) { hover(std::nullopt); }

void TimelineView::focusInEvent(QFocusEvent* event) {
  came_by_keyboard_ =
      event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
  QWidget::focusInEvent(event);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent*) {
  if (rows_) move_to(rows_->whole());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (emphasis_.range && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
    return move_to(
        emphasis_.range->zoomed(0.9, (emphasis_.range->low + emphasis_.range->high) / 2));
  const auto move = key_move(event->key());
  if (!rows_ || (!move && event->key() != Qt::Key_Home)) return QWidget::keyPressEvent(event);
  if (move && move->up != 0)
    return scroll_->setValue(scroll_->value() + (move->up > 0 ? -1 : 1) * scroll_->singleStep());
  move_to(move ? move->applied(range_, Direction::x) : rows_->whole());
}

void TimelineView::show_span(const trace::FoundSpan& span, Duration reach) {
  const double length = std::max({Duration(span.length()), reach, Duration{0.1}}).count();
  const double margin = reach > Duration::zero() ? 0.25 : 2;
  const double start = Duration(span.start).count();
  show_range({start - margin * length, start + (1 + margin) * length});
  reveal_span(span);
}

void TimelineView::reveal_span(const trace::FoundSpan& span) {
  const Range own = range_of({span.start, span.end});
  const double middle = (own.low + own.high) / 2;
  if (own.length() > range_.length()) {
    show_range(own.zoomed(0.7, middle));
  } else if (!range_.holds(own.low) || !range_.holds(own.high)) {
    show_range(range_.shifted(middle - (range_.low + range_.high) / 2));
  }
  scroll_to(rows_->row_of(span));
  mark_span(span);
}

void TimelineView::show_race(const MissingEdge& race) {
  // The margins hold the labels.
  const Range own = range_of(race);
  const double margin = 0.6 * std::max(own.length(), 1.0);
  show_range({own.low - margin, own.high + margin});
  mark_race(race);
  scroll_to_race();
}

void TimelineView::scroll_to_race() {
  if (!emphasis_.race) return;
  for (const std::size_t lane : {emphasis_.race->earlier.lane, emphasis_.race->later.lane})
    scroll_to(rows_->row_of_lane(lane));
}

void TimelineView::scroll_to(std::optional<std::size_t> row) {
  if (!row) return;
  const TimelineLayout layout = row_layout();
  const QRectF box = layout.row_box(*row);
  scroll_->setValue(scroll_->value() +
                    qRound(std::max(box.bottom() + 3 - layout.area.bottom(), 0.0) -
                           std::max(layout.area.top() - box.top(), 0.0)));
}

}  // namespace syncscope
