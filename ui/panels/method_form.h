#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "core/model/device_info.h"
#include "core/model/plan.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QSpinBox;

namespace syncscope {

/// How a plan measures: its timers, cache mode and sampling.
class MethodForm : public QWidget {
  Q_OBJECT

 public:
  MethodForm();

  /// `default_timers` are ticked until the user or a plan chooses others.
  void set_device(const DeviceInfo& device, std::vector<std::string> default_timers);
  void show_plan(const Plan& plan);
  /// Throws an InputError when no timer is ticked.
  void fill_in(Plan& plan) const;

 Q_SIGNALS:
  void changed();

 private:
  QWidget* make_sampling_form();
  void tick(const std::vector<std::string>& timers);
  QWidget* make_timer_boxes();
  /// Of the timers that the device has.
  std::vector<std::string> ticked() const;
  void show_summary();

  std::vector<QCheckBox*> timers_;  ///< In the order of timer_kinds().
  std::vector<std::string> default_timers_;
  bool timers_chosen_ = false;
  QLabel* summary_;
  QComboBox* cache_;
  QComboBox* rank_by_ = nullptr;
  QDoubleSpinBox* precision_ = nullptr;
  QDoubleSpinBox* time_limit_ = nullptr;
  QSpinBox* samples_ = nullptr;
  QDoubleSpinBox* launch_limit_ = nullptr;
  QDoubleSpinBox* setup_limit_ = nullptr;
};

}  // namespace syncscope
