#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "core/model/recording.h"

namespace syncscope {

/// One run's records, written as they come, so that they outlive a killed process. The file is
/// locked while this lives.
class Journal {
 public:
  Journal(const std::filesystem::path& folder, const std::string& name);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// From any thread. A failure does not end the run; `problem` tells of it.
  void append(const Record& record);

  /// Removes the file, once its run is kept elsewhere.
  void discard() const;

  /// Why the file is not being kept up; empty while it is.
  std::string problem() const;

 private:
  void give_up(int code);

  mutable std::mutex mutex_;
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool has_run_ = false;
  std::string problem_;
};

/// The journals of processes that ended without removing them, oldest first.
std::vector<std::filesystem::path> orphaned_journals(const std::filesystem::path& folder);

}  // namespace syncscope
