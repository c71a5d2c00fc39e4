#include "core/model/workload_info.h"

#include <algorithm>
#include <utility>

#include "core/model/axis.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {

std::string format_size(const WorkloadInfo& workload, Size size) {
  std::string number = format_quantity(workload.size_quantity, static_cast<double>(size));
  if (workload.size_quantity != Quantity::count) return number;
  const std::string& unit = workload.size_unit;
  if (!unit.ends_with('s')) return join({unit, number}, " ");
  return join({number, size == 1 ? unit.substr(0, unit.size() - 1) : unit}, " ");
}

std::string format_case(const WorkloadInfo& workload, const Coordinates& at) {
  return join(
      {at.contains(kSizeAxis) ? format_size(workload, size_in(at)) : "", format_parameters(at)},
      ", ");
}

Role WorkloadInfo::role_of(const std::string& axis) const {
  if (axis == kSizeAxis) return Role::size;
  if (const auto found = axes.find(axis); found != axes.end()) return found->second;
  // Older recordings and imports name no roles.
  if (axis == kBlockAxis) return Role::tuning;
  return is_bandwidth_test() || axis == "from" || axis == "to" ? Role::placement : Role::shape;
}

Coordinates WorkloadInfo::configuration_in(const Coordinates& at) const {
  Coordinates kept;
  for (const auto& entry : at) {
    if (role_of(entry.first) == Role::tuning) kept.insert(entry);
  }
  return kept;
}

Coordinates WorkloadInfo::shape_in(const Coordinates& at) const {
  Coordinates kept;
  for (const auto& entry : at) {
    if (role_of(entry.first) != Role::tuning) kept.insert(entry);
  }
  return kept;
}

Coordinates WorkloadInfo::problem_in(const Coordinates& at) const {
  Coordinates problem = shape_in(at);
  if (!capture.empty()) problem.emplace("capture", capture);
  return problem;
}

bool is_named_by(std::string_view text, const WorkloadInfo& workload, const Coordinates& at) {
  std::string rest = without_spaces(text);
  for (bool shortened = true; std::exchange(shortened, false);) {
    for (const auto& [axis, value] : workload.configuration_in(at)) {
      const std::string setting = without_spaces(axis + "=" + value.text());
      if (!rest.ends_with(setting)) continue;
      rest.resize(rest.size() - setting.size());
      if (rest.ends_with(',')) rest.pop_back();
      shortened = true;
    }
  }
  const std::string& name = workload.name;
  return rest.empty() ||
         std::ranges::any_of(
             std::array{name, workload.title, filled_in(name, at), name.substr(0, name.find('<'))},
             [&](const std::string& spelling) { return without_spaces(spelling) == rest; });
}

}  // namespace syncscope
