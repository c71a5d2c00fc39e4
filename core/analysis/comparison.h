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
  std::optional<Duration> baseline;   ///< None only where the candidate failed.
  std::optional<Duration> candidate;  ///< None where it failed.
  std::optional<double> ratio;        ///< The candidate's time over the baseline's.
  std::optional<double> ratio_low;    ///< With `ratio_high`, bounds it at 95%.
  std::optional<double> ratio_high;
  std::optional<double> p;  ///< Corrected for the number of points.
  Trend trend = Trend::ambiguous;
  std::string note;
  std::string run;    ///< Which runs these are, where a file has several that could be meant.
  std::string title;  ///< The workload's name as it is shown.
  /// It says what changed within a profile's step, and has no part in the verdict.
  bool is_detail = false;
};

/// Why a point could not be compared.
enum class Absence {
  from_candidate,
  from_baseline,  ///< It failed there, or the baseline was stopped before it.
  unclear_name,   ///< A shortened name could mean several kernels.
  not_launched,   ///< The profiled program no longer launches it, which is not a failure.
};

struct MissingPoint : Case {
  std::string timer;
  std::string run;
  std::string note;
  Absence absence = Absence::from_candidate;
  std::string title;
};

inline constexpr double kDefaultThreshold = 0.05;

/// What a candidate must meet, beside having no point that is slower or failed.
struct PassRules {
  bool is_strict = false;
  bool allows_missing = false;

  bool operator==(const PassRules&) const = default;
};

struct Comparison {
  double threshold = kDefaultThreshold;  ///< The least change that counts, as a share.
  PassRules rules;
  std::vector<Change> changes;  ///< Failures first, then the largest, then the details.
  std::vector<MissingPoint> missing;
  std::size_t unmatched = 0;          ///< Points with a time in only one of the two.
  std::size_t added = 0;              ///< Those of them that are new in the candidate.
  std::vector<std::string> failures;  ///< Runs of either side that cannot support a pass.
  std::vector<std::string> warnings;
  bool work_changed = false;  ///< Some of the warnings are of a changed launch or problem shape.

  /// Of those that the verdict rests on.
  std::size_t count_of(Trend trend) const;
  /// The missing points that fail the candidate unless they are allowed.
  std::size_t count_missing() const;
  /// Why the candidate does not pass: "2 points are slower". Empty if it does.
  std::vector<std::string> objections() const;
  bool has_regression() const { return !objections().empty(); }
};

Comparison compare(std::span<const Run> baseline, std::span<const Run> candidate,
                   double threshold = kDefaultThreshold, const Renames& renames = {},
                   PassRules rules = {});

/// A threshold as users give it. Throws InputError.
double threshold_setting(double percent);

// The parts of `compare`.

/// The change of each pair, with its times, ratio, p, trend and the note on that trend. Every point
/// must have a time. They are judged together, since noise gets a chance at each of them.
std::vector<Change> judge_trends(std::span<const PointPair> pairs, double threshold);

/// A sentence on how the machines of the two sides differ, if they do.
std::vector<std::string> machine_changes(std::span<const Run> baseline,
                                         std::span<const Run> candidate);
/// A sentence on the launches, arguments and shapes that changed, if any did.
std::vector<std::string> work_changes(const Pairing& pairing);

}  // namespace syncscope
