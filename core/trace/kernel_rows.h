#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/audit.h"
#include "core/model/point.h"
#include "core/statistics/thinned_samples.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// Launches of one kernel that are known to be alike.
struct LaunchGroup {
  std::optional<Shape> shape;  ///< None where several are pooled.
  std::size_t count = 0;
  Duration total{};
  ThinnedSamples samples;
  // Only a profile has these.
  Location location;
  std::string range;
  std::string operation;
  std::string shapes;  ///< Of the operator's inputs.
  Duration step_time{};
  std::size_t number = 0;  ///< KernelRows counts them.

  Duration mean() const { return total / static_cast<double>(std::max<std::size_t>(count, 1)); }
};

/// "128x64". Empty for what is no kernel.
std::string extents_text(const std::array<std::uint32_t, 3>& extents);

/// Gathers the kernels of all processes, in a row for each kernel, launch shape and amount of work.
class KernelRows {
 public:
  struct NamedRow {
    KernelTotals tally;
    std::vector<Duration> times;      ///< Some of them, if they are many.
    std::optional<Shape> shape;       ///< None where several are pooled.
    std::vector<std::size_t> groups;  ///< Their numbers.

    /// By the `cupti` timer.
    Point point() const;
  };

  void add(const ProcessTrace& process);
  /// Gives the group's number.
  std::size_t add(const std::string& full_name, LaunchGroup group);

  /// The largest total first.
  std::vector<NamedRow> named_rows() const;
  std::vector<KernelTotals> tallies() const;

 private:
  std::map<std::string, std::vector<LaunchGroup>> kernels_;
  std::size_t groups_ = 0;
};

}  // namespace syncscope::trace
