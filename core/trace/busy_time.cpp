#include "core/trace/busy_time.h"

#include <algorithm>
#include <utility>

namespace syncscope::trace {

BusyTime::BusyTime(std::vector<Stretch> pieces) : stretches_(std::move(pieces)) {
  std::vector<Stretch>& all = stretches_;
  if (!std::ranges::is_sorted(all, {}, &Stretch::start))
    std::ranges::stable_sort(all, {}, &Stretch::start);
  std::size_t last = 0;
  for (std::size_t next = 1; next < all.size(); ++next) {
    if (all[next].start <= all[last].end) {
      all[last].end = std::max(all[last].end, all[next].end);
    } else {
      all[next].before = all[last].before + (all[last].end - all[last].start);
      all[++last] = all[next];
    }
  }
  all.resize(std::min(all.size(), last + 1));
}

std::size_t BusyTime::first_after(Time time) const {
  const auto is_answer = [&](std::size_t index) {
    return index <= stretches_.size() && (index == 0 || stretches_[index - 1].start <= time) &&
           (index == stretches_.size() || stretches_[index].start > time);
  };
  if (!is_answer(latest_) && !is_answer(++latest_))
    latest_ = static_cast<std::size_t>(
        std::ranges::upper_bound(stretches_, time, {}, &Stretch::start) - stretches_.begin());
  return latest_;
}

Time BusyTime::up_to(Time time) const {
  const std::size_t later = first_after(time);
  if (later == 0) return {};
  const Stretch& last = stretches_[later - 1];
  return last.before + (std::min(time, last.end) - last.start);
}

}  // namespace syncscope::trace
