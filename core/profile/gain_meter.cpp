#include "core/profile/gain_meter.h"

#include <algorithm>

namespace syncscope::trace {

GainMeter::GainMeter(const TracePart& part)
    : part_(part), simulation_(part.process, part.sequence) {
  // Taking a batch that is ready takes less.
  constexpr Time kLoaderWait = std::chrono::milliseconds(2);
  for (CallIndex index = 0; index < part.sequence.size(); ++index) {
    if (index > 0 && part.scopes[index] != part.scopes[index - 1]) marks_.push_back(index);
    if (part.sequence.calls[index].silence() < kLoaderWait) continue;
    part.host.visit_before(index, {}, [&](PlaceId place, Time time) {
      if (part.places[place].is_waiting && time >= kLoaderWait) simulation_.pin(index);
    });
  }
  marks_.push_back(part.sequence.size());
}

std::vector<Duration> GainMeter::gains_of(const Edits& edits) {
  if (unchanged_.empty()) unchanged_ = simulation_.ends_with({}, marks_);
  const std::vector<Time> ends = simulation_.ends_with(edits, marks_);
  std::vector<Duration> gains(kWholeRun + 1);
  Time ahead{};
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    const Time gain = unchanged_[i] - ends[i] - ahead;
    ahead += gain;
    const Scope scope = part_.scopes[marks_[i] - 1];
    if (scope < kWholeRun) continue;
    gains.resize(std::max<std::size_t>(gains.size(), scope + 1));
    gains[kWholeRun] += gain;
    if (scope > kWholeRun) gains[scope] += gain;
  }
  for (Duration& gain : gains) gain = std::max(gain, Duration{});
  return gains;
}

}  // namespace syncscope::trace
