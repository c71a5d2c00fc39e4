#include "core/profile/step_finder.h"

#include <algorithm>
#include <optional>
#include <set>

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostLoops = 16;
constexpr std::size_t kFewestSteps = 3;

/// A marker, as far as no loop has taken its events yet.
struct Candidate {
  const Marker* marker = nullptr;
  std::uint32_t period = 0;   ///< The usual number of events from one turn to the next.
  std::uint32_t typical = 0;  ///< Where a turn of that length starts.
  std::size_t covered = 0;    ///< The events in turns of about that length.

  std::size_t count() const { return marker->at.size(); }
};

class LoopSearch {
 public:
  LoopSearch(const ProcessTrace& process, const CallSequence& sequence, StepEvents events)
      : process_(process),
        sequence_(sequence),
        events_(std::move(events)),
        limits_(size(), size()) {}

  std::vector<Marker>& markers() { return events_.markers; }

  /// The marker of the largest loop that is left.
  std::optional<Candidate> choose() {
    std::vector<Candidate> candidates;
    for (Marker& marker : events_.markers) {
      std::erase_if(marker.at, [&](std::uint32_t at) { return limits_[at] == at; });
      if (const auto candidate = candidate_of(marker)) candidates.push_back(*candidate);
    }
    if (candidates.empty()) return {};
    const Candidate surest = std::ranges::max(candidates, {}, [](const Candidate& one) {
      return std::tuple(one.marker->kind, -static_cast<int>(one.marker->depth), one.count());
    });
    if (surest.marker->kind != MarkerKind::recurring) return surest;
    return first_in_step(choose_level(candidates), candidates);
  }

  /// A loop whose launches differ only in their arguments shows its length in its kernels' times.
  std::size_t turns_in_a_step(const Candidate& loop) const {
    // Two or three optimizers may take turns. Other turns are one step only if their calls are
    // alike.
    const bool is_optimizer = loop.marker->kind == MarkerKind::optimizer;
    const std::size_t most_turns = is_optimizer ? 3 : 32;
    if (!is_optimizer && !has_equal_turns(loop)) return 1;
    constexpr std::size_t kEnoughTurns = 512;
    const std::vector<std::uint32_t>& at = loop.marker->at;
    std::vector<Duration> times;
    for (std::size_t i = 1; i < std::min(at.size(), kEnoughTurns); ++i)
      times.emplace_back(work_time(at[i - 1], at[i]));
    const auto share_alike = [&](std::size_t distance) {
      double alike = 0;
      for (std::size_t i = distance; i < times.size(); ++i) {
        const auto [less, more] = std::minmax(times[i], times[i - distance]);
        alike += more <= 1.25 * less + Duration{3} ? 1 : 0;
      }
      return alike / static_cast<double>(times.size() - distance);
    };
    if (times.size() < 2 * kFewestSteps || share_alike(1) > 0.7) return 1;
    for (std::size_t turns = 2; turns <= std::min(most_turns, times.size() / kFewestSteps);
         ++turns) {
      if (share_alike(turns) > 0.9) return turns;
    }
    return 1;
  }

  bool has_kernels(const Candidate& loop) const {
    for (std::uint32_t at = loop.typical; at < loop.typical + loop.period; ++at) {
      if (call_at(at).call->kind == CallKind::launch) return true;
    }
    return false;
  }

  /// Leaves only the long ones to later loops.
  std::vector<FoundStep> take_steps(const Candidate& loop, std::size_t turns) {
    const std::vector<std::uint32_t>& at = loop.marker->at;
    const auto usual = static_cast<std::uint32_t>(loop.period * turns);
    std::vector<FoundStep> steps;
    for (std::size_t i = 0; i < at.size(); i += turns) {
      const std::uint32_t from = at[i];
      const bool is_last = i + turns >= at.size() || limits_[from] < at[i + turns];
      const std::uint32_t to =
          is_last ? std::min(limits_[from], std::max(loop.marker->kind != MarkerKind::recurring &&
                                                             i + turns >= at.size()
                                                         ? loop.marker->last_end()
                                                         : 0,
                                                     from + usual))
                  : at[i + turns];
      const bool is_long = to - from > 2 * usual + 4;
      const bool is_short = is_last && (to - from < usual - usual / 10 ||
                                        (loop.marker->range.empty() && !ends_alike(loop, to)));
      steps.push_back({{events_.calls[from], to < size() ? events_.calls[to] : sequence_.size()},
                       is_long,
                       is_short});
      for (std::uint32_t taken = from; taken < (is_long ? from + 1 : to); ++taken)
        limits_[taken] = taken;
    }
    for (std::uint32_t position = size() - 1; position-- > 0;)
      limits_[position] = std::min(limits_[position], limits_[position + 1]);
    return steps;
  }

 private:
  std::uint32_t size() const { return static_cast<std::uint32_t>(events_.calls.size()); }
  const SequencedCall& call_at(std::uint32_t position) const {
    return sequence_.calls[events_.calls[position]];
  }
  NameId module_at(std::uint32_t position) const {
    return process_.origins[call_at(position).origin].module;
  }

  Time work_time(std::uint32_t from, std::uint32_t to) const {
    Time time{};
    for (; from < to; ++from) {
      for (const Work* work : sequence_.work_of(call_at(from))) time += work->end - work->start;
    }
    return time;
  }

  static bool has_equal_turns(const Candidate& loop) {
    const std::vector<std::uint32_t>& at = loop.marker->at;
    std::size_t equal = 0;
    for (std::size_t i = 1; i < at.size(); ++i) equal += at[i] - at[i - 1] == loop.period ? 1 : 0;
    return at.size() - equal <= 2 + at.size() / 50;
  }

  bool ends_alike(const Candidate& loop, std::uint32_t end) const {
    return events_.symbols[end - 1] == events_.symbols[loop.typical + loop.period - 1];
  }

  std::optional<Candidate> candidate_of(const Marker& marker) const {
    const std::vector<std::uint32_t>& at = marker.at;
    const bool is_sure = marker.kind != MarkerKind::recurring;
    if (at.size() < (marker.kind == MarkerKind::profiler ? 1 : is_sure ? 2 : kFewestSteps))
      return {};
    if (at.size() == 1)
      return Candidate{
          &marker, std::max(std::min(marker.last_end(), limits_[at[0]]), at[0] + 1) - at[0], at[0]};
    std::vector<std::uint32_t> lengths(at.size() - 1);
    for (std::size_t i = 0; i < lengths.size(); ++i)
      lengths[i] = std::min(at[i + 1], limits_[at[i]]) - at[i];
    // The later turns are the warmer.
    std::vector<std::uint32_t> sorted(lengths.begin() + (lengths.size() > 2 ? 1 : 0),
                                      lengths.end());
    const auto middle = sorted.begin() + (std::ssize(sorted) - 1) / 2;
    std::ranges::nth_element(sorted, middle);
    Candidate candidate{&marker, *middle, at[0]};
    std::size_t regular = 0;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const auto [less, more] = std::minmax(lengths[i], candidate.period);
      if (more == less) candidate.typical = at[i];
      if (more - less > candidate.period / 10 || at[i] + lengths[i] != at[i + 1]) continue;
      ++regular;
      candidate.covered += lengths[i];
    }
    if (!is_sure && (regular < 2 || 2 * regular < lengths.size())) return {};
    return candidate;
  }

  /// Loops nest: layers in a step, and steps in an epoch or between two lines of a log.
  Candidate choose_level(std::vector<Candidate>& candidates) const {
    const std::size_t most = std::ranges::max(candidates, {}, &Candidate::covered).covered;
    std::ranges::stable_sort(candidates, {}, [](const Candidate& one) {
      return std::pair(one.period, SIZE_MAX - one.covered);
    });
    Candidate level = *std::ranges::find_if(
        candidates, [&](const Candidate& one) { return 2 * one.covered >= most; });
    std::uint32_t tried = level.period;
    for (const Candidate& outer : candidates) {
      if (outer.period <= tried || 2 * outer.covered < level.covered) continue;
      tried = outer.period;
      if (is_step_around(level, outer)) level = outer;
    }
    return level;
  }

  /// An outer loop makes the step if it does work of its own, or repeats the inner one only a few
  /// times. One that only calls a whole model again does not.
  bool is_step_around(const Candidate& inner, const Candidate& outer) const {
    constexpr std::size_t kFewRepeats = 4;
    constexpr std::size_t kManySteps = 8;
    const std::uint32_t end = outer.typical + outer.period;
    const auto repeats =
        static_cast<std::size_t>(std::ranges::lower_bound(inner.marker->at, end) -
                                 std::ranges::lower_bound(inner.marker->at, outer.typical));
    if (repeats < 2) return false;
    std::set<NameId> modules{0};
    for (std::uint32_t at = inner.typical; at < inner.typical + inner.period; ++at)
      modules.insert(module_at(at));
    std::unordered_map<std::uint32_t, std::size_t> counts;
    for (std::uint32_t at = outer.typical; at < end; ++at) ++counts[events_.symbols[at]];
    double launches = 0;
    Duration time{};
    bool has_other_modules = false;
    for (std::uint32_t at = outer.typical; at < end; ++at) {
      has_other_modules = has_other_modules || !modules.contains(module_at(at));
      if (2 * counts[events_.symbols[at]] > repeats || call_at(at).pieces == 0 ||
          sequence_.pieces[call_at(at).first_piece]->kind != WorkKind::kernel)
        continue;
      ++launches;
      time += work_time(at, at + 1);
    }
    if (modules.size() > 1)
      return has_other_modules && outer.count() >= std::min(kManySteps, repeats);
    const double own =
        std::max(launches / outer.period, time / std::max(work_time(outer.typical, end), Time{1}));
    // Two kernels that take turns on two buffers add nothing to the inner loop.
    const bool adds = outer.period > repeats * inner.period;
    return adds && (repeats <= kFewRepeats || own >= 0.2 ||
                    (own >= 0.02 && outer.count() >= std::min(kManySteps, repeats)));
  }

  /// Of all that happens once in each of a loop's steps, what comes first.
  static Candidate first_in_step(Candidate loop, const std::vector<Candidate>& candidates) {
    const std::vector<std::uint32_t>& own = loop.marker->at;
    for (const Candidate& other : candidates) {
      const std::vector<std::uint32_t>& at = other.marker->at;
      if (at.size() == own.size() && at[0] <= own[0] && at[1] > own[0] &&
          at.back() > own[own.size() - 2] && at.back() < loop.marker->at.back())
        loop = other;
    }
    return loop;
  }

  const ProcessTrace& process_;
  const CallSequence& sequence_;
  StepEvents events_;
  std::vector<std::uint32_t>
      limits_;  ///< For each position, the first from there on that is taken.
};

}  // namespace

std::vector<FoundLoop> StepFinder::find(const ProcessTrace& process, const CallSequence& sequence,
                                        HostPlaces& places) {
  LoopSearch search(process, sequence, symbols_.events_of(process, sequence, places));
  for (const Known& known : known_) {
    if (known.symbol < search.markers().size())
      search.markers()[known.symbol].kind = MarkerKind::earlier_part;
  }
  std::vector<FoundLoop> loops;
  while (loops.size() < kMostLoops) {
    const std::optional<Candidate> chosen = search.choose();
    if (!chosen) break;
    const Marker& marker = *chosen->marker;
    auto known = std::ranges::find(known_, marker.symbol, &Known::symbol);
    if (known == known_.end()) {
      const bool is_named = marker.kind >= MarkerKind::named;
      known = known_.insert(known,
                            {marker.symbol, is_named ? 1 : search.turns_in_a_step(*chosen),
                             is_named ? marker.range : "", marker.kind != MarkerKind::recurring});
    }
    loops.push_back({static_cast<std::size_t>(known - known_.begin()), known->range,
                     known->is_marked, search.has_kernels(*chosen),
                     search.take_steps(*chosen, known->turns)});
  }
  return loops;
}

}  // namespace syncscope::trace
