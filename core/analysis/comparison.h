#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/pairing.h"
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
  std::string run;  ///< Which runs these are, where a file has several that could be meant.
};

/// A point that has a time in the baseline alone.
struct MissingPoint : Case {
  std::string timer;
  std::string run;
  std::string note;
};

inline constexpr double kDefaultThreshold = 0.05;
/// What counts as a change even where its significance cannot be shown.
inline constexpr double kWideThreshold = 0.25;

struct Comparison {
  double threshold = kDefaultThreshold;  ///< The least change that counts, as a share.
  std::vector<Change> changes;           ///< Failures first, and then the largest.
  std::vector<MissingPoint> missing;
  std::size_t unmatched = 0;          ///< Points with a time in only one of the two.
  std::vector<std::string> failures;  ///< Runs of the candidate that ended early.
  std::vector<std::string> warnings;
  bool work_changed = false;  ///< Some of the warnings are of a launch or a shape.

  /// Why the candidate does not pass: "2 points are slower". Empty if it does.
  std::vector<std::string> objections(bool strict) const;
  bool has_regression() const { return !objections(false).empty(); }
};

Comparison compare(std::span<const Run> baseline, std::span<const Run> candidate,
                   double threshold = kDefaultThreshold, const Renames& renames = {});

/// A threshold as users give it. Throws InputError.
double threshold_setting(double percent);

}  // namespace syncscope
