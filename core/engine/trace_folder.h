#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/model/plan.h"
#include "core/os/temporary_folder.h"
#include "core/trace/trace_reader.h"

namespace syncscope::trace {

/// Whose call sites are recorded: only those of failed calls and slow copies; also those of
/// launches and synchronisations, with their NVTX ranges; or those and what each call touches. Each
/// slows the program more.
enum class CallSites { few, many, with_accesses };

/// A private, temporary folder that a program records its trace into.
class TraceFolder : public TemporaryFolder {
 public:
  /// Throws std::runtime_error if the library is not installed or no folder can be made.
  TraceFolder();
  TraceFolder(const TraceFolder&) = delete;
  TraceFolder& operator=(const TraceFolder&) = delete;
  ~TraceFolder();

  /// What has been recorded, with the count of the processes that should be in it.
  Trace read(std::size_t most_held = kWholeTrace) const;
  /// Whether each process that started CUDA has finished its trace.
  bool is_complete() const;

  /// The NAME=value entries that make a program record. They keep what the user had set.
  std::vector<std::string> environment(CallSites call_sites = CallSites::few) const;
  /// The same for a program that is also to leave the launches which a plan wants in this folder.
  std::vector<std::string> capturing_environment(const Plan& plan) const;
  /// Further entries, for a program of which only a part is to be recorded.
  static std::vector<std::string> environment_for(Window part);

 private:
  std::size_t count_of(wire::Milestone milestone) const;

  mutable std::string milestones_;  ///< Those read from the pipe so far.
  std::filesystem::path library_;
  int starts_ = -1;  ///< The reading end of wire::kStartsPipe.
};

}  // namespace syncscope::trace
