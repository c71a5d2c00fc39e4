#pragma once

#include <optional>
#include <vector>

#include "core/sources/check/watched_arrays.h"

namespace syncscope {

/// Where an output is: among what a run returns, or among its arrays.
struct OutputPlace {
  bool is_result = true;
  std::size_t index = 0;
};

/// The candidate or the reference in a check.
class Side {
 public:
  /// It runs the instance once, and without `known` a few times more.
  Side(Instance& instance, ArrayTools& tools, const ArrayUses* known);

  /// Starts from the inputs as they were, and from poisoned buffers.
  void run(std::optional<std::uint32_t> seed);
  /// Of the last run or launch. Throws `wrong-result` if it no longer returns as many.
  std::vector<Array> outputs();
  /// Copies of them. It restores the inputs afterwards, since the other side may share them.
  std::vector<Array> take_outputs();

  const WatchedArrays::Entry& entry(std::size_t index) const { return arrays.entries()[index]; }

  Instance& code;
  WatchedArrays arrays;
  std::vector<Array> first_results;  ///< Only their descriptions.
  std::vector<OutputPlace> places;

 private:
  ArrayTools& tools_;
};

}  // namespace syncscope
