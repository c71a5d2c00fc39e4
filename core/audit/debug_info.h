#pragma once

#include <filesystem>

#include "core/audit/trace.h"

namespace syncscope::audit {

/// Gives compiled frames their functions, files and lines from the modules on this machine, adds
/// the frames of inlined functions, and demangles the kernels' names.
void add_debug_info(Trace& trace);

/// Reads the program's own source files that are on this machine. It ran in `folder`.
void add_sources(Trace& trace, const std::filesystem::path& folder);

}  // namespace syncscope::audit
