#pragma once

#include <optional>
#include <stop_token>

#include "core/device/backend.h"
#include "core/model/order.h"
#include "core/os/temporary_folder.h"

namespace syncscope {

/// Builds and runs the programs of an order's entries that are `from_main`, and gives the order a
/// captured launch of each of their kernels. The files last for as long as this does.
class MainCaptures {
 public:
  /// Throws InputError, or the PointError of a stop.
  MainCaptures(Backend& backend, Order& order, const std::stop_token& stop, const Emit& emit);

  /// On kernels that could not be captured, and on a program that failed after its launches.
  std::vector<Finding> findings;

 private:
  std::vector<std::string> capture(const KernelChoice& choice, const Plan& profile,
                                   const std::stop_token& stop);

  std::optional<TemporaryFolder> folder_;
  std::set<std::string> names_;
};

}  // namespace syncscope
