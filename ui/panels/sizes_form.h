#pragma once

#include <QWidget>
#include <map>
#include <string>
#include <vector>

#include "core/device/workload.h"
#include "core/model/plan.h"

class QToolButton;

namespace syncscope {

class SizeField;

/// The sizes that all that is ticked shares, and those of workloads that have their own.
class SizesForm : public QWidget {
  Q_OBJECT

 public:
  explicit SizesForm(const QString& title);

  void serve(std::vector<const Workload*> ticked, const DeviceInfo& device, const Space& space);
  /// `own` has the workloads whose sizes differ; an empty text is a workload's default.
  void show_sizes(const std::string& shared, const std::map<const Workload*, std::string>& own);
  std::string shared() const;
  std::string sizes_of(const Workload* workload) const;

 Q_SIGNALS:
  void changed();

 private:
  void add_override(const Workload* workload, const std::string& sizes);
  void remove_override(const Workload* workload);
  void serve_fields();

  SizeField* shared_;
  QToolButton* add_;
  std::map<const Workload*, SizeField*> overrides_;
  std::vector<const Workload*> ticked_;
  DeviceInfo device_;
  Space space_;
};

}  // namespace syncscope
