#pragma once

#include <cuda.h>

#include "core/device/counters.h"

namespace syncscope {

/// `cupti` is held for as long as it lives. Throws `unsupported`.
std::unique_ptr<LineSampler> make_address_sampler(CUcontext context, Duration longest,
                                                  std::shared_ptr<Resource> cupti);

}  // namespace syncscope
