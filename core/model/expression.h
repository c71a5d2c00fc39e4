#pragma once

#include <set>

#include "core/model/case.h"

namespace syncscope {

inline constexpr std::size_t kLongestExpression = 256;
inline constexpr int kDeepestExpression = 32;

/// The names that an expression may read, each with its words, or else with an example of its
/// numbers.
using Vocabulary = std::map<std::string, std::vector<Value>>;

inline Vocabulary only_size() { return {{kSizeAxis, {1024}}}; }
/// The first value of each name.
Coordinates example_of(const Vocabulary& vocabulary);
/// Whether an axis of this name could not be told from a function or an operator.
bool is_reserved_word(std::string_view name);

/// Arithmetic on real numbers, such as "ceil(n / block.x)"; or a condition, which is 1 or 0.
class Expression {
 public:
  /// Throws an InputError that starts with `field` and gives the position of the mistake.
  Expression(std::string_view text, std::string_view field, const Vocabulary& known);

  /// An InputError where it has none. It is infinite only if it has `inf` in it.
  double value(const Coordinates& at) const;
  /// Rounded down, as C divides. Throws an InputError outside the bounds.
  double whole(const Coordinates& at, double least, double most) const;
  /// For a condition. It is true too where the answer hangs on a name that `at` lacks.
  bool may_hold(const Coordinates& at) const;

  const std::set<std::string>& names() const { return names_; }

  struct Step {
    enum class Kind { number, name, is_word, size_of, call } kind = Kind::number;
    Value value;
    std::string name;
    std::size_t call = 0;
  };

 private:
  /// NaN where it has no value.
  double evaluate(const Coordinates& at) const;
  std::string place_in(const Coordinates& at) const;

  std::string text_;
  std::string field_;
  std::vector<Step> steps_;  ///< In postfix order.
  std::set<std::string> names_;
};

}  // namespace syncscope
