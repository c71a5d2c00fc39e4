#pragma once

#include "core/model/order.h"
#include "core/sources/cuda_file/own_workload.h"

namespace syncscope {

using OwnWorkloads = std::vector<std::unique_ptr<OwnWorkload>>;

/// Compiles an order's kernels for a device, in the plan's order. Each is named after its kernel,
/// with its file in front where the plan has that name twice. Throws InputError.
OwnWorkloads build_own_workloads(const Order& order, const DeviceInfo& device,
                                 const std::stop_token& stop);

/// Whether `reference` means this kernel: it is its name, the end of its path or "FILE:NAME".
bool is_referred_to(const KernelChoice& kernel, std::string_view reference);

}  // namespace syncscope
