#pragma once

#include <cstdint>
#include <vector>

#include "core/trace/trace.h"

namespace syncscope::trace {

/// Into a CallSequence.
using CallIndex = std::uint32_t;
inline constexpr CallIndex kNoCall = UINT32_MAX;

/// When the GPU ran any of some work.
class BusyTime {
 public:
  struct Stretch {
    Time start{};
    Time end{};
    Time before{};             ///< The length of all the earlier ones.
    CallIndex call = kNoCall;  ///< That of its first work.
  };

  BusyTime() = default;
  /// One for each piece of work, in any order. They may overlap.
  explicit BusyTime(std::vector<Stretch> pieces);

  const std::vector<Stretch>& stretches() const { return stretches_; }
  /// The index of the first that starts after then.
  std::size_t first_after(Time time) const;
  Time within(Window window) const { return up_to(window.to) - up_to(window.from); }

  /// Calls `visit` with each gap that ends in the window, and the call whose work ended it.
  template <class Visit>
  void visit_gaps(Window window, Visit visit) const {
    const std::vector<Stretch>& all = stretches_;
    for (std::size_t i = first_after(window.from); i < all.size() && all[i].start <= window.to;
         ++i) {
      if (all[i].call != kNoCall)
        visit(Window{i == 0 ? window.from : std::max(window.from, all[i - 1].end), all[i].start},
              all[i].call);
    }
  }

 private:
  Time up_to(Time time) const;

  std::vector<Stretch> stretches_;
  mutable std::size_t latest_ = 0;  ///< Questions mostly come in order.
};

}  // namespace syncscope::trace
