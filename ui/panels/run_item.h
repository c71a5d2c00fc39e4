#pragma once

#include <QStyledItemDelegate>

namespace syncscope {

/// Draws a run in two lines: its colour, label and subject; and its status, time and device.
class RunItem : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  /// Where the tick box of a row is.
  static QRect box_in(const QRect& row) { return {row.left() + 6, row.center().y() - 6, 14, 14}; }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const override;
};

}  // namespace syncscope
