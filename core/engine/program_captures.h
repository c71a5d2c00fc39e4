#pragma once

#include <set>

#include "core/engine/program_runner.h"
#include "core/profile/capture_choice.h"

namespace syncscope {

std::vector<trace::TakenCapture> read_captures(const std::filesystem::path& folder,
                                               const trace::Trace& trace);

/// Throws InputError, also for a folder that cannot be written.
void validate_capture(const CaptureChoice& choice);

/// Adds to a chosen capture's file what the trace says of its launch. Throws InputError.
void annotate_capture(const trace::ChosenCapture& chosen, const KernelTotals& kernel);

/// The same, and puts it into a folder, under its kernel's name and `suffix`.
/// `names` are those that are taken. Throws InputError.
std::filesystem::path keep_capture(const trace::ChosenCapture& chosen, const KernelTotals& kernel,
                                   const std::filesystem::path& folder, const std::string& suffix,
                                   std::set<std::string>& names);

/// Keeps the launches that the user asked for, and says so in the analysis.
void save_captures(const CaptureChoice& choice, const RecordedRun& run,
                   const std::vector<trace::TakenCapture>& taken, trace::Analysis& analysis);

}  // namespace syncscope
