#pragma once

#include <QStyledItemDelegate>

#include "core/report/table.h"

namespace syncscope {

/// What lies beyond the end is paler, and a line marks the end.
void paint_stacked_bar(QPainter& painter, const QRectF& area, const std::vector<BarPart>& bar);

/// Draws a cell's bar, if it has one under kBarRole, before its text.
class BarDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace syncscope
