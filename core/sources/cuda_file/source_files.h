#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/model/order.h"

namespace syncscope {

inline constexpr Bytes kLargestSources{32 * kMi};

/// The text of files, by absolute path.
using SourceTexts = std::map<std::string, std::string>;

/// The text of a file and of the headers that it includes from its own folder and its -I folders,
/// by absolute path. It needs no compiler. Throws InputError.
SourceTexts gather_sources(const KernelSource& source);

/// The paths of those, for a watcher. While they cannot be read it is the file alone.
std::vector<std::string> source_paths(const KernelSource& source);

}  // namespace syncscope
