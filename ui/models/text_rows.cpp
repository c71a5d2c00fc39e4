#include "ui/models/text_rows.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/format.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

/// The number that a cell starts with, in its base unit.
std::optional<double> quantity_in(const std::string& cell) {
  static const QRegularExpression shape(
      R"(^(?:≈ )?([-+]?\d[\d,]*(?:\.\d+)?)(?: ?([KMGT]i|[nµmkMGT](?=[sBF]))|[ ×%–]|$))");
  static const std::map<QString, double> prefixes{
      {"n", 1e-9}, {"µ", 1e-6}, {"m", 1e-3},    {"", 1},        {"k", 1e3},     {"M", 1e6},
      {"G", 1e9},  {"T", 1e12}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}};
  const QRegularExpressionMatch match = shape.match(qt_text(cell));
  if (!match.hasMatch()) return std::nullopt;
  return match.captured(1).remove(',').toDouble() * prefixes.at(match.captured(2));
}

}  // namespace

bool TextRows::show_table(const Table& table) {
  if (table.header == table_.header && table.rows == table_.rows) return false;
  beginResetModel();
  table_ = table;
  numeric_.assign(table_.header.size(), false);
  for (auto& row : table_.rows) row.resize(table_.header.size());
  for (std::size_t column = 1; column < numeric_.size(); ++column) {
    numeric_[column] = std::ranges::any_of(
        table_.rows, [&](const auto& row) { return quantity_in(row[column]).has_value(); });
  }
  endResetModel();
  return true;
}

QVariant TextRows::alignment(int column) const {
  return QVariant::fromValue(
      Qt::AlignVCenter |
      (numeric_[static_cast<std::size_t>(column)] ? Qt::AlignRight : Qt::AlignLeft));
}

QVariant TextRows::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto column = static_cast<std::size_t>(index.column());
  const std::string& cell = table_.rows[static_cast<std::size_t>(index.row())][column];
  if (role == Qt::UserRole && numeric_[column]) return quantity_in(cell).value_or(-HUGE_VAL);
  if (role == Qt::DisplayRole || role == Qt::UserRole) return qt_text(cell);
  if (role == Qt::TextAlignmentRole) return alignment(index.column());
  if (role == Qt::ToolTipRole && cell.size() > 24) return as_markup(qt_text(cell));
  if (role == Qt::ForegroundRole && table_.header[column] == "verdict") {
    if (cell.starts_with("slower") || cell.starts_with("failed") || cell == "wrong")
      return current_theme().danger;
    if (cell.starts_with("faster") || cell == "sound") return current_theme().colour(Ink::green);
  }
  return {};
}

QVariant TextRows::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (role == Qt::DisplayRole)
    return qt_text(capitalised(table_.header[static_cast<std::size_t>(section)]));
  return role == Qt::TextAlignmentRole ? alignment(section) : QVariant();
}

}  // namespace syncscope
