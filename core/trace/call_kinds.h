#pragma once

#include <optional>
#include <string_view>

#include "core/model/cuda_call_names.h"
#include "core/trace/trace_format.h"

namespace syncscope::wire {

constexpr std::string_view without_prefix(std::string_view name) {
  return name.substr(name.starts_with("cuda") ? 4 : name.starts_with("cu") ? 2 : 0);
}

/// What a function of the CUDA runtime or driver does, if the audit follows it. Names are used
/// because the numbers of CUPTI's callbacks grow with each release.
constexpr std::optional<CallKind> kind_of_call(std::string_view name) {
  using enum CallKind;
  name = without_prefix(name);
  const auto begins = [&](auto... words) { return (name.starts_with(words) || ...); };
  if (begins("LaunchKernel", "LaunchCooperative", "GraphLaunch")) return launch;
  if (begins("Memcpy")) return name.ends_with("Async") ? async_copy : copy;
  if (begins("Memset")) return fill;
  if (name.ends_with("Synchronize") || begins("StreamQuery", "EventQuery")) return wait;
  if (begins("Malloc", "Free", "HostAlloc", "HostRegister", "HostUnregister", "MemAlloc", "MemFree",
             "MemCreate", "MemHostAlloc", "MemHostRegister", "MemHostUnregister"))
    return allocation;
  if (name == "Init" || begins("CtxCreate", "DevicePrimaryCtxRetain")) return start_up;
  if (begins("ModuleLoad", "LibraryLoad")) return load;
  if (begins("EventElapsedTime")) return event_timer;
  if (begins("EventRecord")) return event_record;
  if (begins("StreamBeginCapture")) return capture_begin;
  if (begins("StreamEndCapture")) return capture_end;
  if (begins("GraphInstantiate")) return graph_build;
  return std::nullopt;
}

}  // namespace syncscope::wire
