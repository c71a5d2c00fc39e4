#include "app/audit/annotations.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "app/audit/torch_operators.h"
#include "app/audit/trace_writer.h"
#include "core/trace/hashing.h"

namespace syncscope::recorder {
namespace {

constexpr std::uint64_t kShortestBurst = 12;
/// The same kernels may later be launched from other lines. It is prime, to fit no step's length.
constexpr std::uint64_t kCheckPeriod = 251;

using trace::mixed;

/// Pairs of successive launches. It is read without a lock. When it is full, it holds all.
class PairSet {
 public:
  bool contains(std::uint64_t pair) { return slot_of(pair) != 0; }
  void insert(std::uint64_t pair) { slot_of(pair) = pair; }

 private:
  std::atomic<std::uint64_t>& slot_of(std::uint64_t pair) {
    constexpr int kMostProbes = 16;
    std::size_t at = pair % slots_.size();
    for (int probes = 0; probes < kMostProbes && slots_[at] != pair && slots_[at] != 0; ++probes)
      at = (at + 1) % slots_.size();
    return slots_[at];
  }

  std::array<std::atomic<std::uint64_t>, 1 << 17> slots_{};
};

constinit PairSet annotated_pairs;
constinit std::atomic<std::uint64_t> launch_count = 0;
constinit std::atomic<bool> is_annotating = false;

class Annotator {
 public:
  /// The interpreter's lock must not be taken with ours.
  Annotation add(std::uint64_t pair, std::uint64_t position, const RunningOperator& running) {
    // Only an operator that had already begun can have been missed, and none has more launches.
    constexpr std::uint64_t kLongestOperator = 4;
    const std::lock_guard lock(mutex_);
    const auto [site, module] = running.place;
    const bool is_complete =
        is_annotating && (running.is_complete ||
                          (!running.is_backward && position > burst_start_ + kLongestOperator));
    bool is_new = site != 0 && seen_.insert(mixed({site})).second;
    if (is_complete) is_new |= seen_.insert(mixed({pair, site, module, running.inner})).second;
    if (!annotated_pairs.contains(pair)) {
      add_sighting(pair, position, is_complete);
      is_new = true;
    }
    if (is_new) {
      left_ = std::max(left_ + 1, kShortestBurst);
    } else if (left_ > 0) {
      --left_;
    }
    longest_ = std::max(longest_, left_);
    update();
    return {site, origin_of(running), is_complete};
  }

  void change(std::uint64_t launches, int captures) {
    const std::lock_guard lock(mutex_);
    left_ = std::max(left_, launches);
    captures_ = std::max(captures_ + captures, 0);
    update();
  }

 private:
  struct Sighting {
    std::uint64_t position = 0;
    int count = 0;
  };

  /// The launch that starts a burst comes too late for its own operator. If it recurs within about
  /// a step, the burst goes on until its next turn.
  void add_sighting(std::uint64_t pair, std::uint64_t position, bool is_complete) {
    constexpr int kMostTries = 3;
    Sighting& sighting = sightings_[pair];
    const std::uint64_t distance = position - std::exchange(sighting.position, position);
    if (is_complete || ++sighting.count > kMostTries) {
      annotated_pairs.insert(pair);
      sightings_.erase(pair);
    } else if (sighting.count > 1 && distance <= 2 * std::max(longest_, 4 * kShortestBurst)) {
      left_ = std::max(left_, distance);
    }
  }

  void update() {
    const bool is_wanted = left_ > 0 || captures_ > 0;
    if (is_annotating.exchange(is_wanted) == is_wanted) return;
    burst_start_ = launch_count;
    follow_operators(is_wanted);
  }

  std::uint32_t origin_of(const RunningOperator& running) {
    if (running.place.module == 0 && running.inner == 0) return 0;
    std::uint32_t& id =
        origins_[mixed({running.place.module, running.outer, running.inner, running.shapes})];
    if (id != 0) return id;
    id = new_id();
    write_whole(wire::Origin{head_of(wire::Type::origin, running.is_backward, id),
                             running.place.module, running.outer, running.inner, running.shapes});
    return id;
  }

  std::mutex mutex_;
  std::unordered_set<std::uint64_t> seen_;
  std::unordered_map<std::uint64_t, Sighting> sightings_;
  std::unordered_map<std::uint64_t, std::uint32_t> origins_;
  std::uint64_t left_ = 0;  ///< Launches until the burst ends.
  std::uint64_t longest_ = 0;
  std::uint64_t burst_start_ = 0;
  int captures_ = 0;
};

/// Never freed: the program's threads may run on while it exits.
Annotator& annotator() {
  static auto* const one = new Annotator;
  return *one;
}

}  // namespace

void start_annotating() { annotator().change(kShortestBurst, 0); }

Annotation annotate_launch(std::uint64_t what, bool follows_pause) {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local std::uint64_t previous = 0;
  const std::uint64_t position = launch_count.fetch_add(1, std::memory_order_relaxed);
  const std::uint64_t pair = mixed({std::exchange(previous, what), what});
  if (!is_annotating && annotated_pairs.contains(pair)) {
    const bool is_checked = follows_pause || position % kCheckPeriod == 0;
    if (!is_checked || runs_backward_passes()) return {};
  }
  return annotator().add(pair, position, running_operator());
}

void count_graph_captures(int change) { annotator().change(0, change); }

}  // namespace syncscope::recorder
