#include "ui/charts/timeline_marks.h"

#include <algorithm>

#include "ui/text.h"

namespace syncscope {
namespace {

void paint_arrow(QPainter& painter, const TimelineLayout& layout, const trace::PackedSpan& call,
                 const trace::PackedSpan& work, const QPen& pen) {
  const std::optional<std::size_t> from = layout.rows.row_of(call);
  const std::optional<std::size_t> to = layout.rows.row_of(work);
  if (!from || !to) return;
  // Qt draws nothing that reaches much further.
  const auto x_of = [&](trace::Time time) {
    return std::clamp(layout.x_of(Duration(time).count()), -2e4, 2e4);
  };
  const QPointF tip(x_of(work.start), layout.row_box(*to).top());
  const QLineF shaft(
      tip, {x_of(std::clamp(work.start, call.start, call.end)), layout.row_box(*from).bottom()});
  painter.setPen(pen);
  painter.drawLine(shaft);
  painter.setPen(Qt::NoPen);
  painter.setBrush(pen.color());
  painter.drawPolygon(QPolygonF({tip, tip + QLineF::fromPolar(7, shaft.angle() + 22).p2(),
                                 tip + QLineF::fromPolar(7, shaft.angle() - 22).p2()}));
}

/// They teach what a launch is, where there are few. Crowded arrows would be a solid block.
void paint_all_arrows(QPainter& painter, const TimelineLayout& layout, const QPen& pen) {
  const trace::TimelineIndex& index = layout.rows.index();
  std::vector<std::pair<trace::PackedSpan, trace::PackedSpan>> launches;
  for (std::size_t block = 0; block < index.block_count(); ++block) {
    const trace::TimelineIndex::Spans spans = index.spans(block);
    for (const trace::PackedSpan* call = nullptr; const trace::PackedSpan& span : *spans) {
      const trace::LabelTracks& label = index.labels()[span.label];
      if (label.is_call()) call = &span;
      if (label.kind == SpanKind::work && call && layout.range.holds(Duration(span.start).count()))
        launches.emplace_back(*call, span);
    }
  }
  const double gap = launches.size() > 40 ? 70 : 10;
  std::map<std::size_t, double> free_from;
  for (const auto& [call, work] : launches) {
    const double x = layout.x_of(Duration(work.start).count());
    double& free = free_from.try_emplace(index.label_of(work).lane, x).first->second;
    if (x < free) continue;
    free = x + gap;
    paint_arrow(painter, layout, call, work, pen);
  }
}

void paint_outline(QPainter& painter, const TimelineLayout& layout, const trace::PackedSpan& span,
                   const QPen& pen) {
  const std::optional<std::size_t> row = layout.rows.row_of(span);
  if (!row || layout.rows.index().label_of(span).kind == SpanKind::timer) return;
  painter.setPen(pen);
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(layout.span_box(span, *row).adjusted(-1, -1, 1, 1));
}

}  // namespace

void paint_timeline_header(QPainter& painter, const TimelineLayout& layout, const Theme& theme) {
  if (layout.area.top() - layout.box.top() < layout.em) return;
  const QRectF line =
      paint_timeline_key(painter, layout.rows, theme,
                         {layout.box.left() + 16, layout.box.top(),
                          layout.area.right() - layout.box.left() - 16, 2.2 * layout.em});
  painter.save();
  painter.setFont(scaled_font(1, true));
  painter.setPen(theme.text);
  painter.drawText(
      line, Qt::AlignVCenter,
      painter.fontMetrics().elidedText(qt_text(layout.rows.timeline().title), Qt::ElideRight,
                                       static_cast<int>(line.width())));
  painter.restore();
}

void paint_timeline_marks(QPainter& painter, const TimelineLayout& layout, const Theme& theme,
                          const Emphasis& emphasis) {
  constexpr std::size_t kMostArrows = 12;
  const QRectF& area = layout.area;
  if (emphasis.range) {
    const double left = std::max(layout.x_of(emphasis.range->low), area.left() - 2);
    const double right = std::min(layout.x_of(emphasis.range->high), area.right() + 2);
    painter.setPen(theme.accent);
    painter.setBrush(with_alpha(theme.accent, 0.1));
    if (left <= right)
      painter.drawRect(QRectF(left, area.top() - 4, right - left, area.height() + 8));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  const trace::TimelineIndex& index = layout.rows.index();
  if (index.block_count() <= 2 && !layout.rows.has(SpanKind::idle))
    paint_all_arrows(
        painter, layout,
        QPen(with_alpha(theme.text,
                        emphasis.race || emphasis.fades(SpanKind::work, index) ? 0.15 : 0.55),
             1));
  if (!emphasis.selected) return;
  const trace::FoundSpan& span = *emphasis.selected;
  paint_outline(painter, layout, span, QPen(theme.text, 2));
  const std::optional<trace::FoundSpan> call = trace::call_of(index, span);
  const std::vector<trace::FoundSpan> work = call ? std::vector{span} : trace::work_of(index, span);
  for (std::size_t i = 0; i < work.size(); i += work.size() / kMostArrows + 1) {
    paint_outline(painter, layout, call.value_or(work[i]), QPen(theme.text, 1));
    paint_arrow(painter, layout, call.value_or(span), work[i], QPen(theme.text, 1.4));
  }
}

}  // namespace syncscope
