#pragma once

#include <filesystem>
#include <optional>

#include "core/model/device_info.h"

namespace syncscope {

/// What sysfs says of the PCI function in `folder` and of the bridges above it. A virtual machine
/// often has no bridge, which leaves the slot unknown.
Link read_pcie_link(const std::filesystem::path& folder);

/// The NUMA node that holds a page which has been touched.
std::optional<int> numa_node_of(const void* address);

}  // namespace syncscope
