#include "core/io/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "core/io/recording_file.h"

namespace syncscope {
namespace {

constexpr const char* kJournalExtension = ".records";

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const std::string& name)
    : path_(folder / (name + kJournalExtension)) {
  std::error_code reported_by_open;
  std::filesystem::create_directories(folder, reported_by_open);
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0) give_up(errno);
}

Journal::~Journal() {
  if (descriptor_ < 0) return;
  if (!has_run_) discard();
  close(descriptor_);
}

void Journal::discard() const { unlink(path_.c_str()); }

void Journal::give_up(int code) {
  problem_ = fmt::format("Cannot write {}: {}. This run would not survive a crash, so save it.",
                         path_.parent_path().string(), std::generic_category().message(code));
}

void Journal::append(const Record& record) {
  if (std::holds_alternative<Progress>(record) || std::holds_alternative<Survey>(record)) return;
  const std::string line = format_record_line(record) + '\n';
  const std::lock_guard lock(mutex_);
  has_run_ = has_run_ || std::holds_alternative<RunStarted>(record);
  // No fsync: the kernel's cache outlives the process, and a wait for the disk would slow the run.
  for (std::string_view rest = line; problem_.empty() && !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) give_up(errno);
    if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string Journal::problem() const {
  const std::lock_guard lock(mutex_);
  return problem_;
}

std::vector<std::filesystem::path> orphaned_journals(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> orphans;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    // An empty one may be about to be locked.
    if (entry.path().extension() != kJournalExtension || entry.file_size(ignored) == 0) continue;
    const int descriptor = open(entry.path().c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_SH | LOCK_NB) == 0) orphans.push_back(entry.path());
    close(descriptor);
  }
  std::ranges::sort(orphans);
  return orphans;
}

}  // namespace syncscope
