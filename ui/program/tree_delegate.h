#pragma once

#include <QStyledItemDelegate>

#include "ui/charts/sheet.h"
#include "ui/program/tree_rows.h"

class QTreeView;

namespace syncscope {

/// Draws a row's share, or its change, as a number and a bar.
class ShareDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;
  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
};

/// The first rows that a view of TreeRows has open, for a picture.
Drawing drawing_of_tree(const QTreeView& view, bool compares);

}  // namespace syncscope
