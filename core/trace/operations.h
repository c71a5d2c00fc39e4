#pragma once

#include <cstddef>
#include <cstdint>

/// What a program does that orders its work or touches memory. Only an audit of races records it.
namespace syncscope::wire {

/// Each says which of an operation's fields it uses.
enum class OpKind : std::uint8_t {
  new_stream,  ///< Makes `stream`, with a StreamKind in `flags`, in the context `handle`.
  kernel,      ///< `handle` stands for its code.
  copy,        ///< Its accesses are reads and writes, as a memset's are.
  memset,
  host_function,  ///< Or other work that can tell the host how far its stream has come.
  opaque,         ///< Work whose accesses are unknown.
  record,         ///< The event `handle` is recorded on `stream`.
  stream_wait,    ///< `stream` waits for the event `handle`.
  wait_event,     ///< The host does.
  wait_stream,
  wait_context,  ///< For all the streams of `handle`.
  allocate,      ///< The block of its one access. With a stream, that is done in stream order.
  free,
  host_access,    ///< The first one to the host's side of the copy whose `sequence` is `handle`.
  unwatched,      ///< The host's accesses to that go unseen.
  instantiate,    ///< `graph` becomes the executable graph `handle`.
  launch_graph,   ///< The executable `handle`.
  forget_graph,   ///< `graph` is destroyed or changed; or with none, any may have been changed.
  shares_memory,  ///< From here on, the host or another process can touch memory unseen.
};

enum class StreamKind : std::uint8_t { legacy, blocking, non_blocking };

// An operation's flags.
inline constexpr std::uint32_t kIsQuery = 1;     ///< A wait that only found its work done.
inline constexpr std::uint32_t kIsImplicit = 2;  ///< A wait inside a copy or a free.
inline constexpr std::uint32_t kIsTimed = 4;     ///< A query by cudaEventElapsedTime.
inline constexpr std::uint32_t kIsPolling = 8;  ///< That first access repeats until its copy lands.
inline constexpr std::uint32_t kFromPool = 16;  ///< A block of PyTorch's or CuPy's.
inline constexpr std::uint32_t kHasAtomics = 32;
/// A kernel may reach memory that its arguments do not point to.
inline constexpr std::uint32_t kReachesFurther = 64;
/// A blocking copy from pageable memory, which returns once its data is staged.
inline constexpr std::uint32_t kIsStaged = 128;
inline constexpr std::uint32_t kIsExternal = 256;  ///< An event that a graph shares with streams.
inline constexpr std::uint32_t kWasProbed = 512;   ///< A kernel whose writes were looked for.
inline constexpr std::uint32_t kHasVariables = 1024;  ///< It uses __device__ or __constant__ data.
/// Its order is unknown, as after its stream has waited for a value in memory or a semaphore.
inline constexpr std::uint32_t kIsGated = 2048;
inline constexpr std::uint32_t kReadsLate = 4096;    ///< A copy does not stage its pageable source.
inline constexpr std::uint32_t kFrees = 8192;        ///< The host's access is a call of free.
inline constexpr std::uint32_t kInOperator = 16384;  ///< A query by PyTorch's allocator.
/// A copy's host side is registered memory, which another process may share.
inline constexpr std::uint32_t kMayBeShared = 32768;

/// What is known of an access, from the most certain.
enum class Use : std::uint8_t {
  read,
  write,
  changed,       ///< A kernel was seen to change all of it, as far as its `lanes` go.
  changed_some,  ///< It changed the first byte, the last and some between.
  pointed_at,    ///< A kernel loads a pointer to its start, and so uses some of it.
  possible,      ///< It may not be touched at all.
};

enum class MemoryKind : std::uint8_t { device, pinned, pageable, managed };

struct Access {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint32_t block = 0;       ///< Each allocation has its own number. Zero is an unknown one.
  std::uint16_t lanes = 0xFFFF;  ///< A bit for each remainder of an address by 16.
  Use use = Use::read;
  MemoryKind memory = MemoryKind::device;

  bool operator==(const Access&) const = default;
};

struct Op {
  std::uint64_t sequence = 0;  ///< Among those of all threads.
  std::int64_t at = 0;
  std::uint64_t handle = 0;
  std::uint64_t graph = 0;  ///< That it was captured into, instead of running.
  std::uint32_t stream = 0;
  std::uint32_t correlation = 0;
  std::uint32_t flags = 0;
  OpKind kind{};
};

inline constexpr std::size_t kMostAccesses = 512;

}  // namespace syncscope::wire
