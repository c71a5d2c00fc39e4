#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "core/trace/operations.h"

namespace syncscope::recorder {

/// Which bytes of a range are compared before and after a kernel: its start, and rows spread over
/// the rest. They are stored one after the other.
struct SampledRange {
  static constexpr std::size_t kRow = 64;
  static constexpr std::size_t kRows = 512;
  static constexpr std::size_t kHead = 16 << 10;
  static constexpr std::size_t kLargest = kHead + 3 * kRows * kRow;

  explicit SampledRange(const wire::Access& whole) : range(whole), head(whole.end - whole.begin) {
    if (head <= kLargest) return;
    constexpr std::size_t kLongestPitch = 1 << 30;
    const std::size_t rest = std::exchange(head, kHead) - kHead;
    // An odd number of rows, so that they do not all fall into the same columns of a matrix.
    pitch = ((std::min(rest / kRows, kLongestPitch) / kRow - 1) | 1) * kRow;
    rows = std::min((rest - kRow) / pitch + 1, 3 * kRows);
  }

  std::size_t size() const { return head + rows * kRow; }
  std::uint64_t address_of(std::size_t index) const {
    return range.begin +
           (index < head ? index : head + (index - head) / kRow * pitch + index % kRow);
  }

  /// None if the two are the same.
  std::optional<wire::Access> change(const char* before, const char* after) const {
    constexpr std::size_t kGroup = 16;
    wire::Access changed = range;
    changed.use = wire::Use::changed;
    changed.lanes = 0;
    for (std::size_t group = 0, expected = 0; group < size(); group += kGroup) {
      const std::size_t end = std::min(group + kGroup, size());
      if (std::memcmp(before + group, after + group, end - group) == 0) continue;
      if (changed.lanes != 0 && group != expected) changed.use = wire::Use::changed_some;
      expected = end;
      for (std::size_t at = group; at < end; ++at) {
        if (before[at] == after[at]) continue;
        if (changed.lanes == 0) changed.begin = address_of(at);
        changed.end = address_of(at) + 1;
        changed.lanes |= static_cast<std::uint16_t>(1U << address_of(at) % kGroup);
      }
    }
    return changed.lanes != 0 ? std::optional(changed) : std::nullopt;
  }

  wire::Access range;
  std::size_t head;
  std::size_t pitch = 0;
  std::size_t rows = 0;
};

}  // namespace syncscope::recorder
