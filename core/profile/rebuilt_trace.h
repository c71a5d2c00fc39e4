#pragma once

#include "core/profile/trace_part.h"
#include "core/timeline/timeline_index.h"

namespace syncscope::trace {

/// The calls behind a stretch of a profile's timeline, as a trace that can be simulated again. Each
/// label stands for a site and for a name.
class RebuiltTrace {
 public:
  explicit RebuiltTrace(const TimelineIndex& index);
  RebuiltTrace(const RebuiltTrace&) = delete;
  RebuiltTrace& operator=(const RebuiltTrace&) = delete;

  /// Gives the main process's calls for the GPU's time in that window the scope, and has some
  /// earlier ones for the work that was queued then. It replaces the last part, and is null if
  /// there are no such calls.
  const TracePart* part_for(Window window, Scope scope);

 private:
  struct CallLabel {
    CallKind kind = CallKind::launch;
    std::size_t thread = 0;
  };
  struct Spot {
    std::size_t block = 0;
    std::size_t index = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
    auto operator<=>(const Spot&) const = default;
  };
  /// The first call and the last.
  using Spots = std::pair<Spot, Spot>;

  std::optional<Spots> calls_for(Window window) const;
  Spot before_queue(Spot first) const;
  void add_span(const PackedSpan& span);
  /// With the earlier calls whose work is still queued. Gives the correlation id of the first.
  std::uint32_t add_spans(const Spots& spots);

  const TimelineIndex& index_;
  ProcessTrace process_;
  std::vector<CallLabel> calls_;  ///< By label.
  std::optional<HostPlaces> places_;
  LaunchNamer namer_;
  std::optional<TracePart> part_;
  std::uint32_t correlation_ = 0;
};

}  // namespace syncscope::trace
