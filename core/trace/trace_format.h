#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/model/work_kind.h"
#include "core/trace/operations.h"

/// What the preloaded library writes and `parse_trace` reads. Each process has a file, which is
/// a row of chunks; each chunk is a row of one thread's records. Both ends run on one machine, so
/// the records are plain structs, but for the two that packed_records.h makes small. Times are
/// nanoseconds of CLOCK_MONOTONIC.
namespace syncscope::wire {

inline constexpr const char* kFolderVariable = "SYNCSCOPE_AUDIT_FOLDER";
/// When it is set, the call sites of launches and synchronisations are recorded too, which costs
/// the program some time.
inline constexpr const char* kCallSitesVariable = "SYNCSCOPE_RECORD_CALL_SITES";
/// When it is set, so are the operations that a search for races needs.
inline constexpr const char* kRacesVariable = "SYNCSCOPE_FIND_RACES";
/// The path of the library that captures launches, when a profile wants some. It finds the plan in
/// that folder, and leaves its files there.
inline constexpr const char* kCaptureVariable = "SYNCSCOPE_CAPTURE_LIBRARY";
inline constexpr const char* kCapturePlan = "plan.json";
/// The times at which to start and to stop recording, where only a part of the run is wanted.
inline constexpr const char* kFromVariable = "SYNCSCOPE_RECORD_FROM";
inline constexpr const char* kUntilVariable = "SYNCSCOPE_RECORD_UNTIL";
/// A named pipe in that folder, which gets a byte from each process that starts CUDA, and another
/// once its trace is complete. It takes no room on the disk, so a process is counted even if it can
/// write no trace.
inline constexpr const char* kStartsPipe = "cuda-starts";
enum class Milestone : char { started, finished };
inline constexpr std::uint64_t kMagic = 0x36'54'49'44'55'41'53'53;  // "SSAUDIT6"
inline constexpr std::size_t kChunkAlignment = 4096;
/// Of a trace that is analysed whole. A profile's is read in parts, and has no limit.
inline constexpr std::size_t kLargestFile = std::size_t{128} << 20;
inline constexpr std::size_t kMostFrames = 128;
/// It fits the smallest chunk. CUTLASS's kernels have symbols of several thousand characters.
inline constexpr std::size_t kLongestName = 16'000;
/// Of a trace, what a process's output may take.
inline constexpr std::size_t kMostOutput = std::size_t{16} << 20;

struct ChunkHead {
  std::uint64_t magic = kMagic;
  std::uint32_t size = 0;
  std::uint32_t used = 0;  ///< With this head. It grows only once a record is whole.
  std::uint32_t thread = 0;
  // Only a process's first chunk has these two.
  std::int32_t cut_error = 0;  ///< Why the file could not grow: an errno, or zero at kLargestFile.
  std::int64_t cut_at = 0;     ///< When that was. Nothing later was recorded.
  std::array<char, 16> thread_name{};
};

enum class Type : std::uint8_t {
  name = 1,
  site,
  read,
  hint,
  call,
  work,
  notice,
  operands,
  range,
  pause,
  config,
  origin,
  node,
  sample,
  profiler_start,
  profiler_stop,
  output,
  subtraction,
  zeros,
  operation,
};

enum class Clock : std::uint8_t {
  wall,
  steady,
  raw,
  processor,  ///< A process's or a thread's.
  other,
  date,        ///< Python's datetime. A hint gives such a read its site.
  profile_on,  ///< This and the next are no clocks, but where cProfile starts and stops.
  profile_off,
};

/// What became of a thread's latest read or call.
enum class Hint : std::uint8_t {
  spent,     ///< The read was printed at once.
  no_timer,  ///< The read became a date or a deadline.
  script,    ///< The calls and dates since the last such hint came from this site of a script.
};

enum class CallKind : std::uint8_t {
  launch,
  copy,
  async_copy,
  fill,
  wait,  ///< A synchronisation, or a query that found the work done.
  allocation,
  start_up,     ///< Of the driver or a context.
  load,         ///< Of a module.
  event_timer,  ///< Asks for the time between two events.
  audit,        ///< The audit's own start.
  event_record,
  capture_begin,
  capture_end,
  graph_build,  ///< Makes a graph that can be launched.
};

using syncscope::WorkKind;

enum class Notice : std::uint8_t {
  device,
  no_tracing,
  not_preloaded,
  work_lost,
  finished,
  launch_blocking,
  debug_kernel,  ///< It names a kernel that was compiled with -G.
  cache_size,    ///< Its text is the bytes of the device's L2.
  profiler_displaced,
  python_unhooked,  ///< Python runs, and our sitecustomize did not.
  device_launches,  ///< Code that launches from the device was loaded. Its text is the time.
  no_capturing,     ///< The library that captures launches did not load. Its text says why.
  empty_kernel,     ///< It names a kernel that does nothing but exit.
  output_cut,       ///< It printed more than kMostOutput.
  device_uuid,      ///< Its text is that, in hex digits.
  process,          ///< Its text names the process, by its rank if it has one.
};

/// `size` counts this head and any tail.
struct Head {
  Type type{};
  std::uint8_t kind = 0;  ///< The Clock, Hint, CallKind, WorkKind or Notice.
  std::uint16_t size = 0;
  std::uint32_t id = 0;  ///< The name or site that the record defines or refers to; 0 is none.
};

// A name is a Head and its text. A site is a Head and its frames, innermost
// first. A hint is a Head, and so is a notice.

struct Frame {
  std::uint64_t offset = 0;  ///< A return address in a module, or an instruction in a script.
  std::uint32_t file = 0;
  std::uint32_t function = 0;  ///< Only a script's frames have this and a line.
  std::uint64_t line = 0;
};

struct Read {
  Head head;
  std::int64_t at = 0;
  std::int64_t value = 0;  ///< What the program was told.
};

/// A script subtracted one clock read from another. The head has their Clock, and a number that
/// stands for the instruction.
struct Subtraction {
  Head head{.type = Type::subtraction};
  std::int64_t at = 0;
  /// The values of the reads. Of a date, only the microseconds within its second.
  std::int64_t minuend = 0;
  std::int64_t subtrahend = 0;
  std::int64_t difference = 0;       ///< As the script got it. A date has none.
  std::uint64_t left_unstarted = 0;  ///< 1 if it had just made a coroutine or a generator.
};

/// The buffers that a kernel's arguments point to, after it had run.
struct Zeros {
  Head head{.type = Type::zeros};  ///< It has the launch's correlation id.
  std::uint32_t buffers = 0;
  std::uint32_t zero = 0;  ///< How many begin with kSampledBytes of zeros.
};

/// Its accesses follow. The head has its site, unless its call has that.
struct Operation {
  Head head{.type = Type::operation};
  Op op;
};

/// No program is likely to copy just so many, which tells our copies from its own.
inline constexpr std::size_t kSampledBytes = 16'381;

struct Call {
  CallKind kind{};
  std::uint32_t name = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint32_t correlation = 0;
  std::uint32_t site = 0;
  std::uint32_t origin = 0;
  std::uint32_t error = 0;
  bool loads_code = false;
  bool is_annotated = false;  ///< Its site and its origin are complete, which took time.
  bool is_repeat = false;     ///< It has the arguments of the thread's last launch of its kernel.
};

/// What PyTorch was running when it made a call. Each is a name. The head's kind is 1 in a backward
/// pass.
struct Origin {
  Head head{.type = Type::origin};
  std::uint32_t module = 0;
  std::uint32_t outer_operator = 0;  ///< The one that the script called, or the autograd node.
  std::uint32_t inner_operator = 0;
  std::uint32_t shapes = 0;  ///< Of the inner one's inputs.
};

/// A node of a graph, and where it was made: by a call, or else as a copy of another node.
struct Node {
  Head head{.type = Type::node};  ///< It names the innermost range.
  std::uint64_t id = 0;
  std::uint64_t original = 0;
  std::uint32_t site = 0;
  std::uint32_t origin = 0;
};

/// Longer than a framework takes between two launches. The host is sampled from then on.
inline constexpr std::int64_t kHostPause = 150'000;

/// A sample, whose head has the site where the host was between two CUDA calls; a call of
/// cudaProfilerStart or cudaProfilerStop; or output, whose text follows, and whose kind is 1 on
/// standard error.
struct Moment {
  Head head;
  std::int64_t at = 0;
};

/// The arguments of the call before it. A handle is what the call made, and else what it took.
struct Operands {
  Head head{.type = Type::operands};
  std::uint64_t first = 0;   ///< An event, a graph or device memory.
  std::uint64_t second = 0;  ///< The later event, or the graph that `first` was built from.
  std::int64_t amount = 0;   ///< Nanoseconds between the events, or bytes allocated.
};

/// The amount of an allocation whose size is not among its arguments.
inline constexpr std::int64_t kUnknownSize = std::int64_t{1} << 40;

/// NVTX opens the range that the head names, or with no name closes the innermost.
struct Range {
  Head head{.type = Type::range};
  std::int64_t at = 0;
};

/// The GPU is idle for this long at each end of a pause, so that its work and the program's are
/// told apart although the GPU's clock is a little off.
inline constexpr std::int64_t kPauseMargin = 250'000;

/// The program was held while a launch was saved, and its GPU had only the capture's own work. The
/// head names the capture's file if the launch comes next.
struct Pause {
  Head head{.type = Type::pause};
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint64_t correlation = 0;  ///< Of the call that was held.
};

/// What many pieces of work have in common. The head has their WorkKind.
struct Config {
  Head head{.type = Type::config};
  std::uint32_t name = 0;
  std::uint32_t stream = 0;
  std::uint32_t device = 0;
  std::array<std::uint32_t, 3> grid{};  ///< Zeros for what is no kernel.
  std::array<std::uint32_t, 3> block{};
  std::uint32_t registers = 0;
  std::uint32_t shared_memory = 0;
};

struct Work {
  std::uint32_t config = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint32_t correlation = 0;
  std::uint64_t node = 0;  ///< Of a graph, if it is one.
  std::uint64_t bytes = 0;
};

}  // namespace syncscope::wire
