#pragma once

#include "ui/models/text_rows.h"
#include "ui/panels/row_view.h"

namespace syncscope {

/// A Table, with its columns fitted to the view.
class TextTable : public RowView {
 public:
  TextTable(const QString& id, const QString& name);

  void show_table(const Table& table);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void fit_columns();

  TextRows* rows_;
};

}  // namespace syncscope
