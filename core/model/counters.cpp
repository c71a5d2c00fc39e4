#include "core/model/counters.h"

namespace syncscope {

CounterValues in_all(const std::vector<CounterValues>& kernels) {
  CounterValues all;
  CounterValues weights;
  for (const CounterValues& kernel : kernels) {
    const auto duration = kernel.find(name_of(Counter::duration));
    if (duration == kernel.end() || duration->second <= 0) continue;
    for (const auto& [name, value] : kernel) {
      const bool is_count =
          name.ends_with(".sum") || name.ends_with(".avg") || name.ends_with(".max");
      all[name] += is_count ? value : value * duration->second;
      if (!is_count) weights[name] += duration->second;
    }
  }
  for (const auto& [name, weight] : weights) all[name] /= weight;
  return all;
}

}  // namespace syncscope
