#pragma once

#include "core/sources/source.h"

namespace syncscope {

/// The kernels of users' .cu files.
const Source& cuda_file_source();

}  // namespace syncscope
