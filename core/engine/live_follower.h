#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/trace/analysis.h"

namespace syncscope {

/// Asks a question of a growing trace again and again, on a thread of its own that gives way to the
/// program and rests for most of the time.
class LiveFollower {
 public:
  using Question = std::function<std::optional<trace::Analysis>(const std::stop_token&)>;

  explicit LiveFollower(Question question);

  /// It asks again only once the last answer has been taken.
  std::optional<trace::Analysis> take();

 private:
  void follow(const std::stop_token& stop);

  Question question_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<trace::Analysis> answer_;
  std::jthread thread_;
};

}  // namespace syncscope
