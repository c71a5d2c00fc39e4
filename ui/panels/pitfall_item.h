#pragma once

#include <QStyledItemDelegate>

class QListView;

namespace syncscope {

/// Draws a pitfall's title, wrapped, over a smaller line with its name and verdict.
class PitfallItem : public QStyledItemDelegate {
 public:
  static constexpr int kReproducedRole = Qt::UserRole;

  explicit PitfallItem(QListView* list);

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  QListView* list_;
};

}  // namespace syncscope
