#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace syncscope {

// These look at the disk and at a file's text. They run and import nothing.

/// The folder that holds a file's outermost package, or the file itself if it is in none.
std::filesystem::path import_root(const std::filesystem::path& file, std::string_view text);

/// The modules that a file imports relative to itself or from `folders`, with the __init__.py of
/// its own packages, and the C++ or CUDA sources beside it that it names. The first of `folders` is
/// the import root.
std::vector<std::filesystem::path> files_used_by(std::string_view text,
                                                 const std::filesystem::path& file,
                                                 std::span<const std::filesystem::path> folders);

}  // namespace syncscope
