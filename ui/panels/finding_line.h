#pragma once

#include <QAbstractButton>

#include "core/model/finding.h"

namespace syncscope {

/// A finding's title over its source location and its subject. It stays down while the finding is
/// open.
class FindingLine : public QAbstractButton {
 public:
  explicit FindingLine(const Finding& finding);

  int heightForWidth(int width) const override;
  QSize sizeHint() const override { return {1, heightForWidth(width())}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QString title_in(const QRect& room) const;

  bool warns_;
  bool is_wrong_result_;
  QString title_;
  QString origin_;
};

}  // namespace syncscope
