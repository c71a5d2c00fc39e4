#pragma once

#include <atomic>

#include "core/device/backend.h"

namespace syncscope {

/// The real workloads on the real CPU queue, with one of its calls made to fail.
class FaultyBackend : public Backend {
 public:
  /// Calls count from 0. A `sticky` failure spoils every later call too, as an illegal access does.
  FaultyBackend(Backend& real, int failing_call, bool sticky)
      : real_(real), failing_call_(failing_call), sticky_(sticky) {}

  const Catalogue& catalogue() const override { return real_.catalogue(); }
  Survey survey() override { return real_.survey(); }
  std::unique_ptr<Device> open(const DeviceInfo& device) override;
  std::vector<std::string> child_command() const override { return real_.child_command(); }

  /// Throws PointError when the turn has come.
  void count_call();
  bool has_failed() const { return failing_call_ >= 0 && calls_ > failing_call_; }
  /// Streams, events and buffers.
  int live_resources() const { return static_cast<int>(token_.use_count()) - 1; }
  /// Each resource holds one.
  std::shared_ptr<void> token() const { return token_; }

 private:
  Backend& real_;
  int failing_call_;
  bool sticky_;
  std::atomic<int> calls_ = 0;
  std::shared_ptr<void> token_ = std::make_shared<char>();
};

}  // namespace syncscope
