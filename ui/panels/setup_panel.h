#pragma once

#include <QWidget>
#include <filesystem>
#include <map>

#include "core/device/catalogue.h"
#include "core/model/plan.h"

class QHBoxLayout;
class QToolButton;

namespace syncscope {

class AxesForm;
class KernelPanel;
class MethodForm;
class SizeField;
class WorkloadPicker;

/// Edits the plan of a sweep or of the bandwidth tests.
class SetupPanel : public QWidget {
  Q_OBJECT

 public:
  SetupPanel(Task task, const Catalogue& catalogue, QWidget* parent = nullptr);

  void set_device(const DeviceInfo& device);
  void show_plan(const Plan& plan);
  /// Throws an InputError that says what is missing or wrong.
  Plan plan() const;
  /// Turns to the user's own kernels, in place of the built-in ones.
  void open_kernels(const std::filesystem::path& file);
  KernelPanel& kernel_panel() const { return *kernels_; }

 Q_SIGNALS:
  void changed();

 private:
  QWidget* make_built_in();
  QHBoxLayout* make_switch(QWidget* built_in);
  void update_switch();
  void update_size_fields();
  void take_axes(bool may_compile);
  void review_axes();

  Task task_;
  const Catalogue& catalogue_;
  DeviceInfo device_;
  WorkloadPicker* picker_;
  KernelPanel* kernels_;
  QToolButton* show_built_in_;
  QToolButton* show_own_;
  AxesForm* axes_;
  MethodForm* method_;
  Space space_;  ///< As last typed without a mistake.
  /// A sweep has a field for each workload. The bandwidth tests share one, kept under null.
  std::map<const Workload*, SizeField*> fields_;
  bool workloads_chosen_ = false;
};

}  // namespace syncscope
