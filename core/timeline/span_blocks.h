#pragma once

#include <span>
#include <vector>

#include "core/model/timeline.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// Its times count from the start of the program. Work follows the call that queued it, and a call
/// follows the host's spans in the pause before it.
struct PackedSpan {
  Time start{};
  Time end{};
  /// For work, the time at its start that earlier work covers. For a step, the GPU's idle time.
  Time overlap{};
  /// The bytes of a copy or an allocation. For a step or a numbered range, one more than its
  /// number.
  std::uint64_t amount = 0;
  std::uint32_t label = 0;
  bool is_on_gpu = false;  ///< Each side's starts are stored as distances from its last end.

  Time length() const { return end - start; }
  bool operator==(const PackedSpan&) const = default;
};

/// Only one launch of a graph makes a block this long.
inline constexpr std::size_t kMostSpansInBlock = 1 << 20;

SpanBlock pack_spans(std::span<const PackedSpan> spans);

/// Throws an InputError if it is damaged, or has a label beyond `labels`.
void unpack_spans(const SpanBlock& block, std::size_t labels, std::vector<PackedSpan>& spans);

/// Throws an InputError.
[[noreturn]] void reject_timeline();

}  // namespace syncscope::trace
