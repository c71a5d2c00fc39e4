#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace syncscope::trace {

/// Follows a program's launches in order. A step is the longest stretch of them after which a
/// kernel has lately recurred. Kernels are numbered from 0.
class StepLength {
 public:
  void add(std::size_t kernel) {
    if (kernel >= positions_.size()) positions_.resize(kernel + 1);
    std::vector<std::size_t>& its = positions_[kernel];
    its.push_back(++now_);
    if (its.size() < 2) return;
    const std::size_t before = its[its.size() - 2];
    const std::size_t length = to_ - from_;
    if (kernel != marker_ && now_ - before <= length && now_ - to_ <= 2 * length) return;
    marker_ = kernel;
    from_ = before;
    to_ = now_;
  }

  /// How often a kernel was launched in the latest whole step; at least 1.
  std::size_t launches_of(std::size_t kernel) const {
    const std::vector<std::size_t>& its = positions_.at(kernel);
    const auto count = std::ranges::lower_bound(its, to_) - std::ranges::lower_bound(its, from_);
    return std::max<std::size_t>(static_cast<std::size_t>(count), 1);
  }

 private:
  std::vector<std::vector<std::size_t>> positions_;
  std::size_t now_ = 0;
  std::size_t marker_ = 0;
  std::size_t from_ = 0;
  std::size_t to_ = 0;
};

}  // namespace syncscope::trace
