#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/model/case.h"
#include "core/model/names.h"
#include "core/model/point.h"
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

/// A profiler's kernels each do other work, so they are not ranked.
inline constexpr const char* kProfileFamily = "Profiled kernels";

using AxisRoles = std::map<std::string, Role>;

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

  AxisRoles
      axes;  ///< Beside n. In the catalogue those that it can take; in a run those that it took.
  Launch launch = Launch::given;
  std::optional<std::size_t> choice;  ///< Which of the plan's kernels it is.
  std::string capture;                ///< Which captured launch it runs, where a run has several.

  Role role_of(const std::string& axis) const;
  /// Those of its coordinates that are tuning, or all the others.
  Coordinates configuration_in(const Coordinates& at) const;
  Coordinates shape_in(const Coordinates& at) const;
  /// What workloads must have in common to be compared: that shape, and their capture.
  Coordinates problem_in(const Coordinates& at) const;
  bool is_bandwidth_test() const { return family == kBandwidthFamily; }
  bool operator==(const WorkloadInfo&) const = default;
};

/// "64 Mi elements", "matrix side 512", "4 MiB", "100 µs".
std::string format_size(const WorkloadInfo& workload, Size size);

/// The same with the other axes after it: "matrix side 512, K=768", "K=768 M=64 N=32".
std::string format_case(const WorkloadInfo& workload, const Coordinates& at);

/// Whether a user's text means this workload at these coordinates: "gemm", "gemm BM=64",
/// "gemm<64,32>" or only "BM=64".
bool is_named_by(std::string_view text, const WorkloadInfo& workload, const Coordinates& at);

}  // namespace syncscope
