#pragma once

#include <QWidget>

class QGridLayout;
class QLineEdit;

namespace syncscope {

/// From, to and step: the three parts of a range such as 2:4M:x2.
class RangeFields : public QWidget {
  Q_OBJECT

 public:
  explicit RangeFields(const QString& id);

  /// With no `text`, the parts of `usual` stand in grey. A list that is no range leaves them empty.
  void show_range(const QString& text, const QString& usual);

 Q_SIGNALS:
  void edited(const QString& text);

 private:
  QLineEdit* add_part(QGridLayout& grid, QWidget* field, const QString& label);
  void compose();

  QLineEdit* from_ = nullptr;
  QLineEdit* to_ = nullptr;
  QLineEdit* step_ = nullptr;
};

}  // namespace syncscope
