#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/os/process_tree.h"

namespace syncscope {

/// Judges whether untimed code has hung. Compiling or loading a model may take minutes, but it uses
/// a core or the disk meanwhile. So by default, code that uses neither gets far less time.
class SetupClock {
 public:
  static constexpr Duration kBusyLimit = std::chrono::minutes(10);
  static constexpr Duration kIdleLimit = std::chrono::seconds(30);

  /// A `limit` holds whether the code is busy or idle.
  explicit SetupClock(std::optional<Duration> limit,
                      std::function<TreeUsage()> usage = usage_of_our_tree);

  void restart();
  /// Says why the code must end, if it must.
  std::optional<std::string> advance(Duration time);

 private:
  std::optional<Duration> limit_;
  std::function<TreeUsage()> usage_;
  Duration elapsed_{};
  Duration last_look_{};
  Duration last_busy_{};
  std::optional<TreeUsage> when_last_busy_;
};

}  // namespace syncscope
