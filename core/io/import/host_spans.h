#pragma once

#include <string>
#include <vector>

#include "core/trace/trace.h"

namespace syncscope {

/// A stretch of a thread's time, as another profiler recorded it.
struct HostSpan {
  enum class Kind { range, operation, function };

  Kind kind = Kind::range;
  std::string name;  ///< A function's is as PyTorch gives it: "model.py(12): forward".
  trace::Time start{};
  trace::Time end{};
  std::string shapes;
  long node = -1;  ///< The number that ties a backward operator to its forward one.
};

/// Turns the nested spans of a process's threads into their ranges, the sites and the origins of
/// their calls, and samples of their pauses. There is a list of spans for each thread.
void apply_host_spans(trace::ProcessTrace& process, std::vector<std::vector<HostSpan>> spans);

}  // namespace syncscope
