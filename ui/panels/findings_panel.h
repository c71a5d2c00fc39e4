#pragma once

#include <QWidget>
#include <vector>

#include "core/model/finding.h"

class QLabel;
class QVBoxLayout;

namespace syncscope {

/// A card for each finding.
class FindingsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsPanel(const QString& heading = "Findings", QWidget* parent = nullptr);

  void set_footnote(const QString& text);

  /// `when_empty` says why there are none.
  void set_findings(const std::vector<Finding>& findings, const QString& when_empty);

 private:
  QVBoxLayout* cards_;
  QLabel* empty_;
  QLabel* footnote_;
  std::vector<Finding> shown_;
};

}  // namespace syncscope
