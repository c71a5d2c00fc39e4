#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "core/device/workload.h"

class QLabel;
class QLineEdit;

namespace syncscope {

class RangeFields;

/// Sizes as a range or as text, checked as they are typed, with what they come to beneath.
class SizeField : public QWidget {
  Q_OBJECT

 public:
  explicit SizeField(const QString& id);

  /// The workloads that these sizes are for, and where they will run. `guessed` has the default
  /// sizes of each of the user's kernels that they are for, or an empty text where those are not
  /// known.
  void serve(std::vector<const Workload*> workloads, const std::vector<std::string>& guessed,
             const DeviceInfo& device, const Space& space);
  std::string sizes() const;
  void set_sizes(const std::string& sizes);

 Q_SIGNALS:
  void changed();

 private:
  void show_range();
  void review();
  std::string summary_of(const std::vector<Size>& longest) const;

  RangeFields* range_;
  QLineEdit* edit_;
  QLabel* status_;
  std::vector<const Workload*> workloads_;
  DeviceInfo device_;
  Space space_;
  std::string usual_;             ///< The default sizes of its first workload.
  bool has_one_default_ = false;  ///< All its workloads have the same default sizes.
};

}  // namespace syncscope
