#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/io/import/options.h"
#include "core/model/units.h"

namespace syncscope {

/// A number as people write it, before it is known what its points and commas mean.
struct Numeral {
  std::string digits;    ///< With its sign, points and commas.
  std::string exponent;  ///< Such as "e-3".
  std::string unit;      ///< What follows it.

  std::string spread;  ///< What stands after a "±".

  /// The decimal mark that its form implies. "1,234" implies none.
  std::optional<DecimalMark> implied_mark() const;

  /// None when its marks do not fit that reading.
  std::optional<double> value(DecimalMark mark) const;

  /// As a count, where "1,024" and "1.024" can only be thousands. Throws InputError.
  Size as_size(DecimalMark mark) const;
};

inline constexpr std::array<std::string_view, 3> kPlusOrMinus{"±", "+/-", "+-"};

/// None for a cell that is not a number with, at most, a unit.
std::optional<Numeral> numeral_of(std::string_view cell);

inline bool is_numeral(std::string_view cell) { return numeral_of(cell).has_value(); }
/// The sides of "512x256" or "64 × 64 × 8"; none for any other cell.
std::vector<std::string> sides_of(std::string_view cell);

inline bool is_figure(std::string_view cell) { return is_numeral(cell) || !sides_of(cell).empty(); }

/// "ms", "msec", "Milliseconds".
std::optional<TimeUnit> time_unit_of(std::string_view word);

/// The unit that a heading names: "Time (ms)", "time_us", "timeMs". A rate's has none.
std::optional<TimeUnit> time_unit_in(std::string_view heading);

Duration duration_in(double count, TimeUnit unit);

/// A grid or a block, however a profiler spells it: 256 for "(256, 1, 1)", and else "16x16".
Value launch_shape_in(std::string_view text);

}  // namespace syncscope
