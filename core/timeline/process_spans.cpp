#include "core/timeline/process_spans.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/trace/hashing.h"

namespace syncscope::trace {
namespace {

/// "step " and 18 for "step 17", so that a million such ranges share one label.
std::pair<std::string_view, std::uint64_t> without_its_number(std::string_view name) {
  constexpr std::size_t kMostDigits = 15;
  const std::string_view digits = name.substr(name.find_last_not_of("0123456789") + 1);
  if (digits.empty() || digits.size() > kMostDigits || (digits.size() > 1 && digits[0] == '0'))
    return {name, 0};
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return {name.substr(0, name.size() - digits.size()), number + 1};
}

}  // namespace

void ProcessSpans::begin(TimelineWriter& writer, const ProcessTrace& part) {
  std::vector<std::string>& names = writer.timeline().processes;
  names.resize(std::max(names.size(), process_ + 1));
  names[process_] = part.name;
  std::vector<Window> stretches;
  stretches.reserve(part.work.size());
  for (const Work& work : part.work)
    stretches.push_back({work.start, std::max(work.start, work.end)});
  overlaps_ = overlaps_among(stretches);
  open_.resize(part.threads.size());
}

std::uint64_t ProcessSpans::key(SpanKind kind, std::uint64_t first, std::uint64_t second) const {
  return mixed({process_ << 8 | static_cast<std::uint64_t>(kind), first, second});
}

bool ProcessSpans::blocks_host(const ThreadQueue& queue, const Call& call) {
  const Work* const pending =
      call.kind == CallKind::launch ? nullptr : queue.pending_at(call.start);
  return call.kind == CallKind::wait || (pending && pending->end < call.end);
}

std::uint64_t ProcessSpans::allocated_by(const ProcessTrace& part, const Call& call) {
  const std::int64_t size =
      call.kind == CallKind::allocation ? part.operands[call.operands].amount : 0;
  return size == wire::kUnknownSize ? 0 : static_cast<std::uint64_t>(size);
}

std::size_t ProcessSpans::stream_lane(TimelineWriter& writer, const Work& work) const {
  lane(writer, LaneKind::gpu);
  return writer.lane({LaneKind::stream, process_,
                      work.device == 0 ? fmt::format("Stream {}", work.stream)
                                       : fmt::format("GPU {}, stream {}", work.device, work.stream),
                      std::size_t{work.device} << 32 | work.stream});
}

PackedSpan ProcessSpans::range_span(TimelineWriter& writer, const ProcessTrace& part,
                                    std::size_t thread, Time end) const {
  const RangeChange& opened = open_[thread].back();
  const std::size_t depth = open_[thread].size() - 1;
  const auto [name, amount] = without_its_number(part.names[part.ranges[opened.range].name]);
  const std::uint32_t label = writer.label(
      key(SpanKind::range, thread << 32 | depth, std::hash<std::string_view>()(name)),
      [&, &name = name] {
        return SpanLabel{
            SpanKind::range,
            writer.lane({LaneKind::ranges, process_, part.threads[thread].name, thread, depth}),
            std::string(name)};
      });
  return {.start = opened.at, .end = end, .amount = amount, .label = label};
}

/// One that is still open at the end has no length, and is left out.
void ProcessSpans::add_ranges(TimelineWriter& writer, const ProcessTrace& part,
                              std::span<const Window> windows) {
  constexpr std::size_t kDeepest = 32;
  for (std::size_t thread = 0; thread < open_.size(); ++thread) {
    std::vector<RangeChange>& open = open_[thread];
    for (const RangeChange& change : part.threads[thread].ranges) {
      if (change.opens) open.push_back(change);
      if (change.opens || open.empty() || part.ranges[open.back().range].parent != change.range)
        continue;
      const auto meets = [&](const Window& one) {
        return change.at > one.from && open.back().at < one.to;
      };
      if (open.size() <= kDeepest && std::ranges::any_of(windows, meets))
        writer.add_aside(range_span(writer, part, thread, change.at));
      open.pop_back();
    }
  }
}

}  // namespace syncscope::trace
