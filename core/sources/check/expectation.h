#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/output_check.h"
#include "core/sources/check/side.h"

namespace syncscope {

struct CheckRules {
  std::string reference;  ///< Its title.
  std::optional<double> tolerance;
  bool skips_overflow = false;
  bool may_rerun = true;  ///< Otherwise a further run of the reference would change its state.
};

struct Judgement {
  std::string fault;            ///< Empty if the outputs are right.
  std::optional<double> error;  ///< None if they are right only in distribution.
  double tolerance = 0;
};

/// What the reference gives for the inputs that it now has, and how far a right result may be from
/// that. Whatever takes further runs is only found once an output misses the tolerance.
class Expectation {
 public:
  /// Runs the reference, whose inputs must then stay as they are while this is used.
  Expectation(Side& theirs, ArrayTools& tools, CheckRules rules);

  const std::vector<Array>& values() const { return values_; }
  /// Runs nothing, so the outputs may be the candidate's own memory.
  Judgement judge_directly(const std::vector<Array>& outputs);
  /// It also accepts what is as near to double precision as the reference is, and what has the
  /// distribution of a reference that is random. The outputs must be copies.
  Judgement judge(const std::vector<Array>& outputs);
  /// None if the reference cannot run in double precision.
  std::optional<ErrorsInDouble> errors_in_double(const std::vector<Array>& outputs);

  /// Whether the tolerance lets old outputs pass for this one, or for all.
  bool accepts_as_new(const std::vector<Array>& old, std::optional<std::size_t> only = {});

 private:
  ComparisonRule rule_for(std::size_t index) const;
  std::string unlike_type(const Array& ours, std::size_t index) const;
  std::string name_of_output(const Array& ours, std::size_t index) const;
  void find_scales();
  const std::vector<Array>& values_in_double();
  bool is_as_accurate(const Array& ours, std::size_t index);
  bool has_distribution(const Array& ours, std::size_t index);
  const std::vector<std::vector<Difference>>& draws();

  Side& theirs_;
  ArrayTools& tools_;
  CheckRules rules_;
  std::vector<Array> values_;
  std::vector<double> scales_;
  std::optional<std::vector<Array>> in_double_;
  std::optional<std::vector<std::vector<Difference>>> draws_;  ///< For other seeds, by output.
};

}  // namespace syncscope
