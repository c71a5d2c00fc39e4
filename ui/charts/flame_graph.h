#pragma once

#include <QWidget>
#include <memory>

#include "core/report/profile_tree.h"
#include "ui/charts/sheet.h"
#include "ui/charts/timeline_rows.h"

namespace syncscope {

/// The rows of the nodes that lead from a tree's root to one of them.
using TreeBranch = std::vector<std::size_t>;

/// A profile's tree from the top down, each node as wide as its time. A double click zooms to one.
class FlameGraph : public QWidget {
  Q_OBJECT

 public:
  FlameGraph();

  /// The kernels have the colours of the timeline's rows, which may be null.
  void show_tree(std::shared_ptr<const ProfileNode> root, std::shared_ptr<const TimelineRows> rows);
  void mark(const TreeBranch& branch);
  /// Empty where that node is too narrow to show.
  QRectF box_of(const TreeBranch& branch) const;
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void chosen(const syncscope::TreeBranch& branch);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Frame {
    const ProfileNode* node = nullptr;
    TreeBranch branch;
    QRectF box;
  };
  struct Picture {
    std::shared_ptr<const ProfileNode> root;
    std::shared_ptr<const TimelineRows> rows;
    TreeBranch zoomed;
    TreeBranch marked;

    /// Each is 1 high, and as far down as it is deep.
    std::vector<Frame> frames_across(double left, double width) const;
    std::vector<Frame> frames_in(const QRectF& box) const;
    void paint(QPainter& painter, const Theme& theme, const QRectF& box) const;
  };

  std::optional<Frame> frame_at(QPointF point) const;

  Picture picture_;
};

}  // namespace syncscope
