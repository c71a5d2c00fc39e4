#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/model/units.h"

namespace syncscope {

inline constexpr Bytes kLargestFile{kGi};
/// A pipe does not tell its size, so it must be read up to this before it can be refused.
inline constexpr Bytes kLargestStream{256 * kMi};

// Each throws an InputError that names the path and the cause.

/// The text as UTF-8 with no byte-order mark. It is converted from UTF-16 if it has such a mark,
/// and else from `encoding` if that is given. Gzip is unpacked, and `largest` limits what comes
/// out.
std::string read_text_file(const std::filesystem::path& path, Bytes largest = kLargestFile,
                           const std::string& encoding = {});

/// Replaces the file in one step, so that a failure leaves any old one whole. A name of one of our
/// open streams, as /dev/stdout is, is written to where that stream stands.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Lets a program refuse a bad path before it spends minutes on what would go there.
void require_writable(const std::filesystem::path& path);

// These throw nothing.

/// Its first few kilobytes; nothing for a pipe, which could not then be read again.
std::string start_of_file(const std::filesystem::path& path);
/// 1 for /dev/stdout and its other names.
std::optional<int> descriptor_named_by(const std::filesystem::path& path);
/// By whatever links, and also for one that is yet to be made. False for pipes and devices.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace syncscope
