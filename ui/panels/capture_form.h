#pragma once

#include <QWidget>

#include "core/model/audit.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace syncscope {

/// Which launches a profile saves as files, and where.
class CaptureForm : public QWidget {
  Q_OBJECT

 public:
  CaptureForm();

  void show_choice(const CaptureChoice& choice);
  /// Throws InputError.
  CaptureChoice choice() const;

 Q_SIGNALS:
  void changed();

 private:
  void show_pick();

  QCheckBox* captures_;
  QLineEdit* patterns_;
  QComboBox* pick_;
  QLineEdit* picked_;
  QLineEdit* grid_;
  QLineEdit* folder_;
};

}  // namespace syncscope
