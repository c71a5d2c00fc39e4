#pragma once

#include <filesystem>
#include <vector>

#include "ui/models/run_library.h"
#include "ui/panels/notice_bar.h"

namespace syncscope {

/// Offers the finished points of windows that were killed. It shows only if there are any.
class RecoveryBar : public NoticeBar {
 public:
  RecoveryBar(const std::filesystem::path& journals, RunLibrary& runs,
              std::function<void(Task)> turn_to);
  /// Recovered journals go only now, so that a second crash does not lose them.
  ~RecoveryBar() override;

 private:
  void recover();
  void discard();

  RunLibrary& runs_;
  std::function<void(Task)> turn_to_;
  std::vector<std::filesystem::path> offered_;
  std::vector<std::filesystem::path> recovered_;
};

}  // namespace syncscope
