#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/races/known_streams.h"

#include <atomic>
#include <map>
#include <mutex>

#include "app/audit/cupti_api.h"
#include "app/audit/races/operation_log.h"
#include "app/audit/races/write_probe.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

struct Streams {
  /// Only a default stream has its context, and only a per-thread one its thread.
  using Key = std::tuple<CUstream, CUcontext, std::uint32_t>;

  std::mutex mutex;
  std::map<Key, std::pair<KnownStream, CUcontext>> known;
  std::uint32_t ids = 0;
};

/// Never freed: the program's threads may run on while it exits.
Streams& all_streams() {
  static auto* const all = new Streams;
  return *all;
}

/// Needs the lock.
KnownStream& add_stream(const Streams::Key& key, CUcontext context, wire::StreamKind kind,
                        std::uint32_t site) {
  Streams& streams = all_streams();
  write_operation({.handle = reinterpret_cast<std::uint64_t>(context),
                   .stream = ++streams.ids,
                   .flags = static_cast<std::uint32_t>(kind),
                   .kind = wire::OpKind::new_stream},
                  {}, site);
  return (streams.known[key] = {{streams.ids}, context}).first;
}

std::uint64_t capturing_graph(CUstream stream) {
  using Describe = CUresult(CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*, void*, void*);
  static auto* const describe = driver_function<Describe>("cuStreamGetCaptureInfo_v2");
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  CUgraph graph = nullptr;
  if (describe && stream != CU_STREAM_LEGACY && is_any_capturing())
    describe(stream, &status, nullptr, &graph, nullptr, nullptr);
  return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? reinterpret_cast<std::uint64_t>(graph) : 0;
}

}  // namespace

KnownStream known_stream(CUcontext context, CUstream stream, bool gates) {
  static constinit std::atomic<std::uint32_t> threads = 0;
  static thread_local const std::uint32_t thread = ++threads;
  const bool is_per_thread = stream == CU_STREAM_PER_THREAD;
  const bool is_default = is_per_thread || stream == CU_STREAM_LEGACY;
  const std::uint64_t graph = capturing_graph(stream);
  Streams& streams = all_streams();
  const std::lock_guard lock(streams.mutex);
  const Streams::Key key{stream, is_default ? context : nullptr, is_per_thread ? thread : 0};
  const auto found = streams.known.find(key);
  KnownStream& known = found != streams.known.end()
                           ? found->second.first
                           : add_stream(key, context,
                                        stream == CU_STREAM_LEGACY ? wire::StreamKind::legacy
                                                                   : wire::StreamKind::blocking,
                                        0);
  known.is_gated = known.is_gated || gates;
  return {known.id, known.is_gated, graph};
}

void note_new_stream(CUcontext context, CUstream stream, unsigned flags) {
  const KnownStack* const stack = whole_stack_of(SYNCSCOPE_CALLER);
  const std::lock_guard lock(all_streams().mutex);
  add_stream({stream, nullptr, 0}, context,
             (flags & CU_STREAM_NON_BLOCKING) != 0 ? wire::StreamKind::non_blocking
                                                   : wire::StreamKind::blocking,
             stack ? stack->site.id : 0);
}

void forget_streams_of(CUcontext context) {
  const std::lock_guard lock(all_streams().mutex);
  std::erase_if(all_streams().known, [&](const auto& one) { return one.second.second == context; });
}

}  // namespace syncscope::recorder

#endif
