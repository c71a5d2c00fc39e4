#pragma once

#include "core/model/order.h"
#include "core/sources/cuda_file/own_workload.h"
#include "core/sources/source.h"

namespace syncscope {

/// Of a plan's kernels together, over the axes that are compiled into them.
inline constexpr std::size_t kMostInstances = 2000;

using OwnWorkloads = std::vector<std::shared_ptr<OwnWorkload>>;

/// Compiles an order's kernels for a device, in the plan's order. Each is named after its kernel,
/// with its file in front where the plan has that name twice. An instance that does not compile
/// fails its own cases; if none does, or a file as it stands does not, this throws InputError.
OwnWorkloads build_own_workloads(const Sourcing& sourcing);

}  // namespace syncscope
