#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/device/backend.h"
#include "core/model/recording.h"

namespace syncscope {

struct Child {
  std::vector<std::string> command;
  std::vector<std::string> environment;  ///< NAME=value
  std::optional<Duration> time_limit;
};

/// As run_plan, in another process: the plan goes down its standard input, and the records come
/// back a line each. A child that crashes or overruns ends in a RunFinished that says so.
void run_in_child(const Child& child, const Plan& plan, const std::stop_token& stop,
                  const Emit& emit);

/// The child's side. It stops when its standard input closes, and so when its parent dies.
void serve_plan(Backend& backend);

}  // namespace syncscope
