#pragma once

#include <span>
#include <vector>

#include "core/model/gpu_use.h"
#include "core/trace/busy_time.h"

namespace syncscope::trace {

/// What NVML said while the program ran.
struct GpuSample {
  Time at{};
  GpuUse use;
};

/// NVML's utilisation is of a period of this length at most, with a margin.
inline constexpr Time kLongestGpuPeriod = std::chrono::milliseconds(1100);

enum class Sharing : std::uint8_t {
  none,
  unknown,  ///< Another process has a context, and it was not seen whether that is idle.
  ranks,    ///< Another process ran the same program.
  busy,
};

/// Whether other processes had work on the GPU of one process.
class GpuSharing {
 public:
  GpuSharing(const Trace& trace, const ProcessTrace& process, std::span<const GpuSample> samples);

  Sharing during(Time from, Time to) const;

 private:
  void read_samples(const Trace& trace, const std::vector<const ProcessTrace*>& neighbours,
                    std::span<const GpuSample> samples);

  std::string uuid_;
  BusyTime ranks_;
  BusyTime others_;
  std::vector<Time>
      with_outsiders_;  ///< The samples in which a process that is not traced has a context.
  Sharing outsiders_ = Sharing::unknown;
};

}  // namespace syncscope::trace
