#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "core/io/recording_file.h"
#include "core/model/recording.h"

namespace syncscope {

/// Records, written as they come, so that they outlive a killed process. The file is made when a
/// run starts, and is locked while this lives.
class Journal {
 public:
  /// In the window's folder of journals.
  Journal(const std::filesystem::path& folder, const std::string& name);
  /// Where a recording is to be saved; or beside it, under a partial name, if a file is there.
  explicit Journal(std::filesystem::path recording);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// From any thread. A failure does not end the run; `problem` tells of it.
  void append(const Record& record, const RecordSource& source = {});

  /// Removes the file, once its run is kept elsewhere. One that has replaced it stays.
  void discard();

  /// Where it is. Empty if it has no file, or another has replaced that.
  std::filesystem::path path() const;

  /// Why the file is not being kept up; empty while it is.
  std::string problem() const;

 private:
  void open_file();
  bool has_file() const;
  void give_up(int code);

  mutable std::mutex mutex_;
  std::filesystem::path path_;
  bool is_in_own_folder_ = false;
  int descriptor_ = -1;
  bool is_discarded_ = false;
  std::string problem_;
};

/// The journals of processes that ended without removing them, oldest first.
std::vector<std::filesystem::path> orphaned_journals(const std::filesystem::path& folder);

}  // namespace syncscope
