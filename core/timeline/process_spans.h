#pragma once

#include "core/timeline/timeline_writer.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

/// What an audit's and a profile's timelines have alike: the lanes of a process, its calls, its
/// work and its ranges. It lasts from one part of the trace to the next.
class ProcessSpans {
 public:
  explicit ProcessSpans(std::size_t process) : process_(process) {}

  /// Call it first for each part.
  void begin(TimelineWriter& writer, const ProcessTrace& part);

  std::size_t lane(TimelineWriter& writer, LaneKind kind, std::size_t number = 0) const {
    return writer.lane({.kind = kind, .process = process_, .number = number});
  }
  std::size_t thread_lane(TimelineWriter& writer, const ProcessTrace& part,
                          std::size_t thread) const {
    return writer.lane({LaneKind::thread, process_, part.threads[thread].name, thread});
  }
  std::size_t stream_lane(TimelineWriter& writer, const Work& work) const;
  /// For a label of this process.
  std::uint64_t key(SpanKind kind, std::uint64_t first, std::uint64_t second = 0) const;

  /// `describe` completes a new label, and `traits` stands for what it would add.
  template <class Describe>
  PackedSpan call(TimelineWriter& writer, const ProcessTrace& part, const ThreadQueue& queue,
                  const Call& call, std::uint64_t traits, Describe describe) const {
    const auto thread = static_cast<std::size_t>(&queue.thread() - part.threads.data());
    const SpanKind kind = blocks_host(queue, call) ? SpanKind::blocked : SpanKind::call;
    const std::uint64_t own =
        std::uint64_t{call.name} << 32 | thread << 1 | (call.error != 0 ? 1U : 0U);
    const std::uint32_t label = writer.label(key(kind, own, traits), [&] {
      SpanLabel made{kind, thread_lane(writer, part, thread), part.names[call.name]};
      if (call.error != 0) made.tone = Tone::bad;
      describe(made);
      return made;
    });
    return {
        .start = call.start, .end = call.end, .amount = allocated_by(part, call), .label = label};
  }

  template <class Describe>
  PackedSpan work(TimelineWriter& writer, const ProcessTrace& part, const Work& work,
                  std::uint64_t traits, Describe describe) const {
    const std::uint64_t stream = std::uint64_t{work.device} << 32 | work.stream;
    const std::uint32_t label = writer.label(key(SpanKind::work, stream, traits), [&] {
      SpanLabel made{.kind = SpanKind::work, .lane = stream_lane(writer, work), .work = work.kind};
      describe(made);
      return made;
    });
    return {
        work.start,       work.end, overlaps_[static_cast<std::size_t>(&work - part.work.data())],
        work.bytes.count, label,    true};
  }

  /// Those that close in this part, and reach into one of the windows.
  void add_ranges(TimelineWriter& writer, const ProcessTrace& part,
                  std::span<const Window> windows);

 private:
  static bool blocks_host(const ThreadQueue& queue, const Call& call);
  static std::uint64_t allocated_by(const ProcessTrace& part, const Call& call);
  PackedSpan range_span(TimelineWriter& writer, const ProcessTrace& part, std::size_t thread,
                        Time end) const;

  std::size_t process_;
  std::vector<Time> overlaps_;                  ///< Of the part's work.
  std::vector<std::vector<RangeChange>> open_;  ///< By thread.
};

}  // namespace syncscope::trace
