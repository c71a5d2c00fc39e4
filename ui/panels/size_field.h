#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "core/device/workload.h"

class QLabel;
class QLineEdit;

namespace syncscope {

/// A list of sizes, checked as it is typed, with the memory that it needs beneath.
class SizeField : public QWidget {
  Q_OBJECT

 public:
  SizeField(const QString& id, const QString& title, QWidget* parent = nullptr);

  /// The workloads that these sizes are for, and where they will run.
  void serve(std::vector<const Workload*> workloads, const DeviceInfo& device, const Space& space);
  std::string sizes() const;
  void set_sizes(const std::string& sizes);

 Q_SIGNALS:
  void changed();

 private:
  void review();

  QLineEdit* edit_;
  QLabel* status_;
  std::vector<const Workload*> workloads_;
  DeviceInfo device_;
  Space space_;
};

}  // namespace syncscope
