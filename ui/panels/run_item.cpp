#include "ui/panels/run_item.h"

#include <QApplication>
#include <QPainter>

#include "ui/models/run_rows.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

/// Writes what fits at the left of `line`, and takes that room off it.
void write_along(QPainter& painter, QRect& line, const QString& text, const QColor& color,
                 const QFont& font, Qt::TextElideMode cut = Qt::ElideRight) {
  if (text.isEmpty() || line.width() < 12) return;
  painter.setFont(font);
  painter.setPen(color);
  const QString shown = painter.fontMetrics().elidedText(text, cut, line.width());
  painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine, shown);
  line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(shown) + 7);
}

}  // namespace

void RunItem::paint(QPainter* painter, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const {
  const Theme& theme = current_theme();
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  if (option.state.testFlag(QStyle::State_Selected))
    painter->fillRect(
        option.rect,
        with_alpha(theme.accent, option.state.testFlag(QStyle::State_HasFocus) ? 0.26 : 0.14));
  QRect room = option.rect.adjusted(8, 3, -6, -3);
  if (const QVariant tick = index.data(Qt::CheckStateRole); tick.isValid()) {
    QStyleOptionButton box;
    box.rect = box_in(option.rect);
    box.state = QStyle::State_Enabled |
                (tick.toInt() == Qt::Checked ? QStyle::State_On : QStyle::State_Off);
    QApplication::style()->drawPrimitive(QStyle::PE_IndicatorCheckBox, &box, painter);
    room.setLeft(box.rect.right() + 8);
  }
  QRect upper(room.topLeft(), QSize(room.width(), room.height() / 2));
  QRect lower = upper.translated(0, upper.height());
  painter->setPen(Qt::NoPen);
  painter->setBrush(index.data(Qt::DecorationRole).value<QColor>());
  painter->drawEllipse(QPointF(upper.left() + 4.5, upper.center().y() + 1.5), 4.5, 4.5);
  upper.setLeft(upper.left() + 14);
  write_along(*painter, upper, index.data().toString(), theme.text, scaled_font(1, true));
  // Two commands often differ only in their last words.
  write_along(*painter, upper, index.data(RunRows::kSubjectRole).toString(), theme.text,
              scaled_font(1), Qt::ElideMiddle);
  if (index.data(RunRows::kIsBaselineRole).toBool())
    write_along(*painter, lower, "baseline", theme.link(), scaled_font(0.92, true));
  write_along(*painter, lower, index.data(RunRows::kStatusRole).toString(),
              index.data(RunRows::kIsLiveRole).toBool() ? theme.link() : theme.warning,
              scaled_font(0.92, true));
  write_along(*painter, lower, index.data(RunRows::kOriginRole).toString(), theme.muted,
              scaled_font(0.92));
  painter->restore();
}

QSize RunItem::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
  return {100, 2 * option.fontMetrics.height() + 8};
}

void RunItem::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                   const QModelIndex&) const {
  editor->setGeometry(option.rect.adjusted(24, 5, -6, -5));
}

}  // namespace syncscope
