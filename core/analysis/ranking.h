#pragma once

#include <span>

#include "core/analysis/disqualification.h"
#include "core/model/format.h"
#include "core/model/recording.h"
#include "core/statistics/ratio.h"

namespace syncscope {

/// Sustained times are means over seconds, so they differ by less than this by chance.
inline constexpr double kSustainedFactor = 1.03;

/// How one workload, or one of its configurations, did in its group. It refers to its run.
struct RankedCase {
  Case candidate;                                ///< With only its tuning axes.
  const Point* point = nullptr;                  ///< Its true time, or why it has none.
  const InterleavedCase* interleaved = nullptr;  ///< If it was timed in rounds.
  std::optional<Summary> summary;  ///< Of its rounds if it had them, and else of its point.
  bool leads = false;              ///< The fastest does not beat it beyond the noise.
  std::optional<Ratio> speedup;    ///< The baseline's time over its own.
  Disqualification disqualification = Disqualification::none;
  const Soak* soak = nullptr;

  Duration time() const { return summary ? summary->median : Duration::max(); }
  bool contends() const { return summary && disqualification == Disqualification::none; }
  /// Its time under a lasting load, as far as that is known.
  Duration steady_time() const {
    return soak && soak->is_throttled() ? soak->time.value_or(time()) : time();
  }
};

/// Why a comparison group can have no winner, whatever its times.
enum class NoWinnerReason { none, unlike_work, unlike_timers, doubtful_launch };

/// All that were given one problem: the same size and shape.
struct ComparisonGroup {
  Coordinates problem;
  /// The fastest first, then the disqualified, and last those with no time.
  std::vector<RankedCase> ranked_cases;
  NoWinnerReason no_winner_reason = NoWinnerReason::none;
  /// For calls: the same by the loop timer, or on the GPU if the loop timer ranks them.
  std::vector<RankedCase> second_order;
  bool is_timer_chosen = false;  ///< The plan says which timer names the winner.

  const RankedCase* find(const Case& candidate) const;
  std::size_t count_timed() const;
  /// The first of them, which have a time and can win.
  std::span<const RankedCase> contenders() const;
  /// Null unless one beats all the others by the ranking's timer.
  const RankedCase* leader() const;
  /// The same by the second order's timer.
  const RankedCase* second_leader() const;
  /// Whether the two orders have different leaders, or only one of them has any.
  bool orders_disagree() const;
  /// Null unless another is faster than the leader at the power cap.
  const RankedCase* sustained_leader() const;
  /// The leader, if nothing contradicts it or the plan chose its timer.
  const RankedCase* winner() const;
};

struct Ranking {
  std::vector<ComparisonGroup> groups;  ///< None unless two candidates meet in one.
  std::size_t main = 0;                 ///< The largest problem of those with the most candidates.
  std::vector<Case> candidates;         ///< In the plan's order.
  Case baseline;
  std::map<std::string, WorkloadInfo> workloads;

  std::vector<std::string> axis_order;  ///< As the plan has them.

  bool empty() const { return groups.empty(); }
  const ComparisonGroup& featured() const { return groups.at(main); }
  const WorkloadInfo& workload_of(const Case& candidate) const {
    return workloads.at(candidate.workload);
  }
  /// "BM=64 BN=32"
  std::string settings(const Case& candidate) const;
  /// "gemm, BM=64 BN=32"
  std::string label(const Case& candidate) const {
    return join({workload_of(candidate).title, settings(candidate)}, ", ");
  }
};

/// Of a sweep. Speed-ups count from the fastest candidate that `against`, or else the plan's,
/// names; with none, from the first that has a time.
Ranking rank(const Run& run, const std::string& against = {});

/// As far as their declared bytes and FLOPs tell.
bool is_same_work(const WorkloadInfo& a, const Work& one, const WorkloadInfo& b, const Work& other);

/// How many times as fast one is as the other. Both must have a time.
std::optional<Ratio> speedup_of(const RankedCase& one, const RankedCase& other);
/// Whether it is faster by more than noise and drift explain. Both must have a time.
bool beats(const RankedCase& one, const RankedCase& other);
/// Those so near the fastest, or their own workload's fastest configuration, that a drift could
/// have put them behind in one of the group's orders; with those fastest.
std::vector<const RankedCase*> close_candidates(const ComparisonGroup& group,
                                                std::span<const RankedCase> order);

/// Sets the baseline of each run that has such a candidate. Throws an InputError if none has.
void count_speedups_from(Recording& recording, const std::string& against);

/// The text by which `against` means this candidate and no other.
inline std::string name_for_against(const Case& candidate) {
  return join({candidate.workload, format_coordinates(candidate.at)}, " ");
}

}  // namespace syncscope
