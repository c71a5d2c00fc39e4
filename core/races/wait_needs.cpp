#include "core/races/wait_needs.h"

#include <optional>

namespace syncscope::races {
namespace {

using wire::OpKind;
using Why = WaitNeed::Why;

enum class Fate : char { kept, gone, on_trial, ignored };

/// For the record of an event, the call that asks for its time.
using Timers = std::unordered_map<const ProgramAction*, const ProgramAction*>;

/// Runs the program with and without some waits, side by side, and sees what loses its order.
class Trial {
 public:
  /// `fates` has one for each action. What is ignored is in neither run.
  Trial(const Program& program, const std::vector<Fate>& fates, const Timers& timers)
      : program_(program), fates_(fates), timers_(timers), history_(program, true) {}

  /// An allocator's queries do protect the memory that it hands out again.
  bool overlooks_reuse = false;
  std::size_t actions_tried = 0;

  WaitNeed run() {
    for (const ProgramAction& action : program_.actions()) {
      if (is_settled()) return need_;
      const std::size_t index = actions_tried++;
      if (fates_[index] == Fate::ignored) continue;
      known_with_ = with_.all_known(kHost);
      with_.add(action);
      if (fates_[index] == Fate::kept) {
        look_at(action);
      } else if (fates_[index] == Fate::on_trial) {
        latest_wait_ = &action;
        work_since_ = 0;
      }
      if (action.count == 0 && differs(kHost)) look_for_unseen();
    }
    if (differs(kHost)) doubt({Why::last_wait});
    return need_;
  }

 private:
  bool is_needed() const { return need_.verdict() == WaitVerdict::needed; }
  bool is_settled() const { return is_needed() && !need_.can_move; }
  bool differs(StreamId stream) const {
    return with_.all_known(stream) != without_.all_known(stream);
  }

  void doubt(const WaitNeed& need) {
    has_doubts_ = true;
    need_.can_move = false;
    if (need_.why == Why::nothing) need_ = need;
  }

  /// The trial goes on as if the wait had been moved here.
  void require(WaitNeed need) {
    need.can_move = need.why == Why::access && work_since_ > 0 && !has_doubts_ && latest_wait_ &&
                    need.by->source->thread == latest_wait_->source->thread && !need.by->is_node;
    if (is_needed()) {
      need_.can_move = need_.can_move && need.can_move &&
                       program_.site_of(*need.by) == program_.site_of(*need_.by);
    } else {
      need_ = need;
    }
    if (latest_wait_) without_.add(*latest_wait_);
  }

  void look_at(const ProgramAction& action) {
    const std::uint64_t known_before = without_.all_known(kHost);
    without_.add(action);
    // A query that would no longer be sure to find its work done.
    const bool may_fail = action.has(wire::kIsQuery) && without_.all_known(kHost) > known_before &&
                          with_.all_known(kHost) == known_with_;
    if ((may_fail && action.has(wire::kIsTimed)) || (action.read && differs(kHost))) {
      require({Why::timer, &action});
    } else if (may_fail && !action.has(wire::kInOperator) && latest_wait_ &&
               action.source->thread == latest_wait_->source->thread) {
      doubt({Why::query, &action});
    }
    if (action.kind == OpKind::record && differs(action.stream) && timers_.contains(&action))
      require({Why::timer, timers_.at(&action)});
    if (action.kind == OpKind::host_access || differs(action.stream)) look_for_races(action);
    history_.add(action);
    work_since_ += action.count != 0 ? 1 : 0;
    shares_memory_ = shares_memory_ || action.kind == OpKind::shares_memory;
    if (action.kind == OpKind::unwatched) unseen_[program_.actions()[action.copy].mark()] = &action;
    if (action.count != 0 && (shares_memory_ || action.is_seen_by_host ||
                              action.has(wire::kMayBeShared) || action.kind == OpKind::opaque))
      unseen_[action.mark()] = &action;
  }

  void look_for_races(const ProgramAction& action) {
    std::optional<Conflict> best;
    history_.find_conflicts(action, without_, [&](const Conflict& conflict) {
      const ProgramAction& earlier = *conflict.earlier.action;
      const bool is_on_host = action.kind == OpKind::host_access;
      if (!with_.is_before(earlier.mark(), action.stream)) {
        // It races anyway, and has ended the watch.
        if (is_on_host) unseen_[earlier.mark()] = &earlier;
      } else if (overlooks_reuse &&
                 (conflict.is_reuse() ||
                  (is_on_host && conflict.later.access.use == wire::Use::write))) {
        return;
      } else if (!best || conflict.evidence > best->evidence) {
        best = conflict;
      }
    });
    if (!best) return;
    best->evidence == Evidence::certain
        ? require({Why::access, &action, best->earlier.action})
        : doubt({Why::possible_access, &action, best->earlier.action});
  }

  void look_for_unseen() {
    for (const StreamId stream : without_.busy_streams()) {
      const auto first = unseen_.upper_bound({stream, without_.known(stream, kHost)});
      if (first == unseen_.end() || first->first.stream != stream ||
          !with_.is_before(first->first, kHost))
        continue;
      const ProgramAction* const unseen = first->second;
      const bool is_watch = unseen->kind == OpKind::unwatched;
      const ProgramAction* const work = is_watch ? &program_.actions()[unseen->copy] : unseen;
      if (is_watch && std::ranges::count(unseen->accesses, wire::MemoryKind::pageable,
                                         &wire::Access::memory) > 0)
        return require({Why::download, work, work});
      doubt({Why::unseen_access, work, work});
    }
  }

  const Program& program_;
  const std::vector<Fate>& fates_;
  const Timers& timers_;
  Ordering with_;
  Ordering without_;
  AccessHistory history_;
  std::map<Mark, const ProgramAction*> unseen_;  ///< Work that the host may use at any time.
  WaitNeed need_;
  const ProgramAction* latest_wait_ = nullptr;
  std::size_t work_since_ = 0;
  std::uint64_t known_with_ = 0;  ///< To the host, before the latest action.
  bool has_doubts_ = false;
  bool shares_memory_ = false;
};

Timers timers_of(const std::vector<ProgramAction>& actions) {
  Timers timers;
  std::unordered_map<std::uint64_t, const ProgramAction*> records;
  for (const ProgramAction& action : actions) {
    if (action.kind == OpKind::record) records[action.handle] = &action;
    if (action.kind == OpKind::wait_event && action.has(wire::kIsTimed))
      timers.emplace(records[action.handle], &action);
  }
  return timers;
}

class WaitJudge {
 public:
  explicit WaitJudge(const Program& program)
      : program_(program),
        fates_(program.actions().size()),
        timers_(timers_of(program.actions())) {}

  WaitNeed judge(const std::vector<const ProgramAction*>& waits) {
    constexpr std::size_t kMostActionsTried = 40'000'000;
    if (actions_tried_ > kMostActionsTried) return {Why::too_long};
    set_fate(waits, Fate::on_trial);
    WaitNeed need = try_without(fates_, false);
    if (need.why == Why::nothing && rests_on_luck(waits)) need = {Why::luck};
    set_fate(waits, need.why == Why::nothing ? Fate::gone : Fate::kept);
    return need;
  }

 private:
  void set_fate(const std::vector<const ProgramAction*>& waits, Fate fate) {
    for (const ProgramAction* wait : waits)
      fates_[static_cast<std::size_t>(wait - program_.actions().data())] = fate;
  }

  WaitNeed try_without(const std::vector<Fate>& fates, bool overlooks_reuse) {
    Trial trial(program_, fates, timers_);
    trial.overlooks_reuse = overlooks_reuse;
    const WaitNeed need = trial.run();
    actions_tried_ += trial.actions_tried;
    return need;
  }

  bool fails_without(const auto& is_lucky, bool overlooks_reuse) {
    std::vector<Fate> fates = fates_;
    for (std::size_t index = 0; index < fates.size(); ++index) {
      if (is_lucky(program_.actions()[index])) fates[index] = Fate::ignored;
    }
    return fates != fates_ && try_without(fates, overlooks_reuse).why != Why::nothing;
  }

  /// A query may have succeeded only because of the wait, and another thread may just have happened
  /// to wait in time.
  bool rests_on_luck(const std::vector<const ProgramAction*>& waits) {
    std::set<std::size_t> threads;
    for (const ProgramAction* wait : waits) threads.insert(wait->source->thread);
    const auto is_query = [](const ProgramAction& action) {
      return action.has(wire::kIsQuery) && !action.has(wire::kIsTimed);
    };
    const auto is_anothers_wait = [&](const ProgramAction& action) {
      return (action.is_explicit_wait() || action.has(wire::kIsImplicit)) &&
             !threads.contains(action.source->thread);
    };
    return fails_without(is_query, true) || fails_without(is_anothers_wait, false);
  }

  const Program& program_;
  std::vector<Fate> fates_;
  Timers timers_;
  std::size_t actions_tried_ = 0;
};

}  // namespace

std::vector<WaitNeed> judge_waits(const Program& program,
                                  const std::vector<std::vector<const ProgramAction*>>& groups) {
  WaitJudge judge(program);
  std::vector<WaitNeed> needs;
  needs.reserve(groups.size());
  for (const auto& waits : groups) needs.push_back(judge.judge(waits));
  return needs;
}

}  // namespace syncscope::races
