#pragma once

#include <QRectF>

#include "core/timeline/span_search.h"
#include "ui/charts/timeline_rows.h"

namespace syncscope {

/// Where a stretch of a timeline's rows lies in a box. Rows that do not fit are scrolled.
class TimelineLayout {
 public:
  TimelineLayout(const TimelineRows& shown, const QRectF& whole, Range stretch, bool has_header,
                 double scroll = 0);

  /// The height that shows all of its rows well.
  static double height_for(const TimelineRows& rows);
  /// The width of the rows' names. A strip of steps has the same, so that the two line up.
  static double names_width();

  double x_of(double time) const {
    return area.left() + (time - range.low) / range.length() * area.width();
  }
  double time_at(double x) const {
    return range.low + (x - area.left()) / area.width() * range.length();
  }
  QRectF row_box(std::size_t row) const { return boxes_[row]; }
  /// At least a pixel wide, and cut a little outside the area.
  QRectF span_box(const trace::PackedSpan& span, std::size_t row) const;
  std::optional<trace::FoundSpan> span_at(QPointF point) const;
  /// How far its rows reach below the area, unscrolled.
  double overflow() const { return overflow_; }

  const TimelineRows& rows;
  const Range range;
  const double em;
  const QRectF box;
  const QRectF area;

 private:
  std::vector<QRectF> boxes_;
  double overflow_ = 0;
};

}  // namespace syncscope
