#include "core/model/column_use.h"

#include <fmt/format.h>

#include "core/model/format.h"

namespace syncscope {

std::string describe_columns(const std::vector<ColumnUse>& columns) {
  constexpr std::array kAs{"is the size",      "is an axis",     "names the workloads", "is a time",
                           "names the timers", "gives the unit", "is the spread"};
  std::vector<std::string> taken;
  std::vector<std::string> ignored;
  for (const ColumnUse& column : columns) {
    const std::string heading = in_quotes(column.heading);
    const std::string reason = column.reason.empty() ? "" : fmt::format("({})", column.reason);
    if (column.role == ColumnRole::ignore) {
      ignored.push_back(join({heading, reason}, " "));
    } else {
      taken.push_back(join({heading, kAs.at(static_cast<std::size_t>(column.role)), reason}, " "));
    }
  }
  return join({taken.empty() ? "" : fmt::format("Columns: {}.", join(taken, ", ")),
               ignored.empty() ? "" : fmt::format("Ignored: {}.", join(ignored, ", "))},
              " ");
}

}  // namespace syncscope
