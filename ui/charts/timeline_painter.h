#pragma once

#include <QPainter>

#include "core/timeline/track_pixels.h"
#include "ui/charts/timeline_layout.h"

namespace syncscope {

/// What stands out in a timeline.
struct Emphasis {
  std::optional<trace::FoundSpan> selected;
  std::optional<Range> range;
  std::optional<trace::SpanSet> matches;
  std::optional<MissingEdge> race;

  /// Whether spans of a kind fade unless they match. A timer is judged by the work around it.
  bool fades(SpanKind kind, const trace::TimelineIndex& index) const {
    const bool is_on_timer = selected && index.label_of(*selected).kind == SpanKind::timer;
    return matches && kind != SpanKind::step && (!is_on_timer || kind == SpanKind::timer);
  }
};

/// Draws a timeline's rows, on the screen or into a file.
class TimelinePainter {
 public:
  TimelinePainter(QPainter& painter, const TimelineLayout& layout, const Theme& theme,
                  const Emphasis& emphasis);

  void paint();

 private:
  bool is_faded(std::uint32_t label) const;
  QColor fill_of(std::uint32_t label, double share = 1) const;
  void fill_pixels(const QRectF& box, std::size_t from, std::size_t to, const QColor& color) const;
  void paint_caption(const QRectF& box, const std::string& name, const QColor& ground,
                     std::optional<trace::Time> length = {}) const;
  void paint_axis() const;
  void paint_row(std::size_t row) const;
  void paint_spans(std::size_t row) const;
  void paint_wide_spans(std::size_t row) const;
  void paint_busy(std::size_t row) const;
  void paint_causes(std::size_t row) const;
  void paint_phases(std::size_t row) const;
  void paint_brackets(std::size_t row) const;
  void paint_far_matches(std::size_t row) const;

  QPainter& painter_;
  const TimelineLayout& layout_;
  const TimelineRows& rows_;
  const Theme& theme_;
  const Emphasis& emphasis_;
  std::size_t width_;  ///< In the device's pixels.
  std::vector<trace::TrackPixels> tracks_;
};

/// The key to its colours, at the right end of a line. Gives what is left of the line.
QRectF paint_timeline_key(QPainter& painter, const TimelineRows& rows, const Theme& theme,
                          QRectF line);

}  // namespace syncscope
