#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/model/order.h"

namespace syncscope {

inline constexpr Bytes kLargestSources{32 * kMi};

/// With absolute paths, where a relative one counts from `folder`.
KernelSource anchored(KernelSource source, const std::filesystem::path& folder);

/// The text of a file and of the headers that it includes from its own folder and its -I folders,
/// by absolute path. It needs no compiler. Throws InputError.
std::map<std::string, std::string> gather_sources(const KernelSource& source);

/// Makes an order whole for a machine that does not have our files. Throws InputError.
void pack_sources(Order& order);

}  // namespace syncscope
