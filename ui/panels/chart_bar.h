#pragma once

#include <QWidget>

#include "core/report/report.h"

class QButtonGroup;
class QComboBox;
class QToolButton;

namespace syncscope {

enum class View { curves, roofline, comparison, explanation, save };

/// Chooses what the charts of a sweep show, and on which scales.
class ChartBar : public QWidget {
  Q_OBJECT

 public:
  /// Copies are grouped by test, by size or by timer, and open on their bandwidth.
  explicit ChartBar(bool are_transfers);

  /// Offers the choices that a run has, and hides itself with none.
  void offer(const AnalysedRun* analysed, bool is_save);
  /// Lists the cases that Explain can show, in that view. `selected` may be null.
  void offer_cases(const AnalysedRun& analysed, const Point* selected);
  /// The chosen x axis, if the run has it.
  std::string x_for(const Run* run) const;
  View view() const;
  /// It signals no change.
  void set_view(View view) { view_ = view; }
  ChartChoice choice() const;
  void choose(const ChartChoice& choice);
  /// Empty for the plan's own baseline.
  const std::string& against() const { return against_; }

  /// Sets the scales that the user has chosen, and shows what was drawn where they have not.
  void apply_scales(ChartSet& chart_set);
  /// Shows or hides the button that measures the roofline's ceilings.
  void offer_ceilings(bool offered);

 Q_SIGNALS:
  void changed();
  void view_chosen(syncscope::View view);
  void ceilings_requested();
  /// By its index in the run.
  void point_chosen(std::size_t point);

 private:
  struct Scale {
    QToolButton* button = nullptr;
    std::optional<bool> is_log;
  };

  QWidget* make_groups();
  QWidget* make_views();
  QWidget* make_scales();
  QComboBox* add_list(const char* id, const char* label, const char* tip,
                      const std::function<void(const QString&)>& take);
  void choose_group(int id);
  void offer_views(const Run& run, const Ranking& ranking, bool is_save);

  bool are_transfers_;
  View view_ = View::curves;
  ChartChoice choice_;
  std::string against_;
  QButtonGroup* views_;  ///< The metrics, and then the other views.
  QButtonGroup* groups_;
  QToolButton* ceilings_;
  Scale x_scale_;
  Scale y_scale_;
  bool has_several_ = false;
  QComboBox* x_list_ = nullptr;
  QComboBox* y_list_ = nullptr;
  QComboBox* against_list_ = nullptr;
  QComboBox* case_list_ = nullptr;
};

}  // namespace syncscope
