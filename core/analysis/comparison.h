#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/case.h"
#include "core/model/recording.h"

namespace syncscope {

enum class Trend { same, faster, slower, ambiguous, failed };
template <>
inline constexpr std::array<std::string_view, 5> kNames<Trend>{"same", "faster", "slower",
                                                               "ambiguous", "failed"};

/// One point in two runs.
struct Change : Case {
  std::string timer;
  Duration baseline{};
  std::optional<Duration> candidate;  ///< None where it failed.
  std::optional<double> ratio;        ///< The candidate's time over the baseline's.
  std::optional<double> ratio_low;    ///< With `ratio_high`, bounds it at 95%.
  std::optional<double> ratio_high;
  std::optional<double> p;  ///< Corrected for the count of points.
  Trend trend = Trend::ambiguous;
  std::string note;
};

inline constexpr double kDefaultThreshold = 0.05;

struct Comparison {
  double threshold = kDefaultThreshold;  ///< The least change that counts, as a share.
  std::vector<Change> changes;
  std::size_t unmatched = 0;  ///< Points with a time in only one of the two.
  std::vector<std::string> warnings;

  bool has_regression() const;
};

/// Pairs the points by case and timer; of several alike, the last
/// counts. The naive timer is left out, since it does not time the work.
Comparison compare(std::span<const Run> baseline, std::span<const Run> candidate,
                   double threshold = kDefaultThreshold);

/// A threshold as users give it. Throws InputError.
double threshold_setting(double percent);

}  // namespace syncscope
