#include "core/device/catalogue.h"

namespace syncscope {

const Workload& Catalogue::find(std::string_view name, std::string_view field) const {
  for (const auto& workload : workloads_) {
    if (workload->info().name == name) return *workload;
  }
  std::vector<std::string> names;
  for (const Workload* workload : listed()) names.push_back(workload->info().name);
  reject_name(field, name, names);
}

std::vector<const Workload*> Catalogue::listed() const {
  std::vector<const Workload*> shown;
  for (const auto& workload : workloads_) {
    if (!workload->info().family.empty()) shown.push_back(workload.get());
  }
  return shown;
}

std::vector<const Workload*> Catalogue::bandwidth_tests() const {
  std::vector<const Workload*> tests = listed();
  std::erase_if(tests, [](const Workload* test) { return !test->info().is_bandwidth_test(); });
  return tests;
}

}  // namespace syncscope
