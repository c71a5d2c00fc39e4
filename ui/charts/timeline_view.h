#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "ui/charts/sheet.h"
#include "ui/charts/timeline_painter.h"

class QScrollBar;

namespace syncscope {

/// A timeline in which the wheel zooms, a click selects a span and a drag selects a range.
class TimelineView : public QWidget {
  Q_OBJECT

 public:
  TimelineView();

  /// Null shows the placeholder. The same timeline again keeps its zoom.
  void set_timeline(const Timeline* timeline);
  /// The same for one that has its index already.
  void set_rows(std::shared_ptr<const TimelineRows> rows, bool keeps_range);
  void set_placeholder(const QString& text);
  /// For a page that has the title and the key itself.
  void set_has_header(bool has_header);
  const TimelineRows* rows() const { return rows_.get(); }
  void add_to(Sheet& sheet) const;

  Range range() const { return range_; }
  void show_range(Range range);
  /// Selects a span, and zooms to it and as far as `reach` from its start.
  void show_span(const trace::FoundSpan& span, Duration reach = {});
  /// Selects a span, and moves or zooms only if it would not show.
  void reveal_span(const trace::FoundSpan& span);
  /// Selects one of the rows' races, and zooms to it.
  void show_race(const MissingEdge& race);
  void mark_race(std::optional<MissingEdge> race);
  void mark_span(std::optional<trace::FoundSpan> span);
  void mark_range(std::optional<Range> range);
  /// Fades all other spans; with none given, nothing fades. A search's matches come before these.
  void set_matches(std::optional<trace::SpanSet> matches, bool are_of_search = false);
  const Emphasis& emphasis() const { return emphasis_; }
  TimelineLayout row_layout() const;

  /// Of the race or the span under the pointer, or else of what is selected.
  QString readout() const;
  QSize sizeHint() const override;

 Q_SIGNALS:
  void timeline_changed();
  void range_changed();
  void readout_changed();
  void matches_changed();
  // The user's own doing.
  void moved();
  void span_chosen(const syncscope::trace::FoundSpan& span);
  void race_chosen(const syncscope::MissingEdge& race);
  void range_chosen(const syncscope::Range& range);
  void nothing_chosen();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;

 private:
  struct Grab {
    QPoint origin;
    double time = 0;
    bool pans = false;
    bool moved = false;
  };

  void fit_scroll_bar();
  void move_to(Range range);
  void scroll_to(std::optional<std::size_t> row);
  void scroll_to_race();
  void hover(std::optional<trace::FoundSpan> span, const MissingEdge* race = nullptr);

  std::optional<Timeline> source_;  ///< As set_timeline had it.
  std::shared_ptr<const TimelineRows> rows_;
  QScrollBar* scroll_;
  Range range_;
  Emphasis emphasis_;
  std::array<std::optional<trace::SpanSet>, 2> matches_;  ///< The second are a search's.
  std::optional<trace::FoundSpan> hovered_;
  const MissingEdge* hovered_race_ = nullptr;  ///< One of the rows'.
  std::optional<Grab> grab_;
  bool came_by_keyboard_ = false;
  bool has_header_ = true;
  QString placeholder_;
  QString error_;
};

}  // namespace syncscope
