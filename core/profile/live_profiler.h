#pragma once

#include <filesystem>
#include <stop_token>

#include "core/profile/profiler.h"
#include "core/trace/trace_reader.h"

namespace syncscope::trace {

/// Profiles the traces in a folder while their program writes them. It goes through the older calls
/// once, so an update takes no longer as the run grows.
class LiveProfiler {
 public:
  static constexpr std::size_t kMostHeld = 400'000;

  /// `blank` has all but the processes.
  LiveProfiler(std::filesystem::path folder, Trace blank, std::optional<StepRange> steps,
               std::size_t most_held = kMostHeld);
  LiveProfiler(const LiveProfiler&) = delete;
  LiveProfiler& operator=(const LiveProfiler&) = delete;

  /// None while no work has been recorded since the last one. Its timeline has only the blocks that
  /// the last one lacked. Throws InputError.
  std::optional<Analysis> update(const std::stop_token& stop = {});

 private:
  struct Followed {
    GrowingTrace file;
    std::function<void(ProcessTrace&)> add_debug_info;
    std::optional<std::size_t> process;  ///< Once it has made a call.
  };

  void read_tables();

  std::filesystem::path folder_;
  Trace trace_;
  std::size_t most_held_;
  std::map<std::filesystem::path, Followed> files_;
  Profiler profiler_;
  std::size_t sent_blocks_ = 0;
  std::pair<std::size_t, std::size_t> seen_;  ///< The blocks, and the work beyond them.
};

}  // namespace syncscope::trace
