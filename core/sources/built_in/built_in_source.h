#pragma once

#include "core/sources/source.h"

namespace syncscope {

/// The workloads of the backend's catalogue.
const Source& built_in_source();

}  // namespace syncscope
