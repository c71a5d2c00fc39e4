#pragma once

#include <QDialog>
#include <QTimer>

#include "ui/export.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace syncscope {

/// Shows what an export will hold, and takes its format, its title and its size.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// With no `title`, the sheet keeps its own.
  ExportDialog(QWidget& parent, Publication what, const std::string& title);

  Publication publication() const;
  /// For a file dialog.
  QString filter() const;

 private:
  QFormLayout* make_form();
  static QSpinBox* make_side(const QString& name, const QString& tip, int least);
  Sheet titled_sheet() const;
  QSize picture_size() const;
  void show_preview();

  Publication what_;
  QComboBox* format_;
  QLineEdit* title_;
  QComboBox* preset_;
  QSpinBox* width_;
  QSpinBox* height_;
  QLabel* picture_;
  QPlainTextEdit* text_;
  QTimer pause_;
};

}  // namespace syncscope
