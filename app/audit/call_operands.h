#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/trace/trace_format.h"

namespace syncscope::recorder {

/// How a function's arguments begin. Its runtime, driver and per-thread forms all agree in that.
enum class Signature : std::uint8_t {
  ignored,
  asks,                    ///< Whether work is done.
  makes_event,             ///< (event*)
  makes_event_with_flags,  ///< (event*, flags)
  takes_handle,            ///< (handle)
  times_events,            ///< (milliseconds*, event, event)
  ends_capture,            ///< (stream, graph*)
  builds_graph,            ///< (runnable*, graph)
  allocates,               ///< (pointer*, bytes)
  allocates_rows,          ///< (pointer*, pitch*, width, height)
  allocates_unknown,       ///< (handle*)
  launches,                ///< (kernel, grid, block)
  launches_cooperatively,  ///< The same.
  launches_by_config,      ///< (&{grid, block}, kernel)
  starts_profiler,
  stops_profiler,
  adds_node,  ///< To a graph.
};

constexpr bool launches_kernel(Signature signature) {
  return signature >= Signature::launches && signature <= Signature::launches_by_config;
}

/// `name` is a plain one, such as "cudaEventRecord".
Signature signature_of(std::string_view name);

/// Of a call that has returned. `arguments` is the struct in which CUPTI gives them.
std::optional<wire::Operands> operands_of(Signature signature, const void* arguments,
                                          bool has_succeeded);

/// The handle of a launch's kernel or graph. Zero for other work.
std::uint64_t launched_code(Signature signature, const void* arguments);

/// Frameworks record many events only to order their streams, and make those without a clock.
void note_new_event(Signature signature, const void* arguments);
bool may_time_with_event_in(const void* arguments);

}  // namespace syncscope::recorder
