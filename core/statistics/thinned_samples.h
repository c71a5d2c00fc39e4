#pragma once

#include <cstdint>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

/// Keeps times in their order: all of them up to a limit, and beyond it a random half, quarter and
/// so on. Every nth would keep time with a program's loop.
class ThinnedSamples {
 public:
  static constexpr std::size_t kMostKept = 2000;

  void add(Duration time);
  /// Those of the other's that lie between the two bounds.
  void merge(const ThinnedSamples& other, Duration from = Duration::min(),
             Duration to = Duration::max());
  std::vector<Duration> times() const;

 private:
  struct Sample {
    Duration time;
    int level;  ///< It survives this many halvings.
  };

  void thin_out();

  std::vector<Sample> kept_;
  std::uint64_t count_ = 0;
  int level_ = 0;
};

/// The means of equal runs of successive times. There are 16 to 32, once there are enough times.
class BatchMeans {
 public:
  void add(Duration time);
  std::vector<Duration> means() const;

 private:
  std::vector<Duration> sums_;
  Duration open_sum_{};
  std::size_t open_count_ = 0;
  std::size_t length_ = 1;
};

}  // namespace syncscope
