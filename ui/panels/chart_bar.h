#pragma once

#include <QWidget>

#include "core/analysis/ranking.h"
#include "core/report/charts.h"

class QButtonGroup;
class QComboBox;
class QToolButton;

namespace syncscope {

/// Chooses what the charts of a sweep show, and on which scales.
class ChartBar : public QWidget {
  Q_OBJECT

 public:
  explicit ChartBar(Metric metric, QWidget* parent = nullptr);

  /// Offers the choices that a run has. One that it lacks is let go of.
  void offer(const Run* run, const Ranking& ranking);
  /// None for the roofline.
  std::optional<ChartChoice> choice() const;
  void choose(const ChartChoice& choice);
  /// Empty for the plan's own baseline.
  const std::string& against() const { return against_; }

  /// Sets the scales that the user has chosen, and shows what was drawn where they have not.
  void settle(Charts& charts);
  /// Shows or hides the button that measures the roofline's ceilings.
  void offer_ceilings(bool offered);

 Q_SIGNALS:
  void changed();
  void ceilings_requested();

 private:
  struct Scale {
    QToolButton* button = nullptr;
    std::optional<bool> is_log;
  };

  QWidget* make_rival_row();
  QComboBox* add_list(const char* id, const char* label, const char* tip, std::string& chosen);

  ChartChoice choice_;
  std::string against_;
  QButtonGroup* metrics_;
  QButtonGroup* groups_;
  QToolButton* ceilings_;
  Scale x_scale_;
  Scale y_scale_;
  QWidget* rival_row_ = nullptr;
  QComboBox* x_list_ = nullptr;
  QComboBox* y_list_ = nullptr;
  QComboBox* against_list_ = nullptr;
};

}  // namespace syncscope
