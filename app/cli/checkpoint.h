#pragma once

#include "core/model/recording.h"

namespace syncscope {

/// Saves a recording as it grows, so that its finished points outlive a killed process.
class Checkpoint {
 public:
  /// With an empty path it does nothing. A recording that is there already stays until the end, and
  /// the checkpoint goes beside it.
  explicit Checkpoint(const std::filesystem::path& recording);

  /// Whether a run with this many points should be saved now. Saving takes a tenth of the time at
  /// most, however large the run has grown.
  bool is_due(std::size_t points) const;
  /// A failure is said once, and ends no run.
  void save(Recording recording);
  /// Once the whole recording is safe.
  void discard() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::filesystem::path path_;
  bool is_beside_ = false;
  std::size_t points_ = 0;
  Clock::time_point next_;
};

}  // namespace syncscope
