#include "core/races/race_search.h"

#include <optional>
#include <unordered_set>

namespace syncscope::races {
namespace {

using wire::OpKind;

class RaceFinder {
 public:
  explicit RaceFinder(const Program& program) : program_(program), history_(program, false) {}

  RaceSearch search() && {
    for (const ProgramAction& action : program_.actions()) {
      ordering_.add(action);
      if (action.is_seen_by_host) ordering_.add_signal(action.stream);
      find_race(action);
      history_.add(action);
      count(action);
    }
    for (const trace::Work& work : program_.process().work) {
      if (followed_.insert(work.correlation).second) tally(unfollowed_, true);
    }
    return {std::move(races_), {copies_, launches_, graphs_, overlaps_, unfollowed_}};
  }

 private:
  static void tally(RaceCoverage& coverage, bool is_unchecked) {
    ++coverage.count;
    coverage.unchecked += is_unchecked ? 1 : 0;
  }

  /// A host function or a flag may have told the host, unless the work had not ended by then.
  bool may_be_signalled(const Conflict& conflict) const {
    constexpr trace::Time kClockError = std::chrono::milliseconds(2);
    const ProgramAction& earlier = *conflict.earlier.action;
    const ProgramAction& later = *conflict.later.action;
    if (later.kind == OpKind::host_access && program_.actions()[later.copy].has(wire::kIsPolling))
      return true;
    if (!ordering_.is_signalled(earlier.mark())) return false;
    const trace::Work* const work = program_.work_of(earlier);
    return !work || earlier.is_node || earlier.is_seen_by_host ||
           work->end < trace::Time{later.at} + kClockError;
  }

  void find_race(const ProgramAction& action) {
    std::optional<Conflict> best;
    bool is_unclear = false;
    history_.find_conflicts(action, ordering_, [&](const Conflict& conflict) {
      // Two kernels that were both probed, and wrote nothing there, only read it.
      const auto only_reads = [](const Use& use) {
        return !is_known_write(use.access.use) &&
               (use.action->kind != OpKind::kernel || use.action->has(wire::kWasProbed));
      };
      if (conflict.evidence == Evidence::possible || may_be_signalled(conflict)) {
        is_unclear = is_unclear || !only_reads(conflict.earlier) || !only_reads(conflict.later);
      } else if (!best || std::pair(conflict.evidence, conflict.earlier.action) >
                              std::pair(best->evidence, best->earlier.action)) {
        best = conflict;
      }
    });
    if (best || is_unclear) tally(overlaps_, !best);
    if (!best) return;
    Evidence& reported = reported_[{best->earlier.action, action.stream}];
    if (best->evidence > reported) races_.push_back(*best);
    reported = std::max(reported, best->evidence);
  }

  void count(const ProgramAction& action) {
    if (action.count != 0) followed_.insert(action.correlation);
    const bool has_host_side = std::ranges::any_of(action.accesses, [](const wire::Access& access) {
      return access.memory != wire::MemoryKind::device;
    });
    if (action.kind == OpKind::copy && has_host_side) tally(copies_, false);
    if (action.kind == OpKind::unwatched &&
        !ordering_.is_before(program_.actions()[action.copy].mark(), kHost) &&
        unwatched_.insert(action.copy).second)
      copies_.unchecked = std::min(copies_.count, copies_.unchecked + 1);
    if (action.kind == OpKind::kernel)
      tally(launches_,
            !action.has(wire::kWasProbed) || action.has(wire::kReachesFurther | wire::kIsGated));
    if (action.kind == OpKind::launch_graph) tally(graphs_, false);
    if (action.kind == OpKind::opaque && action.count != 0)
      tally(action.source->kind == OpKind::launch_graph ? graphs_ : unfollowed_, true);
  }

  const Program& program_;
  Ordering ordering_;
  AccessHistory history_;
  std::vector<Conflict> races_;
  std::map<std::pair<const ProgramAction*, StreamId>, Evidence> reported_;
  std::unordered_set<std::uint32_t> followed_;
  std::unordered_set<std::size_t> unwatched_;
  RaceCoverage copies_{.subject = "copies to or from the host",
                       .why =
                           "the host's accesses were not watched, as for the later copies of a "
                           "line to pageable memory"};
  RaceCoverage launches_{.subject = "kernel launches",
                         .why =
                             "their writes were not probed, or they may follow pointers that are "
                             "not among their arguments"};
  RaceCoverage graphs_{
      .subject = "graph launches",
      .why = "their graphs were built or changed node by node, so only their order is known"};
  RaceCoverage overlaps_{
      .subject = "unordered accesses to a shared buffer",
      .why = "they may keep to different bytes, use atomics, or follow a flag or a host function"};
  RaceCoverage unfollowed_{.subject = "other operations", .why = "what they touch is unknown"};
};

}  // namespace

RaceSearch find_races(const Program& program) { return RaceFinder(program).search(); }

}  // namespace syncscope::races
