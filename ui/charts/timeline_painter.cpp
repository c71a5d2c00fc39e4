#include "ui/charts/timeline_painter.h"

#include <algorithm>
#include <cmath>

#include "core/model/format.h"
#include "ui/charts/timeline_marks.h"
#include "ui/charts/timeline_races.h"
#include "ui/text.h"

namespace syncscope {
namespace {

using RowKind = TimelineRows::Row::Kind;
using TrackPixel = trace::TrackPixels::Pixel;

/// Calls `paint` with the ends and the key of each run of pixels that have the same key.
void visit_runs(std::size_t width, const auto& key_at, const auto& paint) {
  auto key = key_at(0);
  for (std::size_t from = 0, to = 1; to <= width; ++to) {
    const auto next = to < width ? key_at(to) : key;
    if (to < width && next == key) continue;
    paint(std::exchange(from, to), to, key);
    key = next;
  }
}

}  // namespace

QRectF paint_timeline_key(QPainter& painter, const TimelineRows& rows, const Theme& theme,
                          QRectF line) {
  for (const auto& [kind, name] :
       {std::pair<SpanKind, std::string>{SpanKind::idle, "GPU idle"},
        {SpanKind::work,
         rows.has(SpanKind::idle) ? "GPU work" : "Device work, timed by " + rows.timeline().source},
        {SpanKind::host, "Host code"},
        {SpanKind::blocked, "Host blocked"},
        {SpanKind::call, "API call"}}) {
    const double width = painter.fontMetrics().horizontalAdvance(qt_text(name));
    if (!rows.has(kind) || line.width() < width + 18) continue;
    painter.setPen(theme.muted);
    painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, qt_text(name));
    painter.fillRect(QRectF(line.right() - width - 16, std::round(line.center().y() - 5), 11, 10),
                     color_of_kind(theme, kind));
    line.setRight(line.right() - width - 30);
  }
  return line;
}

TimelinePainter::TimelinePainter(QPainter& painter, const TimelineLayout& layout,
                                 const Theme& theme, const Emphasis& emphasis)
    : painter_(painter),
      layout_(layout),
      rows_(layout.rows),
      theme_(theme),
      emphasis_(emphasis),
      width_(static_cast<std::size_t>(std::max(
          layout.area.width() * std::clamp(painter.deviceTransform().m11(), 1.0, 2.0), 1.0))) {
  const trace::SpanSet none;
  tracks_ =
      trace::track_pixels(rows_.index(), Duration{layout.range.low}, Duration{layout.range.high},
                          width_, emphasis.matches ? *emphasis.matches : none);
}

bool TimelinePainter::is_faded(std::uint32_t label) const {
  const SpanKind kind = rows_.index().labels()[label].kind;
  return emphasis_.fades(kind, rows_.index()) && emphasis_.matches &&
         !emphasis_.matches->holds(label);
}

QColor TimelinePainter::fill_of(std::uint32_t label, double share) const {
  return blended(theme_.surface, rows_.color_of(theme_, label),
                 share * (is_faded(label) ? 0.3 : 1));
}

void TimelinePainter::fill_pixels(const QRectF& box, std::size_t from, std::size_t to,
                                  const QColor& color) const {
  const double pixel = box.width() / static_cast<double>(width_);
  painter_.fillRect(QRectF(box.left() + static_cast<double>(from) * pixel, box.top(),
                           static_cast<double>(to - from) * pixel, box.height()),
                    color);
}

void TimelinePainter::paint_caption(const QRectF& box, const std::string& name,
                                    const QColor& ground, std::optional<trace::Time> length) const {
  const QRectF room = box.intersected(layout_.area.adjusted(0, -100, 0, 100)).adjusted(4, 0, -2, 0);
  if (room.width() < 2.6 * layout_.em) return;
  QString text = qt_text(name);
  const QFontMetrics metrics = painter_.fontMetrics();
  const int spare = static_cast<int>(room.width()) - metrics.horizontalAdvance(text);
  if (spare < 0) text = metrics.elidedText(text, Qt::ElideRight, static_cast<int>(room.width()));
  if (length && spare > 4.8 * layout_.em) text += " · " + qt_text(format_duration(*length));
  painter_.setPen(text_color_on(ground));
  painter_.drawText(
      QPointF(room.left(), room.center().y() + (metrics.ascent() - metrics.descent()) / 2.0), text);
}

void TimelinePainter::paint_axis() const {
  const QRectF& area = layout_.area;
  for (const Tick& tick : ticks_for({.quantity = Quantity::time}, layout_.range,
                                    static_cast<int>(area.width() / layout_.em / 8))) {
    const double x = std::round(layout_.x_of(tick.position));
    painter_.fillRect(QRectF(x, area.top(), 1, area.height() + 2), theme_.grid);
    const QString label = qt_text(tick.label);
    if (x + painter_.fontMetrics().horizontalAdvance(label) / 2.0 > layout_.box.right()) continue;
    painter_.setPen(theme_.muted);
    painter_.drawText(QRectF(x - 60, area.bottom(), 120, 1.7 * layout_.em), Qt::AlignCenter, label);
  }
}

/// A pixel is as strong as its spans are long, and a span that is far too short for it still shows.
void TimelinePainter::paint_spans(std::size_t row) const {
  constexpr int kShades = 12;
  const std::vector<TrackPixel>& pixels =
      tracks_[trace::track_of_lane(rows_.rows()[row].lane)].pixels;
  if (pixels.empty()) return;
  const auto key_at = [&](std::size_t x) {
    const TrackPixel& pixel = pixels[x];
    return std::pair(pixel.label,
                     pixel.weight < 0
                         ? 0
                         : std::clamp(static_cast<int>(std::lround(pixel.covered * kShades)),
                                      pixel.weight >= 2 ? kShades / 2 : 2, kShades));
  };
  visit_runs(width_, key_at,
             [&](std::size_t from, std::size_t to, std::pair<std::uint32_t, int> key) {
               if (key.second > 0)
                 fill_pixels(layout_.row_box(row), from, to,
                             fill_of(key.first, static_cast<double>(key.second) / kShades));
             });
}

void TimelinePainter::paint_wide_spans(std::size_t row) const {
  std::optional<double> last_caption;
  for (const trace::FoundSpan& span : tracks_[trace::track_of_lane(rows_.rows()[row].lane)].wide) {
    const QRectF box = layout_.span_box(span, row);
    // Keeps neighbours apart.
    if (box.width() > 6)
      painter_.fillRect(QRectF(std::floor(box.right()), box.top(), 1, box.height()),
                        theme_.surface);
    // A driver call starts with the runtime call that it lies in, and would write over its name.
    if (box.width() < 3 * layout_.em ||
        (last_caption && std::abs(box.left() - *last_caption) < 2 * layout_.em))
      continue;
    last_caption = box.left();
    const SpanLabel& label = rows_.index().label_of(span);
    const bool has_line =
        label.location && (label.kind == SpanKind::host || label.kind == SpanKind::blocked);
    painter_.setOpacity(is_faded(span.label) ? 0.55 : 1);
    paint_caption(box,
                  join({has_line ? label.location.value_or(Location{}).text : "",
                        rows_.index().name_of(span)},
                       " · "),
                  fill_of(span.label), span.length());
  }
  painter_.setOpacity(1);
}

/// The busy share rises from the bottom, and the idle time that has a cause lies over it.
void TimelinePainter::paint_busy(std::size_t row) const {
  const QRectF box = layout_.row_box(row);
  const std::size_t lane = rows_.rows()[row].lane;
  const std::vector<TrackPixel>& busy = tracks_[trace::busy_track_of(lane)].pixels;
  const std::vector<TrackPixel>& idle = tracks_[trace::track_of_lane(lane)].pixels;
  painter_.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), theme_.border);
  const QColor tint = color_of_kind(theme_, SpanKind::idle);
  const auto idle_at = [&](std::size_t x) {
    return idle.empty() || idle[x].weight < 0 ? 0 : is_faded(idle[x].label) ? 1 : 2;
  };
  visit_runs(width_, idle_at, [&](std::size_t from, std::size_t to, int strength) {
    if (strength > 0)
      fill_pixels(box, from, to, strength == 2 ? tint : blended(theme_.surface, tint, 0.35));
  });
  const QColor color = blended(theme_.surface, color_of_kind(theme_, SpanKind::work),
                               emphasis_.fades(SpanKind::work, rows_.index()) ? 0.45 : 0.9);
  const auto height_at = [&](std::size_t x) {
    return busy.empty() || busy[x].weight < 0
               ? 0
               : std::max(std::round(std::min(busy[x].covered, 1.0F) * box.height()), 1.0);
  };
  visit_runs(width_, height_at, [&](std::size_t from, std::size_t to, double height) {
    if (height > 0) fill_pixels(box.adjusted(0, box.height() - height, 0, 0), from, to, color);
  });
  if (!idle.empty()) paint_causes(row);
}

/// Neighbours with one kind of cause share a caption, which has the line of most of them.
void TimelinePainter::paint_causes(std::size_t row) const {
  const std::size_t lane = rows_.rows()[row].lane;
  const std::vector<SpanLabel>& labels = rows_.timeline().labels;
  const std::vector<TrackPixel>& idle = tracks_[trace::track_of_lane(lane)].pixels;
  const auto cause_at = [&](std::size_t x) {
    return idle[x].covered < 0.5 ? "" : std::string_view(labels[idle[x].label].name);
  };
  const QRectF box = layout_.row_box(row);
  const double pixel = box.width() / static_cast<double>(width_);
  visit_runs(width_, cause_at, [&](std::size_t from, std::size_t to, std::string_view cause) {
    const QRectF room(box.left() + static_cast<double>(from) * pixel, box.top(),
                      static_cast<double>(to - from) * pixel, 1.4 * layout_.em);
    if (cause.empty() || room.width() < 4 * layout_.em) return;
    std::map<std::uint32_t, std::size_t> widths;
    for (std::size_t x = from; x < to; ++x) ++widths[idle[x].label];
    const std::uint32_t most =
        std::ranges::max_element(widths, {}, [](const auto& one) { return one.second; })->first;
    painter_.setOpacity(is_faded(most) ? 0.55 : 1);
    paint_caption(room,
                  join({labels[most].name, labels[most].location.value_or(Location{}).text}, " · "),
                  fill_of(most));
  });
  painter_.setOpacity(1);
}

/// A phase lasts across short gaps in its work, and across work of another that is too short to
/// see.
void TimelinePainter::paint_phases(std::size_t row) const {
  constexpr std::size_t kNarrowest = 4;
  std::vector<TrackPixel> longest(width_);
  for (const TimelineRows::Row& other : rows_.rows()) {
    if (other.kind != RowKind::stream || other.process != rows_.rows()[row].process) continue;
    for (std::size_t x = 0;
         const TrackPixel& pixel : tracks_[trace::track_of_lane(other.lane)].pixels) {
      if (pixel.weight > longest[x].weight) longest[x] = pixel;
      ++x;
    }
  }
  struct Stretch {
    std::size_t from, to, phase;
  };
  std::vector<Stretch> runs;
  for (std::size_t x = 0; x < width_; ++x) {
    const std::size_t phase = longest[x].weight < 0 ? 0 : rows_.phase_of(longest[x].label);
    if (phase == 0) continue;
    if (runs.size() > 1 && runs.back().to - runs.back().from < 2 && runs.end()[-2].phase == phase)
      runs.pop_back();
    if (runs.empty() || runs.back().phase != phase || x - runs.back().to > width_ / 12)
      runs.push_back({x, x, phase});
    runs.back().to = x + 1;
  }
  const QRectF box = layout_.row_box(row);
  const QColor fill = color_of_kind(theme_, SpanKind::range);
  const double pixel = box.width() / static_cast<double>(width_);
  for (const auto& [from, to, phase] : runs) {
    if (to - from < kNarrowest) continue;
    fill_pixels(box, from, to - 1, fill);
    paint_caption({box.left() + static_cast<double>(from) * pixel, box.top(),
                   static_cast<double>(to - from) * pixel, box.height()},
                  rows_.phase_names()[phase], fill);
  }
}

void TimelinePainter::paint_brackets(std::size_t row) const {
  std::vector<trace::FoundSpan> timers = tracks_[trace::track_of_lane(rows_.rows()[row].lane)].wide;
  // So many are no longer brackets, but a band.
  if (static_cast<double>(timers.size()) > layout_.area.width() / 8 || timers.empty())
    return paint_spans(row);
  std::ranges::stable_sort(timers, {}, &trace::FoundSpan::start);
  const QRectF& area = layout_.area;
  painter_.save();
  painter_.setRenderHint(QPainter::Antialiasing);
  for (double free_from = area.left(); const trace::FoundSpan& span : timers) {
    const QRectF box = layout_.span_box(span, row).adjusted(1, 0, -1, 0);
    const double y = box.bottom() - 5;
    const QColor color = rows_.color_of(theme_, span.label);
    const bool is_selected = span == emphasis_.selected;
    painter_.setOpacity(is_faded(span.label) ? 0.45 : 1);
    painter_.fillRect(QRectF(box.left(), y, box.width(), area.bottom() - y),
                      with_alpha(color, is_selected ? 0.22 : 0.06));
    painter_.setPen(QPen(color, is_selected ? 3.2 : 1.6));
    painter_.drawPolyline(
        QPolygonF({{box.left(), y + 6}, {box.left(), y}, {box.right(), y}, {box.right(), y + 6}}));
    const QString caption =
        qt_text(rows_.index().name_of(span) + " " + format_duration(span.length()));
    const double width = painter_.fontMetrics().horizontalAdvance(caption);
    const double left =
        std::max(free_from, std::min(box.center().x() - width / 2, area.right() - width));
    // Over an earlier bracket, it would seem to be that one's.
    free_from = std::max(free_from, box.right());
    if (left > std::max(box.right(), area.left()) + layout_.em / 2 ||
        left + width > area.right() + 1)
      continue;
    painter_.setPen(color);
    painter_.drawText(QPointF(left, y - 5), caption);
    free_from = std::max(free_from, left + width + layout_.em);
  }
  painter_.restore();
}

/// From far away a pixel has only its longest span's colour, so a line says where the matches are.
void TimelinePainter::paint_far_matches(std::size_t row) const {
  if (!emphasis_.matches) return;
  const QRectF box = layout_.row_box(row);
  for (const trace::SpanSet::Part& part : emphasis_.matches->parts()) {
    const double left = layout_.x_of(Duration(part.extent.from).count());
    const double width = layout_.x_of(Duration(part.extent.to).count()) - left;
    if (part.track == trace::track_of_lane(rows_.rows()[row].lane) &&
        width < 1.5 * trace::TrackSummary::kBins && left < box.right() && left + width > box.left())
      painter_.fillRect(QRectF(left, box.bottom(), std::max(width, 1.0), 2), theme_.accent);
  }
}

void TimelinePainter::paint_row(std::size_t row) const {
  const TimelineRows::Row& own = rows_.rows()[row];
  const QRectF box = layout_.row_box(row);
  const bool is_heading = own.kind == RowKind::heading;
  const QRectF name(layout_.box.left() + 16, box.top(),
                    (is_heading ? box.right() : box.left() - 4) - layout_.box.left() - 16,
                    box.height());
  painter_.setClipRect(
      QRectF(layout_.box.left(), layout_.area.top(), layout_.box.width(), layout_.area.height()));
  painter_.setPen(is_heading ? theme_.text : theme_.muted);
  if (is_heading) painter_.setFont(scaled_font(0.88, true));
  painter_.drawText(name, Qt::AlignVCenter | Qt::TextDontClip,
                    painter_.fontMetrics().elidedText(qt_text(own.name), Qt::ElideRight,
                                                      static_cast<int>(name.width())));
  if (is_heading) return painter_.setFont(scaled_font(0.88));
  painter_.setClipRect(layout_.area);
  if (own.kind == RowKind::phases) return paint_phases(row);
  if (own.kind == RowKind::timers) return paint_brackets(row);
  if (own.kind == RowKind::gpu) {
    paint_busy(row);
  } else {
    paint_spans(row);
    paint_wide_spans(row);
  }
  if (rows_.index().block_count() > 2) paint_far_matches(row);
}

void TimelinePainter::paint() {
  painter_.save();
  painter_.setFont(scaled_font(0.88));
  painter_.setRenderHint(QPainter::Antialiasing, false);
  paint_timeline_header(painter_, layout_, theme_);
  paint_axis();
  for (std::size_t row = 0; row < rows_.rows().size(); ++row) {
    if (layout_.row_box(row).intersects(layout_.area)) paint_row(row);
  }
  painter_.setClipRect(layout_.area.adjusted(0, -2, 0, 2));
  paint_timeline_marks(painter_, layout_, theme_, emphasis_);
  paint_races(painter_, layout_, theme_, emphasis_);
  painter_.restore();
}

}  // namespace syncscope
