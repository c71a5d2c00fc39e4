#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace syncscope::audit {

/// A private, temporary folder that an audited program records into.
class TraceFolder {
 public:
  /// Throws std::runtime_error if the library is not installed or no folder can be made.
  TraceFolder();
  TraceFolder(const TraceFolder&) = delete;
  TraceFolder& operator=(const TraceFolder&) = delete;
  ~TraceFolder();

  const std::filesystem::path& path() const { return path_; }

  /// The NAME=value entries that make a program record. They keep what the user had set.
  std::vector<std::string> environment() const;

 private:
  std::filesystem::path library_;
  std::filesystem::path path_;
};

}  // namespace syncscope::audit
