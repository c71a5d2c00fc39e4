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

  /// The decimal mark that its form implies. "1,234" implies none.
  std::optional<DecimalMark> implied_mark() const;

  /// None when its marks do not fit that reading.
  std::optional<double> value(DecimalMark mark) const;

  /// As a count, where "1,024" and "1.024" can only be thousands. Throws InputError.
  Size as_size(DecimalMark mark) const;
};

/// None for a cell that is not a number with, at most, a unit.
std::optional<Numeral> numeral_of(std::string_view cell);

/// "ms", "msec", "Milliseconds".
std::optional<TimeUnit> time_unit_of(std::string_view word);

/// The unit that a heading names: "Time (ms)", "time_us".
std::optional<TimeUnit> time_unit_in(std::string_view heading);

Duration duration_in(double count, TimeUnit unit);

/// The lower-case words of a heading or a name. A slash stays inside its word, as in "gb/s".
std::vector<std::string> words_of(std::string_view text);

}  // namespace syncscope
