#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/recording.h"

namespace syncscope {

/// Which side would set the pace of a loop of calls.
enum class Bottleneck { unknown, gpu, host, both };

template <>
inline constexpr std::array<std::string_view, 4> kNames<Bottleneck>{"unknown", "gpu", "host",
                                                                    "both"};

/// The two times of one case. It refers to its run.
struct CallTime {
  const Point* truth = nullptr;  ///< By the most trusted timer that has a time.
  const Point* host = nullptr;   ///< By the naive timer.
  Bottleneck limit = Bottleneck::unknown;
};

/// Of each case of a workload that has a time, in the order that they ran.
std::vector<CallTime> call_times(const Run& run, const std::string& workload);

}  // namespace syncscope
