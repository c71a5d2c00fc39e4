#include "app/audit/profiled_calls.h"

#include <utility>

#include "app/audit/annotations.h"
#include "app/audit/host_sampler.h"
#include "app/audit/nvtx_ranges.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"
#include "core/trace/hashing.h"

namespace syncscope::recorder {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local struct {
  std::uint64_t new_node;
  std::int64_t latest_end;  ///< Of its calls, once it has launched.
} profiled{};

/// An interpreter's stacks are too many to keep, and hold none of the user's lines.
constinit bool is_unhooked_python = false;

/// A library that compiles a kernel for each shape gives it a new handle, but the same name.
std::uint64_t identity_of(LaunchedCode code) {
  using Known = std::array<std::pair<std::uint64_t, std::uint64_t>, 1024>;
  // Never freed, since a thread may launch while it ends.
  static thread_local auto* const known = new Known;
  if (!code.symbol) return code.handle;
  auto& [handle, name] = (*known)[trace::mixed({code.handle}) % known->size()];
  if (std::exchange(handle, code.handle) != code.handle)
    name = std::hash<std::string_view>()(code.symbol);
  return name;
}

void annotate_call(wire::Call& call, LaunchedCode code) {
  // After this long, the time to check the line no longer matters.
  constexpr std::int64_t kLongPause = 2'000'000;
  const Annotation annotation = annotate_launch(code.handle != 0 ? identity_of(code) : call.name,
                                                call.start - profiled.latest_end > kLongPause);
  call.site = annotation.site;
  call.origin = annotation.origin;
  call.is_annotated = annotation.is_complete;
}

}  // namespace

void start_profiling() {
  is_unhooked_python = is_python_running() && !runs_script();
  if (runs_script() && now() >= request().from) start_annotating();
  start_sampler();
}

void locate_call(wire::Call& call, LaunchedCode code, Caller caller) {
  using wire::CallKind;
  const std::uint64_t node = std::exchange(profiled.new_node, 0);
  const bool is_wanted = node != 0 || request().covers(call.start);
  const bool queues_work = call.kind <= CallKind::fill;
  const KnownStack* stack = nullptr;
  if (!runs_script()) {
    stack = is_wanted && !is_unhooked_python ? whole_stack_of(caller) : nullptr;
    call.site = stack ? stack->site.id : 0;
  } else if (queues_work) {
    if (is_wanted) annotate_call(call, code);
  } else if (call.kind == CallKind::capture_end) {
    count_graph_captures(-1);
  } else if (call.kind == CallKind::capture_begin && call.error == 0) {
    count_graph_captures(1);
  }
  if (node != 0)
    write_whole(wire::Node{
        {.type = wire::Type::node, .id = innermost_range()}, node, 0, call.site, call.origin});
  if (!queues_work && profiled.latest_end == 0) return;
  profiled.latest_end = call.end;
  note_call_exit(call.end, stack);
}

void note_call_start() {
  if (profiled.latest_end != 0) note_call_entry();
}

void note_new_node(std::uint64_t node) { profiled.new_node = node; }

void note_cloned_node(std::uint64_t node, std::uint64_t original) {
  profiled.new_node = 0;
  write_whole(wire::Node{.id = node, .original = original});
}

}  // namespace syncscope::recorder
