#pragma once

#include <QSortFilterProxyModel>
#include <QTableView>

namespace syncscope {

/// A read-only table that sorts by Qt::UserRole, filters, and copies rows for a spreadsheet.
class RowView : public QTableView {
 public:
  RowView(const QString& id, const QString& name);

  void filter(const QString& text) { sorted_.setFilterFixedString(text); }
  /// Whether a last column that has no room takes more lines, in place of an ellipsis.
  void set_wraps(bool wraps);

 protected:
  QSortFilterProxyModel& sorted() { return sorted_; }
  const QSortFilterProxyModel& sorted() const { return sorted_; }
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void fit_columns();

 private:
  QString selection_as_text() const;

  QSortFilterProxyModel sorted_;
};

}  // namespace syncscope
