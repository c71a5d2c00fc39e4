#pragma once

#include <functional>
#include <memory>

#include "core/device/device.h"

namespace syncscope {

/// Throws `unsupported` for work that cannot be captured.
std::unique_ptr<Graph> capture_cuda_graph(Stream& stream, const std::function<void()>& enqueue);

}  // namespace syncscope
