#include "ui/models/text_rows.h"

#include <algorithm>
#include <cmath>

#include "core/model/format.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

bool TextRows::show_table(const Table& table) {
  table_.locations = table.locations;
  if (table.header == table_.header && table.rows == table_.rows) return false;
  beginResetModel();
  table_ = table;
  numeric_.assign(table_.header.size(), false);
  is_right_ = numeric_;
  for (auto& row : table_.rows) row.resize(table_.header.size());
  for (std::size_t column = 0; column < numeric_.size(); ++column) {
    numeric_[column] = std::ranges::any_of(
        table_.rows, [&](const auto& row) { return row[column].number.has_value(); });
    // A word that follows a number would otherwise touch it.
    const auto is_short = [&](const auto& row) {
      return row[column].detail.empty() && row[column].text.size() < 8;
    };
    const bool is_tree = column == 0 && table_.is_tree;
    is_right_[column] =
        (numeric_[column] && !is_tree) ||
        (column > 0 && numeric_[column - 1] && std::ranges::all_of(table_.rows, is_short));
  }
  endResetModel();
  return true;
}

QVariant TextRows::alignment(int column) const {
  const bool is_right = is_right_[static_cast<std::size_t>(column)];
  return QVariant::fromValue(Qt::AlignVCenter | (is_right ? Qt::AlignRight : Qt::AlignLeft));
}

QVariant TextRows::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto column = static_cast<std::size_t>(index.column());
  const auto& [text, number, detail, tone, bar] =
      table_.rows[static_cast<std::size_t>(index.row())][column];
  const std::string cell = join({bar.empty() ? text : "", detail}, ": ");
  if (role == kBarRole && !bar.empty()) return QVariant::fromValue(bar);
  if (role == Qt::ToolTipRole && !bar.empty()) {
    QStringList titles;
    for (const BarPart& part : bar) titles << qt_text(part.title);
    return as_markup(titles.join('\n'));
  }
  if (role == Qt::UserRole && numeric_[column]) return number.value_or(-HUGE_VAL);
  if (role == Qt::DisplayRole || role == Qt::UserRole) return qt_text(cell);
  if (role == Qt::TextAlignmentRole) return alignment(index.column());
  if (role == Qt::ToolTipRole && cell.size() > 24) return as_markup(qt_text(cell));
  if (role == Qt::ForegroundRole && tone != Tone::plain) return current_theme().color(tone);
  return {};
}

QVariant TextRows::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (role == Qt::DisplayRole)
    return qt_text(capitalised(table_.header[static_cast<std::size_t>(section)]));
  return role == Qt::TextAlignmentRole ? alignment(section) : QVariant();
}

}  // namespace syncscope
