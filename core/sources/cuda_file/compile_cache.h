#pragma once

#include <optional>

#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/nvcc.h"

namespace syncscope {

// Compiled files, kept under $XDG_CACHE_HOME/syncscope/kernels. A cache that cannot be read or
// written only costs time, so nothing here throws for that.

/// Changes with the sources' text, the options and the compiler.
std::string fingerprint_of(const Compilation& compilation);

std::optional<CompiledFile> find_compiled(const std::string& fingerprint);

/// The entry holds for as long as `other_headers`, which the fingerprint does not cover, keep their
/// sizes and times.
void keep_compiled(const CompiledFile& compiled, const std::vector<std::string>& other_headers);

}  // namespace syncscope
