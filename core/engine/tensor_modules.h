#pragma once

#include <map>
#include <optional>
#include <stop_token>

#include "core/device/backend.h"
#include "core/model/order.h"
#include "core/model/recording.h"
#include "core/os/temporary_folder.h"

namespace syncscope {

/// Builds an order's launchers that take tensors, and puts a Python function in the place of each.
/// Their files last for as long as this does.
class TensorModules {
 public:
  /// Throws InputError, or the PointError of a stop.
  TensorModules(Backend& backend, Order& order, const std::stop_token& stop, const Emit& emit);

  /// Makes a record of that order's run speak of the user's own plan.
  void translate(Record& record);

 private:
  Plan plan_;
  std::optional<TemporaryFolder> folder_;
  std::map<std::size_t, std::vector<std::string>> made_up_;  ///< For each launcher, by its index.
  std::vector<WorkloadInfo> workloads_;
};

}  // namespace syncscope
