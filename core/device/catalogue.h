#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/device/workload.h"

namespace syncscope {

/// The workloads that a program knows, by name.
class Catalogue {
 public:
  void add(std::unique_ptr<Workload> workload) { workloads_.push_back(std::move(workload)); }

  /// Throws an InputError that offers the nearest listed name.
  const Workload& find(std::string_view name, std::string_view field = "workloads") const;
  /// Those that the pickers show, in order.
  std::vector<const Workload*> listed() const;
  std::vector<const Workload*> bandwidth_tests() const;

 private:
  std::vector<std::unique_ptr<Workload>> workloads_;
};

}  // namespace syncscope
