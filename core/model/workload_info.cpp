#include "core/model/workload_info.h"

#include "core/model/format.h"

namespace syncscope {

std::string format_size(const WorkloadInfo& workload, Size size) {
  std::string number = format_quantity(workload.size_quantity, static_cast<double>(size));
  if (workload.size_quantity != Quantity::count) return number;
  const std::string& unit = workload.size_unit;
  if (!unit.ends_with('s')) return join({unit, number}, " ");
  return join({number, size == 1 ? unit.substr(0, unit.size() - 1) : unit}, " ");
}

}  // namespace syncscope
