#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/model/audit.h"
#include "core/model/capture.h"
#include "core/model/finding.h"
#include "core/trace/kernel_rows.h"

namespace syncscope::trace {

/// A file that a program left in its trace's folder. It points into the trace.
struct TakenCapture {
  std::filesystem::path file;
  CapturedLaunch launch;
  const ProcessTrace* process = nullptr;
  const Work* work = nullptr;  ///< Null for a refusal.
};

/// A row of a profile, and its launch that is to be saved or replayed.
struct ChosenCapture {
  std::size_t row = 0;
  const TakenCapture* capture = nullptr;
  std::string refusal;  ///< Why there is none.
  /// The captured launch ran alone. This one is like it, and ran as the program would have it.
  const Work* in_program = nullptr;
  /// Which of the kernel's launches carries the row's time, if the captured one does not.
  std::size_t usual_launch = 0;
  Duration usual_time{};
};

using KernelRowList = std::span<const KernelRows::NamedRow>;

/// The rows that any of the patterns picks, or with none those that make up the time.
std::vector<ChosenCapture> choose_replays(const Trace& trace, KernelRowList rows,
                                          const std::vector<TakenCapture>& taken,
                                          const std::vector<std::string>& patterns);

/// One for each kernel that a pattern picks.
std::vector<ChosenCapture> choose_saved(const Trace& trace, KernelRowList rows,
                                        const std::vector<TakenCapture>& taken,
                                        const CaptureChoice& choice);

/// One for each pattern that picks no row.
std::vector<Finding> unmatched_patterns(KernelRowList rows,
                                        const std::vector<std::string>& patterns);

}  // namespace syncscope::trace
