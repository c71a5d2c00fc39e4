#pragma once

#include "core/trace/trace.h"

namespace syncscope::trace {

/// Gives compiled frames their functions, files and lines from the modules on this machine, adds
/// the frames of inlined functions, and demangles the kernels' names.
void add_debug_info(Trace& trace);

/// Gives a function that does the same for one process's tables as they grow: each call describes
/// the entries that are new.
std::function<void(ProcessTrace&)> debug_info_adder();

}  // namespace syncscope::trace
