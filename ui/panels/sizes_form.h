#pragma once

#include <QWidget>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/device/workload.h"
#include "core/model/plan.h"

class QMenu;
class QToolButton;

namespace syncscope {

class SizeField;

/// One of the user's ticked kernels or functions.
struct SizedKernel {
  std::size_t row = 0;  ///< In their list.
  std::string name;
  std::string guessed;  ///< Its default sizes, if they are known.
  std::string sizes;    ///< Empty: the shared ones.

  bool operator==(const SizedKernel&) const = default;
};

/// The sizes that all that is ticked shares, and those of workloads that have their own.
class SizesForm : public QWidget {
  Q_OBJECT

 public:
  explicit SizesForm(const QString& title);

  void serve(std::vector<const Workload*> ticked, const DeviceInfo& device, const Space& space);
  void serve_kernels(std::vector<SizedKernel> kernels);
  /// `own` has the workloads whose sizes differ; an empty text is a workload's default.
  void show_sizes(const std::string& shared, const std::map<const Workload*, std::string>& own);
  std::string shared() const;
  std::string sizes_of(const Workload* workload) const;

 Q_SIGNALS:
  void changed();
  void kernel_sizes_typed(std::size_t row, const std::string& sizes);

 private:
  void add_override(const Workload* workload, const std::string& sizes);
  void add_override(const SizedKernel& kernel);
  /// `share` is called to take it away again.
  SizeField* make_override(const std::string& id, const std::string& title,
                           const std::string& sizes, const std::function<void()>& share);
  void list_choices(QMenu& menu);
  void serve_fields();

  SizeField* shared_;
  QToolButton* add_;
  std::map<const Workload*, SizeField*> overrides_;
  std::map<std::size_t, SizeField*> kernel_overrides_;  ///< By row.
  std::vector<const Workload*> ticked_;
  std::vector<SizedKernel> kernels_;
  DeviceInfo device_;
  Space space_;
};

}  // namespace syncscope
