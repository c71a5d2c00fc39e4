#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/trace/operations.h"

/// What orders what in a program, and so which of its accesses race and which of its waits it
/// needs.
namespace syncscope::races {

using StreamId = std::uint32_t;

/// One thing that the program does, with its graphs unrolled.
struct Action : wire::Op {
  std::uint32_t count = 0;  ///< Of work: how much its stream has been given, with it.
};

/// Stands for a piece of work, and for all before it on its stream.
struct Mark {
  StreamId stream = 0;
  std::uint32_t count = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  auto operator<=>(const Mark&) const = default;
};

/// Stream 0 stands for the host. All its threads count as one, in the order in which they ran,
/// since how they wait for each other is not recorded.
inline constexpr StreamId kHost = 0;

/// The happens-before order of CUDA's rules, as vector clocks.
class Ordering {
 public:
  /// Actions come in the order in which the host made them. One that has a `count` is work, which
  /// is then the latest of its stream.
  void add(const Action& action);

  /// Whether the work is sure to be done before the latest that was put on a stream.
  bool is_before(Mark work, StreamId stream) const {
    return work.count <= known(work.stream, stream);
  }
  /// How much of a stream's work is.
  std::uint32_t known(StreamId of, StreamId to) const;
  /// The same over all streams.
  std::uint64_t all_known(StreamId to) const;
  /// Those that have work which the host has not waited for.
  const std::vector<StreamId>& busy_streams() const { return busy_; }

  /// The stream's latest work can tell the host that it has run, in a way that is not recorded.
  void add_signal(StreamId stream) { join(signalled_, streams_[stream].clock); }
  bool is_signalled(Mark work) const { return work.count <= count_in(signalled_, work.stream); }

 private:
  /// In the order of the streams. It may leave out what the host knows, which all later work
  /// follows.
  using Clock = std::vector<Mark>;
  struct Stream {
    wire::StreamKind kind = wire::StreamKind::non_blocking;
    std::uint64_t context = 0;
    Clock clock;
    std::uint32_t waited_for = 0;
  };

  static std::uint32_t count_in(const Clock& clock, StreamId stream);
  void join(Clock& clock, const Clock& other) const;
  Clock& next_on(StreamId id);
  void join_implicitly(const Stream& stream, Clock& clock) const;
  void wait_for(const Clock& clock);

  std::vector<Stream> streams_{1};
  std::vector<StreamId> busy_;
  std::unordered_map<std::uint64_t, Clock> events_;
  Clock signalled_;
  std::uint64_t all_waited_for_ = 0;
};

}  // namespace syncscope::races
