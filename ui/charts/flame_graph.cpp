#include "ui/charts/flame_graph.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "core/model/format.h"
#include "ui/text.h"

namespace syncscope {
namespace {

QColor color_of_node(const Theme& theme, const ProfileNode& node, const TimelineRows* rows,
                     std::size_t depth) {
  if (node.kind == ProfileNode::Kind::idle) return color_of_kind(theme, SpanKind::idle);
  if (node.kind == ProfileNode::Kind::work)
    return rows ? rows->color_of_kernel(theme, node.name) : theme.color(Color::blue);
  return depth == 0 ? theme.grid
                    : blended(theme.surface, theme.color(Color::blue), depth % 2 == 1 ? 0.3 : 0.2);
}

bool is_start_of(const TreeBranch& start, const TreeBranch& branch) {
  return std::ranges::mismatch(start, branch).in1 == start.end();
}

}  // namespace

std::vector<FlameGraph::Frame> FlameGraph::Picture::frames_across(double left, double width) const {
  std::vector<Frame> frames;
  if (root) frames.push_back({root.get(), {}, {left, 0, width, 1}});
  for (std::size_t next = 0; next < frames.size(); ++next) {
    const Frame parent = frames[next];
    double x = parent.box.left();
    for (std::size_t row = 0; row < parent.node->children.size(); ++row) {
      const ProfileNode& child = parent.node->children[row];
      const bool leads_to_zoom = parent.branch.size() < zoomed.size();
      const double own = parent.box.width() *
                         (leads_to_zoom ? (zoomed[parent.branch.size()] == row ? 1 : 0)
                                        : child.time / std::max(parent.node->time, Duration{1e-6}));
      if (own >= 1.5)
        frames.emplace_back(Frame{&child, parent.branch, {x, parent.box.bottom(), own, 1}})
            .branch.push_back(row);
      x += own;
    }
  }
  return frames;
}

std::vector<FlameGraph::Frame> FlameGraph::Picture::frames_in(const QRectF& box) const {
  std::vector<Frame> frames = frames_across(box.left() + 16, box.width() - 32);
  if (frames.empty()) return frames;
  const double pitch = std::floor(std::clamp((box.height() - 10) / frames.back().box.bottom(), 3.0,
                                             2.1 * scaled_font(1).pixelSize()));
  for (Frame& frame : frames) {
    const double left = std::round(frame.box.left());
    frame.box = {left, box.top() + 4 + frame.box.top() * pitch,
                 std::max(std::round(frame.box.right()) - left - 1, 1.0), pitch - 1};
  }
  return frames;
}

void FlameGraph::Picture::paint(QPainter& painter, const Theme& theme, const QRectF& box) const {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setFont(scaled_font(0.88));
  const QFontMetrics metrics = painter.fontMetrics();
  QRectF outline;
  for (const Frame& frame : frames_in(box)) {
    const bool is_lit = is_start_of(marked, frame.branch) || is_start_of(frame.branch, marked);
    const QColor fill =
        blended(theme.surface, color_of_node(theme, *frame.node, rows.get(), frame.branch.size()),
                is_lit ? 1 : 0.5);
    painter.fillRect(frame.box, fill);
    if (frame.branch == marked && !marked.empty()) outline = frame.box;
    const int room = static_cast<int>(frame.box.width()) - 7;
    if (room < 2 * metrics.height() || frame.box.height() < metrics.ascent()) continue;
    QString text = frame.branch.empty() ? "All" : qt_text(frame.node->name);
    if (const QString whole = text + "  " + qt_text(format_duration(frame.node->time));
        metrics.horizontalAdvance(whole) <= room)
      text = whole;
    painter.setPen(with_alpha(text_color_on(fill), is_lit ? 0.95 : 0.65));
    painter.drawText(frame.box.adjusted(4, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                     metrics.elidedText(text, Qt::ElideRight, room));
  }
  painter.setPen(QPen(theme.text, 2));
  if (!outline.isEmpty()) painter.drawRect(outline);
  painter.restore();
}

FlameGraph::FlameGraph() {
  setObjectName("flame-graph");
  setAccessibleName("Flame graph");
  setAccessibleDescription("The tree below has the same nodes.");
  setMinimumHeight(scaled_font(9).pixelSize());
}

void FlameGraph::show_tree(std::shared_ptr<const ProfileNode> root,
                           std::shared_ptr<const TimelineRows> rows) {
  picture_ = {std::move(root), std::move(rows)};
  update();
}

void FlameGraph::mark(const TreeBranch& branch) {
  picture_.marked = branch;
  if (!is_start_of(picture_.zoomed, branch)) picture_.zoomed.clear();
  update();
}

QRectF FlameGraph::box_of(const TreeBranch& branch) const {
  const std::vector<Frame> frames = picture_.frames_in(rect());
  const auto found = std::ranges::find(frames, branch, &Frame::branch);
  return found != frames.end() ? found->box : QRectF();
}

void FlameGraph::add_to(Sheet& sheet) const {
  const std::vector<Frame> frames = picture_.frames_across(0, 1000);
  if (frames.empty()) return;
  sheet.drawings.push_back(
      {"flame-graph", frames.back().box.bottom() * scaled_font(1.8).pixelSize() + 14,
       [picture = picture_](QPainter& painter, const Theme& theme, const QRectF& box) {
         picture.paint(painter, theme, box);
       }});
}

std::optional<FlameGraph::Frame> FlameGraph::frame_at(QPointF point) const {
  for (Frame& frame : picture_.frames_in(rect())) {
    if (frame.box.adjusted(0, 0, 1, 1).contains(point)) return std::move(frame);
  }
  return {};
}

bool FlameGraph::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const std::optional<Frame> frame = frame_at(help->pos());
  QToolTip::showText(
      help->globalPos(),
      frame ? as_markup(qt_text(join({frame->node->name, format_duration(frame->node->time),
                                      frame->node->location.text, "Double-click to zoom to it."},
                                     "\n")))
            : "",
      this);
  return true;
}

void FlameGraph::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  picture_.paint(painter, current_theme(), rect());
}

void FlameGraph::mousePressEvent(QMouseEvent* event) {
  Q_EMIT chosen(frame_at(event->position()).value_or(Frame{}).branch);
}

void FlameGraph::mouseDoubleClickEvent(QMouseEvent* event) {
  picture_.zoomed = frame_at(event->position()).value_or(Frame{}).branch;
  update();
}

}  // namespace syncscope
