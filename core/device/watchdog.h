#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "core/model/errors.h"

namespace syncscope {

/// Nothing stops a running kernel but the end of its process. This ends the process when a launch
/// passes the limit, so it belongs only in a child that runs users' kernels.
class Watchdog {
 public:
  using LastWords = std::function<void(const PointError&)>;

  explicit Watchdog(Duration limit);

  /// What to do first, on the watchdog's thread, while the launching thread is held.
  void before_ending(LastWords last_words);
  Duration limit() const { return limit_; }
  PointError overrun() const;

  /// Watches for as long as it lives. With no watchdog it does nothing.
  class Watch {
   public:
    explicit Watch(Watchdog* watchdog, Duration slack = {});
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    Watchdog* watchdog_;
  };

 private:
  using Moment = std::chrono::time_point<std::chrono::steady_clock, Duration>;

  void keep_watch(const std::stop_token& done);

  Duration limit_;
  std::mutex mutex_;
  std::optional<Moment> deadline_;
  LastWords last_words_;
  std::jthread thread_;
};

}  // namespace syncscope
