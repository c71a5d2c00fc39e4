#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/units.h"
#include "core/trace/trace_format.h"

/// A program's trace (core/trace), and the questions asked of it (core/audit and core/profile).
namespace syncscope::trace {

using wire::CallKind;
using wire::Notice;
using wire::WorkKind;

/// On the host's monotonic clock.
using Time = std::chrono::nanoseconds;

/// Indices into a process's tables. The first of each is empty, and stands for none.
using NameId = std::uint32_t;
using SiteId = std::uint32_t;
using OriginId = std::uint32_t;
using RangeId = std::uint32_t;

/// A script's frame has no module. Compiled code has a file and a line once they are looked up.
struct Frame {
  NameId module = 0;
  std::uint64_t offset = 0;
  NameId file = 0;
  std::uint32_t line = 0;
  NameId function = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  auto operator<=>(const Frame&) const = default;
};

/// A chain of callers, innermost first.
using Site = std::vector<Frame>;

struct Read {
  Time at{};
  Time value{};  ///< What the program was told.
  SiteId site = 0;
  wire::Clock clock = wire::Clock::steady;
  bool is_spent = false;     ///< Printed at once, so unlikely to start a timer.
  bool is_no_timer = false;  ///< It became a date or a deadline.
};

/// See wire::Subtraction.
struct Subtraction {
  Time at{};
  Time minuend{};
  Time subtrahend{};
  Time difference{};
  std::uint32_t instruction = 0;
  wire::Clock clock = wire::Clock::steady;
  bool left_unstarted = false;
};

/// What one call wrote to standard output or standard error.
struct Output {
  Time at{};
  std::string text;
  bool is_error = false;
};

/// See wire::Zeros.
struct Zeros {
  std::uint32_t buffers = 0;
  std::uint32_t zero = 0;
};

struct Call {
  Time start{};
  Time end{};
  NameId name = 0;
  SiteId site = 0;
  std::uint32_t correlation = 0;
  std::uint32_t error = 0;
  CallKind kind = CallKind::launch;
  bool loads_code = false;
  bool is_annotated = false;  ///< See wire::Call for this and the next.
  bool is_repeat = false;
  std::uint32_t operands = 0;  ///< An index into the process's; the first stands for none.
  OriginId origin = 0;
};

/// See wire::Origin.
struct Origin {
  NameId module = 0;
  NameId outer_operator = 0;
  NameId inner_operator = 0;
  NameId shapes = 0;
  bool is_backward = false;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  auto operator<=>(const Origin&) const = default;
};

/// Where a node was added to its graph.
struct GraphNode {
  SiteId site = 0;
  OriginId origin = 0;
  NameId range = 0;  ///< The innermost.
};

/// See wire::Operands.
struct Operands {
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  std::int64_t amount = 0;
  /// The line of a script that recorded this event, if that line recorded no other.
  SiteId script = 0;
};

struct Work {
  Time start{};
  Time end{};  ///< Zero if it had not ended when the program did.
  Bytes bytes;
  NameId name = 0;
  std::uint32_t correlation = 0;
  std::uint32_t stream = 0;
  WorkKind kind = WorkKind::kernel;
  std::uint16_t device = 0;
  // Indices into the process's. The first of each stands for none.
  std::uint32_t shape = 0;
  std::uint32_t node = 0;

  bool has_ended() const { return end != Time{}; }
};

/// How a kernel was launched.
struct Shape {
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t registers = 0;      ///< Of a thread.
  std::uint32_t shared_memory = 0;  ///< Of a block, in bytes.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  auto operator<=>(const Shape&) const = default;
};

/// A range of NVTX's or of record_function's, inside those that were open.
struct Range {
  RangeId parent = 0;
  NameId name = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  auto operator<=>(const Range&) const = default;
};

/// From then on, this is the thread's innermost range.
struct RangeChange {
  Time at{};
  RangeId range = 0;
  bool opens = false;
};

/// Where the host was, while the threads that launch made no CUDA call.
struct HostSample {
  Time at{};
  SiteId site = 0;
};

/// Of the host's time.
struct Window {
  Time from = Time::min();
  Time to = Time::max();

  bool holds(Time time) const { return time >= from && time < to; }
  bool operator==(const Window&) const = default;
};

/// Reads and calls are in the order of their starts.
struct ThreadTrace {
  std::string name;
  std::vector<Read> reads;
  std::vector<Call> calls;
  std::vector<RangeChange> ranges;
  // Only an audit has these.
  std::vector<Subtraction> subtractions;
  std::vector<Output> output;
};

/// See wire::Pause. Its times are as the clock read them.
struct Pause {
  Time start{};
  Time end{};
  std::uint32_t correlation = 0;
  NameId capture = 0;
};

struct Operation : wire::Op {
  SiteId site = 0;  ///< Zero if its call has it.
  std::size_t thread = 0;
  std::vector<wire::Access> accesses;
};

struct ProcessTrace {
  std::vector<std::string> names{""};
  std::vector<Site> sites{Site{}};
  std::vector<ThreadTrace> threads;
  std::vector<Work> work;
  std::vector<Operands> operands{Operands{}};
  std::vector<Shape> shapes{Shape{}};
  std::vector<Origin> origins{Origin{}};
  std::vector<GraphNode> nodes{GraphNode{}};
  std::vector<Range> ranges{Range{}};
  std::vector<HostSample> samples;    ///< In order.
  std::vector<Operation> operations;  ///< The same.
  /// Between cudaProfilerStart and cudaProfilerStop, in order. None if it called neither.
  std::vector<Window> marked;
  std::string name;  ///< "rank 0"
  std::set<NameId> debug_kernels;
  std::set<NameId> empty_kernels;
  std::map<std::uint32_t, Zeros> zeros;  ///< By a launch's correlation id.
  /// For a source file that shares its name with another: as much of its path as tells them apart.
  std::map<NameId, std::string> file_labels;
  std::string device;
  std::string device_uuid;
  Bytes cache;  ///< The device's L2; zero if unknown.
  std::string tracing_error;
  std::string capturing_error;
  std::set<Notice> notices;
  Time device_launches_from = Time::max();  ///< See wire::Notice::device_launches.
  Time cut_at{};              ///< When its file could grow no more; zero if it always could.
  int cut_error = 0;          ///< The errno of that; zero if it reached wire::kLargestFile.
  std::vector<Pause> pauses;  ///< In order. They are left out of all its other times.
  std::map<std::string, std::size_t> captured;  ///< An index into `work` for each capture's file.
  /// If it is set, the calls, the work and the samples are still on the disk. It puts the next part
  /// of them into a copy of this trace, in place of the last, and says whether more will follow.
  std::function<bool(ProcessTrace&)> read_part;

  bool is_cut_short() const { return cut_at != Time{}; }

  NameId add_name(std::string text) {
    names.push_back(std::move(text));
    return static_cast<NameId>(names.size() - 1);
  }

  bool uses_cuda() const {
    return read_part ||
           std::ranges::any_of(threads, [](const ThreadTrace& one) { return !one.calls.empty(); });
  }

  bool has_call(CallKind kind) const {
    return std::ranges::any_of(threads, [&](const ThreadTrace& one) {
      return std::ranges::count(one.calls, kind, &Call::kind) > 0;
    });
  }
};

struct Trace {
  std::vector<ProcessTrace> processes;         ///< Those that used CUDA.
  std::vector<std::string> problems;           ///< Why the others' files were not read.
  std::map<std::string, std::string> sources;  ///< The text of the program's own files, by path.
  /// When the command was started and when it had ended; zeros if that is unknown.
  Time began{};
  Time ended{};
  Window recorded;                          ///< The part of the run that was asked for.
  std::string folder;                       ///< Where it ran. Empty: the current one.
  std::size_t cuda_starts = 0;              ///< How many processes said that they started CUDA.
  std::vector<std::string> unread_sources;  ///< Why some of the program's files were not read.

  bool has_notice(Notice notice) const {
    return std::ranges::any_of(processes,
                               [&](const auto& one) { return one.notices.contains(notice); });
  }
};

}  // namespace syncscope::trace
