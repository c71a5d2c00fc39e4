#include "core/statistics/thinned_samples.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace syncscope {

void ThinnedSamples::add(Duration time) {
  std::uint64_t hash =
      (++count_ + std::bit_cast<std::uint64_t>(time.count())) * 0x9E37'79B9'7F4A'7C15;
  hash = (hash ^ hash >> 32) * 0xD6E8'FEB8'6659'FD93;
  const int level = std::countl_zero(hash);
  if (level < level_) return;
  kept_.push_back({time, level});
  if (kept_.size() > kMostKept) thin_out();
}

void ThinnedSamples::merge(const ThinnedSamples& other, Duration from, Duration to) {
  for (const Sample& sample : other.kept_) {
    if (sample.time >= from && sample.time <= to) kept_.push_back(sample);
  }
  level_ = std::max(level_, other.level_);
  thin_out();
}

void ThinnedSamples::thin_out() {
  for (;; ++level_) {
    std::erase_if(kept_, [&](const Sample& sample) { return sample.level < level_; });
    if (kept_.size() <= kMostKept) return;
  }
}

std::vector<Duration> ThinnedSamples::times() const {
  std::vector<Duration> times;
  times.reserve(kept_.size());
  for (const Sample& sample : kept_) times.push_back(sample.time);
  return times;
}

void BatchMeans::add(Duration time) {
  constexpr std::size_t kMostBatches = 32;
  open_sum_ += time;
  if (++open_count_ < length_) return;
  sums_.push_back(std::exchange(open_sum_, {}));
  open_count_ = 0;
  if (sums_.size() < kMostBatches) return;
  for (std::size_t i = 0; i < kMostBatches / 2; ++i) sums_[i] = sums_[2 * i] + sums_[2 * i + 1];
  sums_.resize(kMostBatches / 2);
  length_ *= 2;
}

std::vector<Duration> BatchMeans::means() const {
  std::vector<Duration> means = sums_;
  for (Duration& mean : means) mean /= static_cast<double>(length_);
  return means;
}

}  // namespace syncscope
