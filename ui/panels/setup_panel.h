#pragma once

#include <QWidget>
#include <filesystem>
#include <optional>

#include "core/device/catalogue.h"
#include "core/model/plan.h"
#include "core/model/recording.h"

class QCheckBox;
class QHBoxLayout;
class QToolButton;

namespace syncscope {

class AxesForm;
class KernelPanel;
class MethodForm;
class ExplainBoxes;
class SizesForm;
class WorkloadPicker;

/// Edits the plan of a sweep or of the bandwidth tests.
class SetupPanel : public QWidget {
  Q_OBJECT

 public:
  /// With `measures_copies` it offers the bandwidth tests, and otherwise kernels.
  SetupPanel(Task task, bool measures_copies, const Catalogue& catalogue);

  void set_device(const DeviceInfo& device);
  void show_plan(const Plan& plan);
  /// Throws an InputError that says what is missing or wrong.
  Plan plan() const;
  /// Turns to the user's own kernels. The built-in ones keep their ticks, but are left out.
  void open_kernels(const std::filesystem::path& file);
  KernelPanel& kernel_panel() const { return *kernels_; }

  /// Says that the settings are not those of this run, if they are not, and offers its plan. Null
  /// for no offer.
  void offer_plan_of(const Run* run);

 Q_SIGNALS:
  void changed();
  void plan_wanted(const syncscope::Plan& plan);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QHBoxLayout* make_switch();
  std::vector<const Workload*> wanted_workloads() const;
  void show_sizes(const Plan& plan, std::vector<KernelChoice>& own);
  void review_offer();
  void update_switch();
  /// Gives the sizes and the timers the defaults of the user's ticked kernels.
  void follow_kernels();
  void update_size_fields();
  void take_axes(bool may_compile);
  void review_axes();

  Task task_;
  bool measures_copies_;
  const Catalogue& catalogue_;
  DeviceInfo device_;
  WorkloadPicker* picker_;
  KernelPanel* kernels_;
  QToolButton* show_built_in_;
  QToolButton* show_own_;
  QCheckBox* both_;
  QToolButton* offer_;
  SizesForm* sizes_;
  AxesForm* axes_;
  MethodForm* method_;
  ExplainBoxes* explain_;
  Space space_;  ///< As last typed without a mistake.
  std::optional<Plan> offered_;
  bool workloads_chosen_ = false;
};

}  // namespace syncscope
