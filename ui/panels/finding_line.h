#pragma once

#include <QAbstractButton>

#include "core/model/finding.h"

namespace syncscope {

/// A finding in one line, which stays down while the finding is open.
class FindingLine : public QAbstractButton {
 public:
  explicit FindingLine(const Finding& finding);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  bool warns_;
};

}  // namespace syncscope
