#pragma once

#include <filesystem>
#include <optional>

namespace syncscope {

/// The folder of Qt, its plugins and the fonts, if `program` is the window of an archive.
inline std::optional<std::filesystem::path> desktop_libraries_of(
    const std::filesystem::path& program = "/proc/self/exe") {
  std::error_code error;
  const std::filesystem::path real = canonical(program, error);
  auto folder = real.parent_path().parent_path() / "lib/syncscope/desktop";
  if (error || real.filename() != "syncscope" || !is_directory(folder, error)) return std::nullopt;
  return folder;
}

/// What `program` starts to run a user's kernels. The window of an archive has Qt and a C++ library
/// of its own loaded, which a user's code must not be bound to, so it starts the command line.
inline std::filesystem::path server_for(const std::filesystem::path& program = "/proc/self/exe") {
  return desktop_libraries_of(program) ? canonical(program).replace_filename("syncscope-cli")
                                       : program;
}

}  // namespace syncscope
