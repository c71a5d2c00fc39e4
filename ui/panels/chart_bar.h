#pragma once

#include <QWidget>

#include "core/analysis/sweep_figure.h"

class QButtonGroup;
class QToolButton;

namespace syncscope {

/// Chooses what the charts of a sweep show, and on which scales.
class ChartBar : public QWidget {
  Q_OBJECT

 public:
  explicit ChartBar(Metric metric, QWidget* parent = nullptr);

  Figure figure_of(const Run& run, const CurveSet& set) const;

 Q_SIGNALS:
  void changed();

 private:
  QButtonGroup* metrics_;
  QToolButton* log_x_;
  QToolButton* log_y_;
};

}  // namespace syncscope
