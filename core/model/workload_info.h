#pragma once

#include <string>

#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

/// The part of the device that sets a workload's speed at large sizes.
enum class Limit { none, memory, fp32, tensor_cores, link };
template <>
inline constexpr std::array<std::string_view, 5> kNames<Limit>{"none", "memory", "fp32",
                                                               "tensor-cores", "link"};

template <>
inline constexpr std::array<std::string_view, 8> kNames<Quantity>{
    "plain", "count", "bytes", "time", "bandwidth", "flop-rate", "ratio", "share"};

inline constexpr const char* kBandwidthFamily = "Bandwidth tests";

/// A run keeps a copy, so that a recording explains itself.
struct WorkloadInfo {
  std::string name;
  std::string title;
  std::string family;  ///< Empty for one that only experiments use; the pickers leave it out.
  std::string description;
  std::string size_unit;  ///< What its size counts: "elements", "matrix side".
  Quantity size_quantity = Quantity::count;
  Limit limit = Limit::none;
  std::string accounting;    ///< How its bytes or its time are counted, where that is not obvious.
  bool blocks_host = false;  ///< Its call does part of the work itself, so it cannot be gated.

  bool is_bandwidth_test() const { return family == kBandwidthFamily; }
  bool operator==(const WorkloadInfo&) const = default;
};

/// "64 Mi elements", "matrix side 512", "4 MiB", "100 µs".
std::string format_size(const WorkloadInfo& workload, Size size);

}  // namespace syncscope
