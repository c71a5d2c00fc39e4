#pragma once

#include <QWidget>

#include "core/report/sweep_figure.h"

class QButtonGroup;
class QToolButton;

namespace syncscope {

/// Chooses what the charts of a sweep show, and on which scales.
class ChartBar : public QWidget {
  Q_OBJECT

 public:
  explicit ChartBar(Metric metric, QWidget* parent = nullptr);

  /// None for the roofline.
  std::optional<Metric> chosen_metric() const;
  void apply_scales(Figure& figure) const;
  /// Shows or hides the button that measures the roofline's ceilings.
  void offer_ceilings(bool offered);

 Q_SIGNALS:
  void changed();
  void ceilings_requested();

 private:
  QButtonGroup* metrics_;
  QToolButton* ceilings_;
  QToolButton* log_x_;
  QToolButton* log_y_;
};

}  // namespace syncscope
