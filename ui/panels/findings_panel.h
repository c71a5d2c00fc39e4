#pragma once

#include <QAbstractButton>
#include <QPointer>
#include <QWidget>
#include <functional>
#include <vector>

#include "core/model/finding.h"

class QLabel;
class QVBoxLayout;

namespace syncscope {

/// A line for each finding, which opens on a click. An experiment's verdict and a wrong result are
/// open from the start.
class FindingsPanel : public QWidget {
  Q_OBJECT

 public:
  FindingsPanel();

  void set_footnote(const QString& text);
  /// `when_empty` says why there are none.
  void set_findings(const std::vector<Finding>& findings, const QString& when_empty);
  /// Opens the first that is wanted, and closes the one that this opened before.
  void mark(const std::function<bool(const Finding&)>& wanted);
  /// "1 warning, 2 notes"; empty with none.
  QString summary() const;

 Q_SIGNALS:
  void chosen(const syncscope::Finding& finding);

 private:
  void add_line(const Finding& finding);

  QVBoxLayout* lines_;
  QLabel* empty_;
  QLabel* footnote_;
  std::vector<Finding> shown_;
  QPointer<QAbstractButton> marked_;
};

}  // namespace syncscope
