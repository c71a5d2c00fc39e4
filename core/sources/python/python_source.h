#pragma once

#include "core/sources/source.h"

namespace syncscope {

/// Python functions that make a callable: those of a plan's .py files, or of the running program.
const Source& python_source();

}  // namespace syncscope
