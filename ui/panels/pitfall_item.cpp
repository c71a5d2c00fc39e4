#include "ui/panels/pitfall_item.h"

#include <QListView>
#include <QPainter>

#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr QMargins kItemMargins(9, 6, 6, 6);

}  // namespace

PitfallItem::PitfallItem(QListView* list) : QStyledItemDelegate(list), list_(list) {}

void PitfallItem::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
  const Theme& theme = current_theme();
  painter->save();
  if (option.state.testFlag(QStyle::State_Selected)) {
    painter->fillRect(
        option.rect,
        with_alpha(theme.accent, option.state.testFlag(QStyle::State_HasFocus) ? 0.22 : 0.12));
    painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), theme.accent);
  }
  const QRect box = option.rect - kItemMargins;
  painter->setPen(theme.text);
  painter->drawText(box, Qt::TextWordWrap, index.data().toString());
  painter->setFont(scaled_font(0.88));
  painter->setPen(index.data(kReproducedRole).toBool() ? theme.warning : theme.muted);
  painter->drawText(box, Qt::AlignBottom, index.data(Qt::AccessibleDescriptionRole).toString());
  painter->restore();
}

QSize PitfallItem::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const QRect room = QRect(0, 0, list_->viewport()->width(), 1000) - kItemMargins;
  const QRect title =
      option.fontMetrics.boundingRect(room, Qt::TextWordWrap, index.data().toString());
  return QSize(room.width(), title.height() + option.fontMetrics.height() + 1)
      .grownBy(kItemMargins);
}

}  // namespace syncscope
