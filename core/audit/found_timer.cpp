#include "core/audit/found_timer.h"

#include <algorithm>

#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

bool is_same_call(const Frame& a, const Frame& b) {
  // Two reads in one inlined function have different addresses, but one caller's line.
  return a.file != 0 ? a.file == b.file && a.line == b.line && a.function == b.function : a == b;
}

}  // namespace

std::pair<int, int> depths_below_shared(const Site& a, const Site& b) {
  const auto [in_a, in_b] =
      std::mismatch(a.rbegin(), a.rend() - 1, b.rbegin(), b.rend() - 1, is_same_call);
  if (a.size() == b.size() && in_a == a.rend() - 1 && is_same_call(*in_a, *in_b)) {
    // Both are on one line, as in a macro. They part where their addresses do.
    const auto parting = std::mismatch(a.rbegin(), a.rend() - 1, b.rbegin()).first;
    const auto depth = static_cast<int>(a.rend() - parting - 1);
    return {depth, depth};
  }
  // One line may call both start() and stop(), and a script's `with` resumes one function twice.
  const auto is_resumed = [](const Frame& at_a, const Frame& at_b) {
    return at_a.module == 0 && at_a.offset != at_b.offset;
  };
  const int calls_both =
      in_a != a.rbegin() && (in_a->function != in_b->function || is_resumed(in_a[-1], in_b[-1]))
          ? 1
          : 0;
  return {static_cast<int>(a.rend() - in_a - 1) + calls_both,
          static_cast<int>(b.rend() - in_b - 1) + calls_both};
}

std::pair<Frame, Frame> ends_of(const Site& open, const Site& close) {
  const auto [a, b] = depths_below_shared(open, close);
  return {open[static_cast<std::size_t>(a)], close[static_cast<std::size_t>(b)]};
}

FoundTimer clock_timer(const ProcessTrace& process, std::size_t thread, const Read& first,
                       Site open, Site close) {
  FoundTimer timer{
      std::move(open), std::move(close), thread,
      first.clock == wire::Clock::processor ? TimerSource::processor_clock : TimerSource::clock};
  timer.is_in_library = is_timing_frame(process, process.sites[first.site].front());
  return timer;
}

}  // namespace syncscope::trace
