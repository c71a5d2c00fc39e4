#pragma once

#include <optional>
#include <stop_token>

#include "core/device/backend.h"
#include "core/model/order.h"
#include "core/model/recording.h"

namespace syncscope {

inline constexpr Bytes kLongestRecord{256 * kMi};

struct Child {
  std::vector<std::string> command;
  std::vector<std::string> environment;  ///< NAME=value
  std::optional<Duration> time_limit;
  std::string launcher;  ///< As the user gave it, for a child on another machine.
};

/// As run_plan, in another process: the order goes down its standard input, and the records come
/// back a line each. A child that crashes or overruns ends in a RunFinished that says so.
void run_in_child(const Child& child, const Order& order, const std::stop_token& stop,
                  const Emit& emit);

/// The child's side. It stops when its standard input closes, and so when its parent dies. It also
/// stops once `signal` gives the number of one that has come, as from a scheduler. The code that it
/// runs finds standard input empty.
void serve_order(Backend& backend, const std::function<int()>& signal);

}  // namespace syncscope
