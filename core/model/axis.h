#pragma once

#include <algorithm>

#include "core/model/plan.h"

namespace syncscope {

inline constexpr std::size_t kLongestAxisWord = 100;

/// One axis, or several that move together.
struct AxisGroup {
  std::vector<std::string> names;
  std::vector<std::vector<Value>> steps;  ///< Each has a value for every name.

  bool has(const std::string& name) const { return std::ranges::count(names, name) > 0; }
};

AxisGroup axis_of_sizes(const std::string& name, const std::vector<Size>& sizes);

// These throw InputError.

/// Takes "K=256:4K:x2" apart.
AxisChoice split_axis(std::string_view text);
std::vector<std::string> axis_names(const AxisChoice& choice);
/// A lone axis of numbers is sorted. Words and shapes keep their order. Repeats are dropped.
AxisGroup read_axis(const AxisChoice& choice);

/// The names in braces in a text such as "gemm<{BM},{BN}>".
std::vector<std::string> placeholders_in(std::string_view text);
/// The text with the value of each such name that `at` has.
std::string filled_in(std::string text, const Coordinates& at);

}  // namespace syncscope
