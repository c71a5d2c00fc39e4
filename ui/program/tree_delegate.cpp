#include "ui/program/tree_delegate.h"

#include <QApplication>
#include <QPainter>
#include <QTreeView>
#include <algorithm>
#include <cmath>

namespace syncscope {
namespace {

/// A change grows to either side of the middle.
void paint_tree_bar(QPainter& painter, const QRectF& box, const QString& text, double share,
                    const QColor& color, bool is_change, const Theme& theme) {
  const double number =
      painter.fontMetrics().horizontalAdvance(is_change ? "−000.0 ms" : "100.0%") + 6;
  painter.setPen(theme.text);
  painter.drawText(QRectF(box.left(), box.top(), number, box.height()),
                   Qt::AlignRight | Qt::AlignVCenter, text);
  const QRectF track(box.left() + number + 8, std::round(box.center().y() - 4),
                     box.width() - number - 16, 8);
  const double zero = is_change ? std::round(track.center().x()) : track.left();
  const double length = std::clamp(share, -1.0, 1.0) * (track.right() - zero);
  painter.fillRect(is_change ? QRectF(zero, box.top(), 1, box.height()) : track,
                   with_alpha(theme.muted, is_change ? 0.4 : 0.12));
  painter.fillRect(QRectF(zero + std::min(length, 0.0), track.top(),
                          std::max(std::abs(length), 1.0), track.height()),
                   color);
}

struct DrawnRow {
  QStringList cells;
  int depth = 0;
  double share = 0;
  QColor color;
};

void paint_drawn_row(QPainter& painter, const Theme& theme, const QRectF& line, const DrawnRow& row,
                     bool is_change) {
  constexpr std::array kEdges{0.0, 0.42, 0.51, 0.74, 0.82, 1.0};
  for (std::size_t column = 0; column < TreeRows::kColumns; ++column) {
    QRectF cell(line.left() + line.width() * kEdges.at(column), line.top(),
                line.width() * (kEdges.at(column + 1) - kEdges.at(column)), line.height());
    const QString& text = row.cells[static_cast<qsizetype>(column)];
    if (column == TreeRows::kBar && row.color.isValid()) {
      paint_tree_bar(painter, cell, text, row.share, row.color, is_change, theme);
      continue;
    }
    cell.adjust(column == TreeRows::kName ? 16 * row.depth : 10, 0, 0, 0);
    painter.setPen(row.color.isValid() && column != TreeRows::kLine ? theme.text : theme.muted);
    painter.drawText(
        cell,
        static_cast<int>(Qt::AlignVCenter |
                         (column == TreeRows::kTime || column == TreeRows::kCount ? Qt::AlignRight
                                                                                  : Qt::AlignLeft)),
        painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(cell.width())));
  }
}

}  // namespace

void ShareDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
  QStyleOptionViewItem blank = option;
  initStyleOption(&blank, index);
  const QString text = std::exchange(blank.text, {});
  option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &blank, painter, option.widget);
  paint_tree_bar(*painter, option.rect, text, index.data(TreeRows::kBarRole).toDouble(),
                 index.data(TreeRows::kBarColorRole).value<QColor>(),
                 index.data(TreeRows::kIsChangeRole).toBool(), current_theme());
}

Drawing drawing_of_tree(const QTreeView& view, bool compares) {
  constexpr std::size_t kMostRows = 18;
  const QAbstractItemModel& model = *view.model();
  std::vector<DrawnRow> rows(1);
  for (int column = 0; column < TreeRows::kColumns; ++column)
    rows[0].cells << model.headerData(column, Qt::Horizontal).toString();
  for (QModelIndex at = model.index(0, 0); at.isValid() && rows.size() <= kMostRows;
       at = view.indexBelow(at)) {
    const QModelIndex bar = at.siblingAtColumn(TreeRows::kBar);
    DrawnRow& row = rows.emplace_back(DrawnRow{{},
                                               static_cast<int>(TreeRows::branch_of(at).size()) - 1,
                                               bar.data(TreeRows::kBarRole).toDouble(),
                                               bar.data(TreeRows::kBarColorRole).value<QColor>()});
    for (int column = 0; column < TreeRows::kColumns; ++column)
      row.cells << at.siblingAtColumn(column).data().toString();
  }
  const double pitch = scaled_font(1.6).pixelSize();
  return {"tree", pitch * static_cast<double>(rows.size()) + 10,
          [rows, pitch, compares](QPainter& painter, const Theme& theme, const QRectF& box) {
            painter.setFont(scaled_font(0.92));
            QRectF line(box.left() + 16, box.top() + 6, box.width() - 32, pitch);
            painter.fillRect(QRectF(line.left(), line.bottom() - 1, line.width(), 1), theme.border);
            for (const DrawnRow& row : rows) {
              paint_drawn_row(painter, theme, line, row, compares);
              line.translate(0, pitch);
            }
          }};
}

}  // namespace syncscope
