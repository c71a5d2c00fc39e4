#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "app/audit/races/copy_accesses.h"

namespace syncscope::recorder {

/// What a function of the driver does to order or to memory. The runtime calls these too.
struct DriverRole {
  enum Kind : std::uint8_t {
    none,
    // These queue work.
    launch,
    copy,
    memset,
    opaque,
    host_function,
    gate,  ///< Makes a stream wait for something that is not seen.
    launch_graph,
    begin_capture,
    // These do not.
    end_capture,
    record,
    stream_wait,
    wait_event,
    ask_event,
    time_events,
    wait_stream,
    ask_stream,
    wait_context,
    new_stream,
    new_green_stream,
    allocate,
    allocate_rows,
    allocate_managed,
    allocate_pinned,
    pin,
    map,
    free,
    unmap,
    instantiate,
    update_graph,
    destroy_graph,
    edit_graph,
    share,
  };
  static constexpr std::uint8_t kLegacyStream = 254;
  static constexpr std::uint8_t kNoStream = 255;

  Kind kind = none;
  std::uint8_t stream = kNoStream;  ///< Its place among the arguments.
  Extent extent = Extent::linear;
  std::uint8_t element = 1;
  bool has_more = false;       ///< It is the form with flags, or with a context.
  bool is_per_thread = false;  ///< So is its default stream.
};

/// For the name without "cuMemcpy" or "cuMemset", and without "Async".
constexpr DriverRole role_of_transfer(std::string_view form, bool is_memset,
                                      bool is_second_version) {
  using enum DriverRole::Kind;
  if (is_memset) {
    const std::uint8_t element = form.ends_with("32") ? 4 : form.ends_with("16") ? 2 : 1;
    return form.starts_with("D2D") ? DriverRole{memset, 5, Extent::fill_rows, element}
                                   : DriverRole{memset, 3, Extent::fill, element};
  }
  if (form == "Peer") return {copy, 5, Extent::peer};
  if (form.starts_with("2D")) return {copy, 1, Extent::plane};
  if (form == "3D") return {copy, 1, Extent::volume};
  if (form == "Batch")
    return {copy, static_cast<std::uint8_t>(is_second_version ? 7 : 8), Extent::batch};
  if (form == "3DPeer") return {opaque, 1};
  if (form == "3DBatch") return {opaque, static_cast<std::uint8_t>(is_second_version ? 3 : 4)};
  return form.find('A') != form.npos ? DriverRole{opaque, 4} : DriverRole{copy, 3};
}

/// For a name as CUPTI has it, such as "cuMemcpyDtoHAsync_v2_ptsz".
constexpr DriverRole role_of_driver_call(std::string_view full_name) {
  using enum DriverRole::Kind;
  constexpr auto kRoles = std::to_array<std::pair<std::string_view, DriverRole>>({
      // clang-format off
      {"LaunchKernel", {launch}}, {"LaunchKernelEx", {launch}}, {"LaunchCooperativeKernel", {launch}},
      {"LaunchHostFunc", {host_function, 0}}, {"StreamAddCallback", {host_function, 0}},
      {"StreamWriteValue32", {host_function, 0}}, {"StreamWriteValue64", {host_function, 0}},
      {"StreamWaitValue32", {gate, 0}}, {"StreamWaitValue64", {gate, 0}}, {"StreamBatchMemOp", {gate, 0}},
      {"WaitExternalSemaphoresAsync", {gate, 3}}, {"GraphLaunch", {launch_graph, 1}},
      {"StreamBeginCapture", {begin_capture}}, {"StreamBeginCaptureToGraph", {begin_capture}},
      {"StreamEndCapture", {end_capture, 0}}, {"EventRecord", {record, 1}},
      {"EventRecordWithFlags", {.kind = record, .stream = 1, .has_more = true}},
      {"StreamWaitEvent", {.kind = stream_wait, .stream = 0, .has_more = true}},
      {"EventSynchronize", {wait_event}}, {"EventQuery", {ask_event}}, {"EventElapsedTime", {time_events}},
      {"StreamSynchronize", {wait_stream, 0}}, {"StreamQuery", {ask_stream, 0}}, {"CtxSynchronize", {wait_context}},
      {"StreamCreate", {new_stream}}, {"StreamCreateWithPriority", {new_stream}}, {"GreenCtxStreamCreate", {new_green_stream}},
      {"MemAlloc", {allocate}}, {"MemAllocAsync", {allocate, 2}},
      {"MemAllocFromPoolAsync", {allocate, 3}}, {"MemAllocPitch", {allocate_rows}},
      {"MemAllocManaged", {allocate_managed}}, {"MemAllocHost", {allocate_pinned}},
      {"MemHostAlloc", {allocate_pinned}}, {"MemHostRegister", {pin}}, {"MemMap", {map}}, {"MemFree", {free}},
      {"MemFreeAsync", {free, 1}}, {"MemFreeHost", {free}}, {"MemHostUnregister", {free}}, {"MemUnmap", {unmap}},
      {"GraphExecUpdate", {update_graph}}, {"GraphDestroy", {destroy_graph}}, {"IpcGetMemHandle", {share}},
      {"IpcOpenMemHandle", {share}}, {"MemExportToShareableHandle", {share}}, {"MemImportFromShareableHandle", {share}},
      {"MemPoolExportPointer", {share}}, {"MemPoolImportPointer", {share}}, {"ImportExternalMemory", {share}},
      {"GraphicsMapResources", {share}}, {"PointerSetAttribute", {share}},
      // clang-format on
  });
  std::string_view name = full_name.substr(0, full_name.find('_')).substr(2);
  const bool is_second_version = full_name.find("_v2") != name.npos;
  DriverRole role;
  if (const auto* const found =
          std::ranges::find(kRoles, name, &std::pair<std::string_view, DriverRole>::first);
      found != kRoles.end()) {
    role = found->second;
  } else if (name.starts_with("Memcpy") || name.starts_with("Memset")) {
    const bool is_async = name.ends_with("Async");
    role = role_of_transfer(name.substr(6, name.size() - (is_async ? 11 : 6)),
                            name.starts_with("Memset"), is_second_version);
    if (!is_async) role.stream = DriverRole::kLegacyStream;
  } else if (name.starts_with("GraphInstantiate")) {
    role = {instantiate};
  } else if (name.starts_with("GraphAdd") || name.starts_with("GraphRemove") ||
             name == "GraphDestroyNode" ||
             (name.starts_with("Graph") && name.find("NodeSet") != name.npos)) {
    role = {edit_graph};
  }
  role.has_more = role.has_more || (role.kind == wait_context && is_second_version);
  role.is_per_thread = full_name.ends_with("_ptsz") || full_name.ends_with("_ptds");
  return role;
}

}  // namespace syncscope::recorder
