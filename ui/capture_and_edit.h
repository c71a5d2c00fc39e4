#pragma once

#include <optional>

#include "ui/models/workbench.h"

namespace syncscope {

class MainWindow;
class NoticeBar;

/// Leads from a profile's kernel to a sweep of its captured launch and its source file.
class CaptureAndEdit {
 public:
  CaptureAndEdit(MainWindow& window, NoticeBar& notice) : window_(window), notice_(notice) {}

  // These throw InputError.

  /// Runs the program again, unless its profile saved a launch of that kernel.
  void begin(const HeldRun& held, const KernelTotals& kernel);
  /// Call it at the end of each run. `run` is null if it never started.
  void follow(const Run* run);

 private:
  void open(const SavedCapture& saved);
  void choose_source(SavedCapture saved);

  MainWindow& window_;
  NoticeBar& notice_;
  std::optional<std::string> awaited_;  ///< The full name of the kernel that is being captured.
};

}  // namespace syncscope
