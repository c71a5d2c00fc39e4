#pragma once

#include "core/model/names.h"

namespace syncscope {

/// What a column of an imported table is taken for.
enum class ColumnRole { size, axis, name, time, timer, unit, spread, ignore };
template <>
inline constexpr std::array<std::string_view, 8> kNames<ColumnRole>{
    "size", "axis", "name", "time", "timer", "unit", "spread", "ignore"};

struct ColumnUse {
  std::string heading;  ///< "column 3" for one that has none.
  ColumnRole role = ColumnRole::ignore;
  std::string reason;    ///< Why it is ignored, or a time's unit.
  std::string constant;  ///< The whole number in every row of an ignored one.
  bool operator==(const ColumnUse&) const = default;
};

/// "Columns: n is the size and ms is a time. Ignored: GB/s (a rate)." Empty for no columns.
std::string describe_columns(const std::vector<ColumnUse>& columns);

}  // namespace syncscope
