#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/model/case.h"

namespace syncscope {

/// What a candidate is checked for, against its reference.
enum class Aspect {
  timed_calls,
  new_values,  ///< It fails if the reference cannot tell a right result from a stale one.
  all_inputs,
  inputs_kept,
  settings_kept,
  negated,
  scaled_up,
  scaled_down,
  odd_size,
  double_precision,
};
template <>
inline constexpr std::array<std::string_view, 10> kNames<Aspect>{
    "timed-calls", "new-values", "all-inputs",  "inputs-kept", "settings-kept",
    "negated",     "scaled-up",  "scaled-down", "odd-size",    "double-precision"};

enum class StepResult { passed, failed, not_checked };
template <>
inline constexpr std::array<std::string_view, 3> kNames<StepResult>{"passed", "failed",
                                                                    "not-checked"};

struct CheckStep {
  Aspect aspect = Aspect::timed_calls;
  StepResult result = StepResult::passed;
  std::string note;  ///< What differed, or why it was not checked.
  std::string at;    ///< The case that it ran, if that is another.

  bool operator==(const CheckStep&) const = default;
};

/// The errors are the largest of any value, as shares. See Difference.
struct ErrorsInDouble {
  double candidate = 0;
  double reference = 0;

  bool operator==(const ErrorsInDouble&) const = default;
};

/// How a case that gave the right outputs was checked. A wrong one has its points' status instead.
/// A later record of the same case adds to the earlier one.
struct OutputCheck : Case {
  std::string reference;
  std::vector<CheckStep> steps;
  std::optional<double> error;  ///< None where only the distributions could be compared.
  double tolerance = 0;
  std::optional<ErrorsInDouble> in_double;

  /// Null unless that aspect has this result.
  const CheckStep* step(Aspect aspect, StepResult result) const {
    const auto found = std::ranges::find_if(
        steps, [&](const CheckStep& one) { return one.aspect == aspect && one.result == result; });
    return found != steps.end() ? &*found : nullptr;
  }
  bool fails(Aspect aspect) const { return step(aspect, StepResult::failed) != nullptr; }
  bool operator==(const OutputCheck&) const = default;
};

}  // namespace syncscope
