#include "core/io/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/io/output_guard.h"

namespace syncscope {
namespace {

constexpr const char* kJournalExtension = ".records";

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const std::string& name)
    : path_(folder / (name + kJournalExtension)), is_in_own_folder_(true) {}

Journal::Journal(std::filesystem::path recording) : path_(std::move(recording)) {}

Journal::~Journal() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Journal::open_file() {
  std::error_code reported_by_open;
  if (is_in_own_folder_) std::filesystem::create_directories(path_.parent_path(), reported_by_open);
  // The recording takes this file's mode, so it is what a new or a replaced recording would have.
  struct stat old {};
  const mode_t usual = is_in_own_folder_ ? 0600 : 0666;
  const mode_t mode = stat(path_.c_str(), &old) == 0 ? old.st_mode & 0666 : usual;
  const std::filesystem::path wanted = path_;
  for (int attempt = 1;; path_ = partial_name(wanted, attempt++)) {
    // An empty file, as mktemp leaves, is free unless another journal has locked it.
    if (stat(path_.c_str(), &old) == 0 && (old.st_size > 0 || !S_ISREG(old.st_mode))) continue;
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, mode);
    if (descriptor_ < 0) return give_up(errno);
    // Some network file systems have no locks, and a journal is still worth having there.
    const bool is_taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && lseek(descriptor_, 0, SEEK_END) == 0) return;
    close(std::exchange(descriptor_, -1));
  }
}

bool Journal::has_file() const {
  struct stat ours {};
  struct stat there {};
  return fstat(descriptor_, &ours) == 0 && stat(path_.c_str(), &there) == 0 &&
         ours.st_dev == there.st_dev && ours.st_ino == there.st_ino;
}

void Journal::discard() {
  const std::lock_guard lock(mutex_);
  is_discarded_ = true;
  std::error_code ignored;
  if (has_file()) std::filesystem::remove(std::filesystem::canonical(path_, ignored), ignored);
}

std::filesystem::path Journal::path() const {
  const std::lock_guard lock(mutex_);
  return has_file() ? path_ : "";
}

void Journal::give_up(int code) {
  problem_ = fmt::format("Cannot write {}: {}. This run would not survive a crash{}.",
                         (is_in_own_folder_ ? path_.parent_path() : path_).string(),
                         std::generic_category().message(code),
                         is_in_own_folder_ ? ", so save it" : ", and is saved only when it ends");
}

void Journal::append(const Record& record, const RecordSource& source) {
  if (std::holds_alternative<Progress>(record) || std::holds_alternative<Survey>(record) ||
      std::holds_alternative<LiveProfile>(record))
    return;
  const std::string line = format_record_line(record, source) + '\n';
  const std::lock_guard lock(mutex_);
  if (is_discarded_ || !problem_.empty()) return;
  if (descriptor_ < 0 && std::holds_alternative<RunStarted>(record)) open_file();
  if (descriptor_ < 0) return;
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
