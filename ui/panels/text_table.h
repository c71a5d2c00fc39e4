#pragma once

#include <QTableWidget>

#include "core/analysis/tables.h"

namespace syncscope {

/// A small Table, shown whole and read-only.
class TextTable : public QTableWidget {
 public:
  TextTable(const QString& id, const QString& name, QWidget* parent = nullptr);

  void show_table(const Table& table);
};

}  // namespace syncscope
