#pragma once

#include <filesystem>
#include <string>

namespace syncscope {

/// A private folder that is removed, with all that it holds, when this ends.
class TemporaryFolder {
 public:
  /// `purpose` is a word that goes into its name. Throws std::system_error.
  explicit TemporaryFolder(const std::string& purpose, const std::filesystem::path& parent =
                                                           std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace syncscope
