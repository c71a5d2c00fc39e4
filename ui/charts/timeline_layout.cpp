#include "ui/charts/timeline_layout.h"

#include <algorithm>
#include <cmath>

namespace syncscope {
namespace {

/// In ems, with the gap below it.
double pitch_of(const TimelineRows::Row& row) {
  // In the order of Row::Kind.
  constexpr std::array kPitches{1.5, 2.6, 2.4, 1.5, 1.7, 1.9, 1.5, 1.9};
  return kPitches.at(static_cast<std::size_t>(row.kind));
}

double natural_height(const TimelineRows& rows) {
  double height = 0;
  for (const TimelineRows::Row& row : rows.rows()) height += pitch_of(row);
  return std::max(height, 1.0) * scaled_font(1).pixelSize();
}

}  // namespace

TimelineLayout::TimelineLayout(const TimelineRows& shown, const QRectF& whole, Range stretch,
                               bool has_header, double scroll)
    : rows(shown),
      range(stretch),
      em(scaled_font(1).pixelSize()),
      box(whole),
      area(whole
               .adjusted(names_width(), std::round((has_header ? 2.4 : 0.3) * em),
                         -std::round(1.2 * em), -std::round(1.7 * em))
               .toRect()) {
  const double natural = natural_height(rows);
  const double scale = std::clamp(area.height() / natural, 0.88, 2.2);
  overflow_ = std::max(natural * scale - area.height(), 0.0);
  double top = area.top() - std::min(scroll, overflow_);
  for (const TimelineRows::Row& row : rows.rows()) {
    const double pitch = pitch_of(row) * em * scale;
    const double height = std::min(pitch - 0.24 * em * scale, pitch_of(row) * em * 1.7);
    boxes_.emplace_back(area.left(), std::round(top + (pitch - height) / 2), area.width(),
                        std::round(height));
    top += pitch;
  }
}

double TimelineLayout::height_for(const TimelineRows& rows) {
  return natural_height(rows) * (rows.rows().size() < 5 ? 1.6 : 1.2) +
         4.1 * scaled_font(1).pixelSize();
}

double TimelineLayout::names_width() { return std::round(8.6 * scaled_font(1).pixelSize()); }

QRectF TimelineLayout::span_box(const trace::PackedSpan& span, std::size_t row) const {
  const auto edge = [this](trace::Time time) {
    return std::clamp(x_of(Duration(time).count()), area.left() - 6, area.right() + 6);
  };
  return {edge(span.start), boxes_[row].top(), std::max(edge(span.end) - edge(span.start), 1.0),
          boxes_[row].height()};
}

std::optional<trace::FoundSpan> TimelineLayout::span_at(QPointF point) const {
  constexpr double kSlackPixels = 3;
  for (std::size_t row = 0; row < boxes_.size() && area.contains(point); ++row) {
    const TimelineRows::Row& own = rows.rows()[row];
    if (!boxes_[row].contains(point) || own.kind == TimelineRows::Row::Kind::heading) continue;
    return trace::span_near(rows.index(), trace::track_of_lane(own.lane),
                            time_of_position(time_at(point.x())),
                            time_of_position(kSlackPixels * range.length() / area.width()));
  }
  return {};
}

}  // namespace syncscope
