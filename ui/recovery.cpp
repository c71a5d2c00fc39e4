#include "ui/recovery.h"

#include <utility>

#include "core/io/document.h"
#include "core/io/journal.h"
#include "core/model/errors.h"
#include "ui/text.h"

namespace syncscope {
namespace {

void remove_journals(const std::vector<std::filesystem::path>& paths) {
  std::error_code offered_again_next_time;
  for (const std::filesystem::path& path : paths)
    std::filesystem::remove(path, offered_again_next_time);
}

}  // namespace

RecoveryBar::RecoveryBar(const std::filesystem::path& journals, RunLibrary& runs,
                         std::function<void(Task)> turn_to)
    : NoticeBar("recovery"), runs_(runs), turn_to_(std::move(turn_to)) {
  if (!journals.empty()) offered_ = orphaned_journals(journals);
  if (offered_.empty()) return;
  show_notice(
      "SyncScope did not close properly last time. The points that it had finished were kept.",
      {{"recover", "Recover", "Add them to the list of runs.", [this] { recover(); }},
       {"discard", "Discard", "Delete them for good.", [this] { discard(); }}});
}

RecoveryBar::~RecoveryBar() { remove_journals(recovered_); }

void RecoveryBar::recover() {
  hide();
  std::vector<std::filesystem::path> unreadable;
  for (const std::filesystem::path& path : offered_) {
    try {
      for (Run& run : open_recording(path).runs) {
        const Task task = run.start.plan.task;
        runs_.add(Recording{{std::move(run)}});
        turn_to_(task);
      }
      recovered_.push_back(path);
    } catch (const InputError& error) {
      unreadable.push_back(path);
      show_notice(qt_text(error.what()),
                  {{"discard", "Discard", "Delete it for good.", [this] { discard(); }}});
    }
  }
  offered_ = std::move(unreadable);
}

void RecoveryBar::discard() {
  remove_journals(std::exchange(offered_, {}));
  hide();
}

}  // namespace syncscope
