#pragma once

#include "core/sources/cuda_file/nvcc.h"

namespace syncscope {

struct CompiledFile {
  KernelListing listing;
  std::string cubin;  ///< Or the shared library, for host functions.
  /// The size, time and path of each header that the fingerprint does not cover.
  std::vector<std::string> stamps;
  std::string error;  ///< If it did not compile: the compiler's messages.
};

// Compiled files, kept under $XDG_CACHE_HOME/syncscope/kernels. A cache that cannot be read or
// written only costs time, so nothing here throws for that.

/// Changes with the sources' text, the options and the compiler, and not with the instances.
std::string fingerprint_of(const Compilation& compilation);
std::string stamp_of(const std::filesystem::path& header);
/// Of those headers that are not among the texts.
std::vector<std::string> stamps_of(const std::vector<std::string>& headers,
                                   const SourceTexts& texts);

/// An entry is of one instance, or with none of the file as it stands. It holds for as long as its
/// stamps do.
std::optional<CompiledFile> find_compiled(const std::string& fingerprint,
                                          const std::string& instance);
void keep_compiled(const CompiledFile& compiled, const std::string& instance);
/// Drops the entries that were used longest ago, until the rest are within the limits.
void trim_compiled();

}  // namespace syncscope
