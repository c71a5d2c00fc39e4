#pragma once

#include "app/audit/call_sites.h"
#include "core/trace/trace_format.h"

/// What a profile adds to the record of a CUDA call. All of these need an Entry.
namespace syncscope::recorder {

void start_profiling();

/// This one needs no Entry.
void note_call_start();

/// The kernel or the graph of a launch.
struct LaunchedCode {
  std::uint64_t handle = 0;
  const char* symbol = nullptr;
};

/// Gives the call its site and its origin, as far as they can be had now.
void locate_call(wire::Call& call, LaunchedCode code, Caller caller);

// The nodes of graphs, whose work has no call of its own.
/// The running call made it, and `locate_call` will say where that is.
void note_new_node(std::uint64_t node);
void note_cloned_node(std::uint64_t node, std::uint64_t original);

}  // namespace syncscope::recorder
