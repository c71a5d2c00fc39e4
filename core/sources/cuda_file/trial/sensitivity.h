#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/sources/cuda_file/trial/trial_buffers.h"

// Whether the time of a launch hangs on what was guessed. Each gives the evidence, or nothing.
namespace syncscope {

struct LaunchProbe {
  LaunchShape shape;
  Duration usual;  ///< The time of the launch as it was guessed.
  std::function<Duration(const Variation&)> time;
  /// Whether another shape writes as many elements, and so may be the right one.
  std::function<bool(const LaunchShape&)> writes_as_much;
};

struct ValueDoubt {
  std::string evidence;
  std::string buffer;
};

/// `made_up` are the slots of the inputs whose fills were guessed, with their lengths.
ValueDoubt doubt_of_values(const LaunchProbe& probe, const std::vector<Slot>& slots,
                           const std::vector<std::pair<std::size_t, Size>>& made_up);

/// `most_threads` is the largest block that is safe to try.
std::string doubt_of_block(const LaunchProbe& probe, Size most_threads);

}  // namespace syncscope
