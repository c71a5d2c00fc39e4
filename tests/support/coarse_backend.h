#pragma once

#include <vector>

#include "core/device/backend.h"
#include "core/model/point.h"

namespace syncscope {

/// That of NVIDIA's GPUs before Hopper.
inline constexpr Duration kOldTick{1.024};

/// A real device whose events are stamped only in whole ticks of kOldTick.
class CoarseBackend : public Backend {
 public:
  explicit CoarseBackend(Backend& real) : real_(real) {}

  const Catalogue& catalogue() const override { return real_.catalogue(); }
  Survey survey() override { return real_.survey(); }
  std::unique_ptr<Device> open(const DeviceInfo& device) override;
  std::vector<std::string> child_command() const override { return real_.child_command(); }

  /// What the real clock read for the samples of the point that was measured last.
  std::vector<Duration> fine_samples_of(const Point& point) const;

 private:
  Backend& real_;
  std::vector<Duration> fine_readings_;
};

}  // namespace syncscope
