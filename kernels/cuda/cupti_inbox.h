#pragma once

#include <cupti.h>

#include <unordered_map>
#include <vector>

#include "core/device/device.h"
#include "kernels/cuda/cupti_records.h"

namespace syncscope {

/// Puts CUPTI's timestamps on the host's clock.
struct CuptiClock {
  Duration origin{};
  std::uint64_t stamp = 0;  ///< At the origin.
  Duration unit = std::chrono::nanoseconds(1);

  Duration at(std::uint64_t other) const {
    return origin + unit * static_cast<std::int64_t>(other - stamp);
  }
};

/// The activity records of some stretch of time.
class CuptiInbox {
 public:
  void add(const CUpti_Activity* record);

  /// By its start.
  std::vector<TracedWork> work(const CuptiClock& clock) const;
  /// Those of the runtime.
  std::vector<TracedCall> calls() const;
  /// See Tracer::unexplained_waits_in.
  std::vector<Duration> unexplained_waits(const CuptiClock& clock) const;

  /// The sum of what is left would read as a shorter time.
  bool has_lost_work = false;

 private:
  struct Work {
    CuptiWork record;
    std::string name;  ///< The record's own lives only as long as its module.
  };

  const CUpti_ActivityAPI* call_for(const CuptiWork& work) const;

  std::vector<Work> work_;
  std::vector<CUpti_ActivityAPI> calls_;
  std::unordered_map<std::uint32_t, std::size_t> by_correlation_;
};

}  // namespace syncscope
