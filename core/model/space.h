#pragma once

#include <set>

#include "core/model/axis.h"
#include "core/model/expression.h"

namespace syncscope {

/// Of the axes that one workload reads, before the condition prunes them.
inline constexpr Size kMostCombinations = 1'000'000;
/// In a plan that has axes.
inline constexpr Size kMostCases = 100'000;

/// A plan's axes and its condition, read and checked.
class Space {
 public:
  Space() = default;
  /// Throws InputError.
  explicit Space(const Plan& plan);

  const std::vector<AxisGroup>& groups() const { return groups_; }
  /// Null for a name that is none of the plan's axes.
  const AxisGroup* group_of(const std::string& name) const;
  bool has(const std::string& name) const { return group_of(name) != nullptr; }
  /// Its axes, and n.
  const Vocabulary& vocabulary() const { return vocabulary_; }
  bool condition_reads(const std::string& name) const {
    return condition_ && condition_->names().contains(name);
  }

  bool allows(const Coordinates& at) const { return !condition_ || condition_->may_hold(at); }

  /// Throws an InputError unless the axis, if there is one, holds only whole numbers in the range.
  void require_sizes(const std::string& name, Size least, Size most,
                     std::string_view needed_by) const;

  /// The combinations of the axes in `read` that the condition keeps, the last axis changing
  /// fastest. `brought` are axes of the reader's own, such as its sizes. Throws InputError.
  std::vector<Coordinates> combinations(const std::set<std::string>& read,
                                        const std::vector<AxisGroup>& brought = {}) const;

 private:
  std::vector<AxisGroup> groups_;
  Vocabulary vocabulary_ = only_size();
  std::optional<Expression> condition_;
};

}  // namespace syncscope
