#pragma once

#include <QWidget>
#include <map>

#include "core/device/catalogue.h"
#include "core/model/plan.h"

namespace syncscope {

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

 Q_SIGNALS:
  void changed();

 private:
  void update_size_fields();

  Task task_;
  const Catalogue& catalogue_;
  DeviceInfo device_;
  WorkloadPicker* picker_;
  MethodForm* method_;
  /// A sweep has a field for each workload. The bandwidth tests share one, kept under null.
  std::map<const Workload*, SizeField*> fields_;
  bool workloads_chosen_ = false;
};

}  // namespace syncscope
