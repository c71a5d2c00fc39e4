#pragma once

#include <QWidget>

#include "core/report/table.h"

namespace syncscope {

struct Theme;

/// Paints a table of names, values and perhaps a baseline's values. With `has_bars`, the values are
/// shares, and each has a bar on a scale of 0 to 100%.
struct MeterPainter {
  const Table& table;
  bool has_bars = true;

  static int row_height();
  static int header_height() { return row_height() + 3; }
  int height() const {
    return header_height() + row_height() * static_cast<int>(table.rows.size());
  }
  void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
};

/// Shows shares so, with the meaning of each in its tooltip.
class MeterList : public QWidget {
 public:
  MeterList(const QString& id, const QString& name);

  /// It hides itself with no rows.
  void show_table(const Table& table);

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  Table table_;
};

}  // namespace syncscope
