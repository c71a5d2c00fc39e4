#include "ui/panels/stacked_bar.h"

#include <QPainter>
#include <QWidget>
#include <cmath>
#include <utility>

#include "ui/models/text_rows.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

int width_of_cell_bar(const QStyleOptionViewItem& option) {
  return 8 * option.fontMetrics.height();
}

}  // namespace

void paint_stacked_bar(QPainter& painter, const QRectF& area, const std::vector<BarPart>& bar) {
  const Theme& theme = current_theme();
  // With a margin, so that it stands out from a selected row.
  painter.fillRect(area.adjusted(-1, -1, 1, 1), theme.surface);
  std::optional<double> end;
  for (double left = area.left(); const BarPart& part : bar) {
    const double from =
        std::round(std::exchange(left, std::min(left + part.share * area.width(), area.right())));
    if (part.is_beyond && !end) end = from;
    painter.fillRect(QRectF(from, area.top(), std::round(left) - from, area.height()),
                     with_alpha(theme.color(part.color), part.is_beyond ? 0.35 : 1));
  }
  if (end)
    painter.fillRect(QRectF(std::min(*end, area.right() - 2), area.top() - 2, 2, area.height() + 4),
                     theme.text);
}

void BarDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
  const QVariant bar = index.data(TextRows::kBarRole);
  if (!bar.isValid()) return QStyledItemDelegate::paint(painter, option, index);
  constexpr int kMargin = 12;
  QStyleOptionViewItem part = option;
  part.rect.setWidth(std::min(width_of_cell_bar(option) + kMargin, option.rect.width()));
  option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &part, painter,
                                        option.widget);
  paint_stacked_bar(*painter, part.rect.adjusted(kMargin - 4, 5, -4, -5),
                    bar.value<std::vector<BarPart>>());
  part.rect = option.rect.adjusted(part.rect.width(), 0, 0, 0);
  QStyledItemDelegate::paint(painter, part, index);
}

QSize BarDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  return QStyledItemDelegate::sizeHint(option, index) +
         QSize(index.data(TextRows::kBarRole).isValid() ? width_of_cell_bar(option) + 12 : 0, 0);
}

}  // namespace syncscope
