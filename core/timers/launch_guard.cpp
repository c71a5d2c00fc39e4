#include "core/timers/launch_guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"

namespace syncscope {
namespace {

/// No workload takes long at this size, on any device.
constexpr Size kHarmlessSize = 64;
/// A launch this long is work rather than overhead, so a prediction from it holds.
constexpr Duration kTellingTime = std::chrono::milliseconds(10);

}  // namespace

double LaunchGuard::effort(Size size) const {
  const Work work = workload_.work(size);
  return std::max(work.bytes + work.flops, 1.0);
}

CheckedJob LaunchGuard::try_out(const Subject& subject) {
  CheckedJob checked = rig_.prepare_and_check(subject);
  known_size_ = subject.size;
  known_time_ = checked.launch_time;
  return checked;
}

Duration LaunchGuard::predict(Size size) const {
  if (const auto known = workload_.known_time(size)) return *known;
  return known_time_ * effort(size) / effort(known_size_);
}

bool LaunchGuard::is_informed() const { return known_time_ >= kTellingTime; }

Size LaunchGuard::next_trial(Size goal) const {
  if (known_size_ == 0) return std::min(goal, kHarmlessSize);
  Size size = known_size_ + 1;
  while (size < goal && predict(size) < 2 * kTellingTime) size += size / 4 + 1;
  return std::min(size, goal);
}

CheckedJob LaunchGuard::admit(const Subject& subject) {
  rig_.require_room(subject);
  if (!workload_.is_predictable()) return try_out(subject);
  const Size size = subject.size;
  while (!workload_.known_time(size) &&
         (known_size_ == 0 || (predict(size) > limit_ && !is_informed()))) {
    const Size trial = next_trial(size);
    if (trial == size) break;
    try {
      try_out({workload_, trial, CacheMode::hot, subject.parameters});
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      throw PointError(error.status(),
                       fmt::format("{} (in a trial at size {})", error.what(), trial));
    }
  }
  if (predict(size) <= limit_) return try_out(subject);
  throw PointError(Status::timeout,
                   fmt::format("one launch would take about {}, and the launch limit is {}",
                               format_duration(predict(size), 2), format_duration(limit_)));
}

}  // namespace syncscope
