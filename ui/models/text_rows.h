#pragma once

#include <QAbstractTableModel>

#include "core/report/table.h"

namespace syncscope {

/// A Table as an item model. Under Qt::UserRole, a cell such as "1.5 ms" is a number to sort by.
class TextRows : public QAbstractTableModel {
 public:
  static constexpr int kBarRole =
      Qt::UserRole + 1;  ///< A std::vector<BarPart>, for a cell that has one.

  using QAbstractTableModel::QAbstractTableModel;

  /// False if it showed these cells already.
  bool show_table(const Table& table);
  /// One for each row, or none.
  const std::vector<Location>& locations() const { return table_.locations; }

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.header.size());
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QVariant alignment(int column) const;

  Table table_;
  std::vector<bool> numeric_;   ///< By column.
  std::vector<bool> is_right_;  ///< By column: numbers, and short words that follow them.
};

}  // namespace syncscope
