#include "app/audit/call_operands.h"

#include <array>
#include <atomic>

#include "app/audit/call_arguments.h"
#include "core/trace/call_kinds.h"

namespace syncscope::recorder {
namespace {

/// Multiplying by it spreads a handle over the upper bits.
constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;

/// Where two share a slot, the older is taken to have a clock, which only costs time.
std::atomic<std::uint64_t>& clockless_slot(std::uint64_t event) {
  static constinit std::array<std::atomic<std::uint64_t>, 4096> slots{};
  return slots[(event * kGoldenRatio) >> 52];
}

}  // namespace

Signature signature_of(std::string_view name) {
  using enum Signature;
  const std::string_view stem = wire::without_prefix(name);
  const auto is = [&](auto... words) { return ((stem == words) || ...); };
  const auto begins = [&](auto... words) { return (stem.starts_with(words) || ...); };
  if (is("LaunchKernel")) return launches;
  if (is("LaunchCooperativeKernel")) return launches_cooperatively;
  if (is("LaunchKernelEx", "LaunchKernelExC")) return launches_by_config;
  if (is("ProfilerStart")) return starts_profiler;
  if (is("ProfilerStop")) return stops_profiler;
  if (begins("GraphAdd") && stem.ends_with("Node")) return adds_node;
  if (begins("StreamQuery", "EventQuery")) return asks;
  if (name == "cudaEventCreate") return makes_event;
  if (is("EventCreate", "EventCreateWithFlags")) return makes_event_with_flags;
  if (begins("EventRecord", "GraphLaunch") || is("Free", "FreeAsync", "MemFree", "MemFreeAsync"))
    return takes_handle;
  if (begins("EventElapsedTime")) return times_events;
  if (begins("StreamEndCapture")) return ends_capture;
  if (begins("GraphInstantiate")) return builds_graph;
  if (is("Malloc", "MallocAsync", "MallocManaged", "MallocFromPoolAsync", "MemAlloc",
         "MemAllocAsync", "MemAllocManaged", "MemAllocFromPoolAsync", "MemCreate"))
    return allocates;
  if (is("MallocPitch", "MemAllocPitch")) return allocates_rows;
  return is("Malloc3D", "MallocArray", "Malloc3DArray", "MallocMipmappedArray") ? allocates_unknown
                                                                                : ignored;
}

std::optional<wire::Operands> operands_of(Signature signature, const void* arguments,
                                          bool has_succeeded) {
  if (!arguments || (!has_succeeded && signature != Signature::times_events)) return std::nullopt;
  const auto bytes = [&](std::size_t index) { return argument<std::int64_t>(arguments, index); };
  switch (signature) {
    case Signature::takes_handle:
      return wire::Operands{.first = argument(arguments, 0)};
    case Signature::times_events:
      return wire::Operands{
          .first = argument(arguments, 1),
          .second = argument(arguments, 2),
          .amount =
              has_succeeded ? static_cast<std::int64_t>(1e6 * result_in<float>(arguments, 0)) : 0};
    case Signature::ends_capture:
      return wire::Operands{.first = result_in(arguments, 1)};
    case Signature::builds_graph:
      return wire::Operands{.first = result_in(arguments, 0), .second = argument(arguments, 1)};
    case Signature::allocates:
      return wire::Operands{.first = result_in(arguments, 0), .amount = bytes(1)};
    case Signature::allocates_rows:
      return wire::Operands{.first = result_in(arguments, 0), .amount = bytes(2) * bytes(3)};
    case Signature::allocates_unknown:
      return wire::Operands{.first = result_in(arguments, 0), .amount = wire::kUnknownSize};
    default:
      return std::nullopt;
  }
}

std::uint64_t launched_code(Signature signature, const void* arguments) {
  const bool has_code = launches_kernel(signature) || signature == Signature::takes_handle;
  if (arguments && signature == Signature::launches_by_config) return argument(arguments, 1);
  return arguments && has_code ? argument(arguments, 0) : 0;
}

void note_new_event(Signature signature, const void* arguments) {
  constexpr std::uint32_t kDisableTiming = 2;
  if (!arguments) return;
  std::uint64_t event = result_in(arguments, 0);
  std::atomic<std::uint64_t>& slot = clockless_slot(event);
  if (signature == Signature::makes_event_with_flags &&
      (argument<std::uint32_t>(arguments, 1) & kDisableTiming) != 0) {
    slot = event;
  } else {
    slot.compare_exchange_strong(event, 0);
  }
}

bool may_time_with_event_in(const void* arguments) {
  return arguments && clockless_slot(argument(arguments, 0)) != argument(arguments, 0);
}

}  // namespace syncscope::recorder
