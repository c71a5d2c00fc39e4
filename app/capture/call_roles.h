#pragma once

#include <cstdint>
#include <string_view>

#include "core/model/cuda_call_names.h"
#include "core/trace/call_kinds.h"

namespace syncscope::capture {

/// What a call of the driver means for a capture, and how its arguments begin.
enum class CallRole : std::uint8_t {
  other,
  launches,
  launches_cooperatively,
  launches_by_config,
  launches_graph,      ///< (runnable, stream)
  builds_graph,        ///< (runnable*, graph)
  updates_graph,       ///< (runnable, graph)
  changes_graph,       ///< (runnable), of which it sets one node
  ends_graph,          ///< (runnable)
  loads_module,        ///< (module*)
  allocates,           ///< (pointer*, bytes)
  allocates_in_order,  ///< (pointer*, bytes), on a stream
  allocates_rows,      ///< (pointer*, pitch*, width, height)
  finds_variable,      ///< (pointer*, bytes*)
  registers,           ///< (pointer, bytes)
  maps,                ///< (pointer, bytes)
  frees,               ///< (pointer)
  unmaps,              ///< (pointer, bytes)
  begins_capture,
  ends_capture,
  makes_texture,  ///< Or a surface.
  ends_texture,
};

/// By name, since not every header has every call.
constexpr CallRole role_of_call(std::string_view name) {
  using enum CallRole;
  name = wire::without_prefix(plain_call_name(name));
  const auto is = [&](auto... words) { return ((name == words) || ...); };
  if (is("LaunchKernel")) return launches;
  if (is("LaunchCooperativeKernel")) return launches_cooperatively;
  if (is("LaunchKernelEx")) return launches_by_config;
  if (is("GraphLaunch")) return launches_graph;
  if (name.starts_with("GraphInstantiate")) return builds_graph;
  if (is("GraphExecUpdate")) return updates_graph;
  if (is("GraphExecDestroy")) return ends_graph;
  if (is("GraphNodeSetEnabled") || (name.starts_with("GraphExec") && name.find("Set") != name.npos))
    return changes_graph;
  if (name.starts_with("ModuleLoad")) return loads_module;
  if (is("MemAlloc", "MemAllocManaged", "MemAllocHost", "MemHostAlloc")) return allocates;
  if (is("MemAllocAsync", "MemAllocFromPoolAsync")) return allocates_in_order;
  if (is("MemAllocPitch")) return allocates_rows;
  if (is("ModuleGetGlobal", "LibraryGetGlobal", "LibraryGetManaged")) return finds_variable;
  if (is("MemHostRegister")) return registers;
  if (is("MemMap")) return maps;
  if (is("MemFree", "MemFreeAsync", "MemFreeHost", "MemHostUnregister")) return frees;
  if (is("MemUnmap")) return unmaps;
  if (name.starts_with("StreamBeginCapture")) return begins_capture;
  if (name.starts_with("StreamEndCapture")) return ends_capture;
  if (is("TexObjectCreate", "SurfObjectCreate")) return makes_texture;
  return is("TexObjectDestroy", "SurfObjectDestroy") ? ends_texture : other;
}

constexpr bool is_launch(CallRole role) {
  return role >= CallRole::launches && role <= CallRole::launches_by_config;
}

}  // namespace syncscope::capture
