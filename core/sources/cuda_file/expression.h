#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace syncscope {

inline constexpr std::size_t kLongestExpression = 256;
inline constexpr int kDeepestExpression = 32;

/// What the names in an expression stand for. `block` and `grid` are their extents' products.
struct ExpressionValues {
  double n = 0;
  std::array<double, 3> block{1, 1, 1};
  std::array<double, 3> grid{1, 1, 1};
};

/// Which names are known yet: the block comes from n, the grid from both, and the rest from all.
enum class KnownNames { none, n, block, grid };

/// Arithmetic on real numbers, such as "ceil(n / block.x)".
class Expression {
 public:
  /// Throws an InputError that starts with `field` and gives the position of the mistake.
  Expression(std::string_view text, std::string_view field, KnownNames known = KnownNames::grid);

  /// A finite number, or an InputError.
  double value(const ExpressionValues& values) const;
  /// Rounded down, as C divides. Throws an InputError outside the bounds.
  double whole(const ExpressionValues& values, double least, double most) const;

  struct Step {
    enum class Kind { number, name, call } kind = Kind::number;
    double number = 0;
    std::size_t index = 0;
  };

 private:
  std::string text_;
  std::string field_;
  std::vector<Step> steps_;  ///< In postfix order.
};

}  // namespace syncscope
