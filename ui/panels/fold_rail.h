#pragma once

#include <QAbstractButton>

namespace syncscope {

/// What is left of a folded side panel: a narrow button with its title down the side.
class FoldRail : public QAbstractButton {
 public:
  static constexpr int kWidth = 24;

  /// `towards` is 1 if the panel opens to the right, and -1 if to the left.
  explicit FoldRail(double towards);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  double towards_;
};

}  // namespace syncscope
