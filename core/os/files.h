#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/model/units.h"

namespace syncscope {

inline constexpr Bytes kLargestFile{kGi};
/// A pipe does not tell its size, so it must be read up to this before it can be refused.
inline constexpr Bytes kLargestStream{256 * kMi};

// Each throws an InputError that names the path and the cause.

/// The text as UTF-8 with no byte-order mark. UTF-16 with such a mark is converted.
std::string read_text_file(const std::filesystem::path& path, Bytes largest = kLargestFile);

/// Replaces the file in one step, so that a failure leaves any old one whole.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Lets a program refuse a bad path before it spends minutes on what would go there.
void require_writable(const std::filesystem::path& path);

}  // namespace syncscope
