#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/races/driver_operations.h"

#include <functional>
#include <map>
#include <mutex>

#include "app/audit/call_arguments.h"
#include "app/audit/launch_arguments.h"
#include "app/audit/races/driver_roles.h"
#include "app/audit/races/host_faults.h"
#include "app/audit/races/kernel_accesses.h"
#include "app/audit/races/known_streams.h"
#include "app/audit/races/memory_map.h"
#include "app/audit/races/operation_log.h"
#include "app/audit/races/write_probe.h"
#include "app/audit/torch_operators.h"
#include "core/model/cuda_call_names.h"

namespace syncscope::recorder {
namespace {

using wire::MemoryKind;
using wire::OpKind;

constinit std::array<std::pair<DriverRole, Signature>, 2048> driver_roles{};

/// The pinned sides of the copies in each graph, and in each executable graph.
struct GraphCopies {
  std::mutex mutex;
  std::map<std::uint64_t, std::vector<wire::Access>> by_handle;
};

/// Never freed: the program's threads may run on while it exits.
GraphCopies& graph_copies() {
  static auto* const all = new GraphCopies;
  return *all;
}

/// A pageable source is usually staged before its call returns.
bool needs_watch(const wire::Access& access, bool reads_late) {
  return access.use != wire::Use::possible &&
         (access.memory == MemoryKind::pinned || (access.memory == MemoryKind::pageable &&
                                                  (reads_late || access.use == wire::Use::write)));
}

bool is_registered(const wire::Access& access) {
  return access.memory == MemoryKind::pinned &&
         block_at(access.begin).value_or(Block{}).is_registered;
}

class DriverCall {
 public:
  DriverCall(CUpti_CallbackId id, const CUpti_CallbackData& data)
      : role_(driver_roles[id].first), signature_(driver_roles[id].second), data_(data) {}

  void enter() {
    if (role_.kind == DriverRole::begin_capture) count_captures(1);
    if (role_.kind <= DriverRole::begin_capture) wait_for_probe();
    if (role_.kind == DriverRole::launch)
      begin_launch(signature_, data_, op_on_stream(OpKind::kernel));
    // Now, since another thread may be given its addresses before the call returns.
    if (role_.kind == DriverRole::free) free_block();
    if (role_.kind == DriverRole::end_capture) is_ending_capture = op_on_stream({}).graph != 0;
  }

  void exit() {
    const bool has_worked = argument<CUresult>(data_.functionReturnValue, 0) == CUDA_SUCCESS;
    if (role_.kind == DriverRole::launch) {
      wire::Op op = op_on_stream(OpKind::kernel);
      std::vector<wire::Access> accesses = end_launch(data_, op);
      if (has_worked) write_work(op, std::move(accesses));
    }
    if (role_.kind <= DriverRole::launch_graph) note_queued_work();
    if (role_.kind >= DriverRole::host_function && role_.kind <= DriverRole::launch_graph)
      note_work_that_may_poll();
    const bool was_ending =
        role_.kind == DriverRole::end_capture && (has_worked || is_ending_capture);
    if (was_ending || (role_.kind == DriverRole::begin_capture && !has_worked)) count_captures(-1);
    if (!has_worked) return;
    note_work();
    note_order();
    note_memory();
    note_graph();
  }

 private:
  std::uint64_t word(std::size_t index) const { return argument(data_.functionParams, index); }
  std::uint64_t context() const { return reinterpret_cast<std::uint64_t>(data_.context); }

  wire::Op op_of(OpKind kind, std::uint64_t handle = 0, std::uint32_t flags = 0) const {
    return {.handle = handle, .correlation = data_.correlationId, .flags = flags, .kind = kind};
  }

  wire::Op op_on_stream(OpKind kind, std::uint64_t handle = 0, std::uint32_t flags = 0) {
    wire::Op op = op_of(kind, handle, flags);
    CUstream stream = nullptr;
    if (role_.kind == DriverRole::launch) {
      stream = stream_of_launch(signature_, data_.functionParams);
    } else if (role_.stream == DriverRole::kNoStream) {
      return op;
    } else if (role_.stream != DriverRole::kLegacyStream) {
      stream = argument<CUstream>(data_.functionParams, role_.stream);
    }
    if (!stream) stream = role_.is_per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    const KnownStream known = known_stream(data_.context, stream, role_.kind == DriverRole::gate);
    op.stream = known.id;
    op.graph = known.graph;
    if (known.is_gated) op.flags |= wire::kIsGated;
    return op;
  }

  static std::uint64_t write_work(wire::Op op, std::vector<wire::Access> accesses) {
    if (accesses.size() > wire::kMostAccesses) op.flags |= wire::kReachesFurther;
    return write_operation(op, accesses);
  }

  void note_transfer() {
    const bool is_copy = role_.kind == DriverRole::copy;
    std::vector<wire::Access> accesses =
        copy_accesses(role_.extent, role_.element, data_.functionParams);
    const auto has = [&](MemoryKind memory) {
      return std::ranges::count(accesses, memory, &wire::Access::memory) > 0;
    };
    const bool reads_late =
        role_.extent == Extent::batch && is_batch_read_late(data_.functionParams);
    const auto is_watched = [&](const wire::Access& access) {
      return needs_watch(access, reads_late);
    };
    const bool has_host_side = std::ranges::any_of(accesses, is_watched);
    const bool blocks = role_.stream == DriverRole::kLegacyStream;
    const bool is_staged = blocks && !has_host_side && has(MemoryKind::pageable);
    const wire::Op op =
        op_on_stream(is_copy ? OpKind::copy : OpKind::memset, 0,
                     (is_staged ? wire::kIsStaged : 0) | (reads_late ? wire::kReadsLate : 0) |
                         (std::ranges::any_of(accesses, is_registered) ? wire::kMayBeShared : 0));
    const wire::Op wait = op_on_stream(OpKind::wait_stream, 0, wire::kIsImplicit);
    if (is_staged) write_operation(wait);
    const std::uint64_t sequence = write_work(op, accesses);
    if (blocks) {
      if (has_host_side || has(MemoryKind::managed)) write_operation(wait);
      return;
    }
    std::erase_if(accesses, std::not_fn(is_watched));
    if (op.graph == 0) {
      for (const wire::Access& access : accesses) watch_host_side({access, sequence}, op.stream);
      return;
    }
    const std::lock_guard lock(graph_copies().mutex);
    std::ranges::copy(accesses, std::back_inserter(graph_copies().by_handle[op.graph]));
  }

  void note_work() {
    switch (role_.kind) {
      case DriverRole::copy:
      case DriverRole::memset:
        return note_transfer();
      case DriverRole::opaque:
        write_operation(op_on_stream(OpKind::opaque));
        if (role_.stream == DriverRole::kLegacyStream)
          write_operation(op_on_stream(OpKind::wait_stream, 0, wire::kIsImplicit));
        return;
      case DriverRole::gate:
      case DriverRole::host_function:
        write_operation(op_on_stream(OpKind::host_function));
        return;
      default:
        return;
    }
  }

  void note_order() {
    const auto external = [&] {
      return role_.has_more && (argument<unsigned>(data_.functionParams, 2) & 1U) != 0
                 ? wire::kIsExternal
                 : 0;
    };
    const bool asks = role_.kind == DriverRole::ask_event || role_.kind == DriverRole::ask_stream;
    const std::uint32_t query =
        asks ? wire::kIsQuery | (open_operator_site() != 0 ? wire::kInOperator : 0) : 0;
    switch (role_.kind) {
      case DriverRole::new_stream:
      case DriverRole::new_green_stream:
        return note_new_stream(
            data_.context, result_in<CUstream>(data_.functionParams, 0),
            argument<unsigned>(data_.functionParams, role_.kind == DriverRole::new_stream ? 1 : 2));
      case DriverRole::record:
        write_operation(op_on_stream(OpKind::record, word(0), external()));
        return;
      case DriverRole::stream_wait:
        write_operation(op_on_stream(OpKind::stream_wait, word(1), external()));
        return;
      case DriverRole::wait_event:
      case DriverRole::ask_event:
        write_operation(op_of(OpKind::wait_event, word(0), query));
        return;
      case DriverRole::time_events:
        for (const std::size_t index : {1U, 2U})
          write_operation(op_of(OpKind::wait_event, word(index), wire::kIsQuery | wire::kIsTimed));
        return;
      case DriverRole::wait_stream:
      case DriverRole::ask_stream: {
        const wire::Op op = op_on_stream(OpKind::wait_stream, 0, query);
        write_operation(op);
        return end_stepping(op.stream);
      }
      case DriverRole::wait_context:
        write_operation(
            op_of(OpKind::wait_context, role_.has_more && word(0) != 0 ? word(0) : context()));
        return end_stepping({});
      default:
        return;
    }
  }

  void add_block(Block block, std::uint64_t bytes) {
    if (bytes == 0) return;
    block.end = block.begin + bytes;
    block.context = data_.context;
    block.is_stream_ordered = role_.stream != DriverRole::kNoStream;
    if (block.memory == MemoryKind::pinned) expect_watches();
    // Its call has only the script's line, and not the library that wants the memory.
    const KnownStack* const stack =
        block.memory == MemoryKind::pinned ? whole_stack_of(SYNCSCOPE_CALLER) : nullptr;
    write_operation(op_on_stream(OpKind::allocate),
                    std::array{add_allocation(block).access(wire::Use::write)},
                    stack ? stack->site.id : 0);
  }

  /// cudaFree waits for the device first, unless the block came from cudaMallocAsync.
  void free_block() {
    const std::optional<Block> block = remove_allocation(word(0));
    const bool is_async = role_.stream != DriverRole::kNoStream;
    free_waits = !is_async && word(0) != 0 && !(block && block->is_stream_ordered);
    if (!block || (free_waits && block->memory != MemoryKind::pinned)) return;
    write_operation(op_on_stream(OpKind::free), std::array{block->access(wire::Use::write)});
    end_watches({block->begin, block->end});
  }

  void note_memory() {
    const auto made = [&] { return result_in(data_.functionParams, 0); };
    switch (role_.kind) {
      case DriverRole::allocate:
        return add_block({made()}, word(1));
      case DriverRole::allocate_rows:
        return add_block({made()}, result_in(data_.functionParams, 1) * word(3));
      case DriverRole::allocate_pinned:
        return add_block({.begin = made(), .memory = MemoryKind::pinned}, word(1));
      case DriverRole::pin: {
        constexpr unsigned kIsSpecial = CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY;
        return add_block(
            {.begin = word(0),
             .memory = MemoryKind::pinned,
             .is_registered = true,
             .has_own_protection = (argument<unsigned>(data_.functionParams, 2) & kIsSpecial) != 0},
            word(1));
      }
      case DriverRole::map:
        return add_block({word(0)}, word(1));
      case DriverRole::unmap:
        remove_allocation(word(0));
        return;
      case DriverRole::free:
        if (free_waits) write_operation(op_of(OpKind::wait_context, 0, wire::kIsImplicit));
        return;
      case DriverRole::allocate_managed:
        add_block({.begin = made(), .memory = MemoryKind::managed}, word(1));
        [[fallthrough]];
      case DriverRole::share:
        write_operation(op_of(OpKind::shares_memory));
        return;
      default:
        return;
    }
  }

  void note_graph() {
    if (role_.kind != DriverRole::launch_graph &&
        (role_.kind < DriverRole::instantiate || role_.kind > DriverRole::edit_graph))
      return;
    const std::lock_guard lock(graph_copies().mutex);
    auto& copies = graph_copies().by_handle;
    if (role_.kind == DriverRole::launch_graph) {
      const wire::Op op = op_on_stream(OpKind::launch_graph, word(0));
      const std::uint64_t sequence = write_operation(op);
      if (op.graph != 0) return;
      for (const wire::Access& access : copies[op.handle])
        watch_host_side({access, sequence}, op.stream);
    } else if (role_.kind == DriverRole::instantiate || role_.kind == DriverRole::update_graph) {
      wire::Op op = op_of(OpKind::instantiate, role_.kind == DriverRole::instantiate
                                                   ? result_in(data_.functionParams, 0)
                                                   : word(0));
      op.graph = word(1);
      write_operation(op);
      copies[op.handle] = copies[op.graph];
    } else {
      wire::Op op = op_of(OpKind::forget_graph);
      op.graph = role_.kind == DriverRole::destroy_graph ? word(0) : 0;
      write_operation(op);
      op.graph != 0 ? static_cast<void>(copies.erase(op.graph)) : copies.clear();
    }
  }

  // From a call's entry to its exit.
  static inline thread_local bool free_waits = false;
  static inline thread_local bool is_ending_capture = false;

  DriverRole role_;
  Signature signature_;
  const CUpti_CallbackData& data_;
};

}  // namespace

bool name_driver_call(CUpti_CallbackId id, const char* name) {
  if (id >= driver_roles.size() || !std::string_view(name).starts_with("cu")) return false;
  driver_roles[id] = {role_of_driver_call(name), signature_of(plain_call_name(name))};
  return driver_roles[id].first.kind != DriverRole::none;
}

void note_driver_call(CUpti_CallbackId id, const CUpti_CallbackData& data) {
  if (id >= driver_roles.size() || driver_roles[id].first.kind == DriverRole::none) return;
  DriverCall call(id, data);
  data.callbackSite == CUPTI_API_ENTER ? call.enter() : call.exit();
}

void note_context_end(CUcontext context) {
  write_operation({.handle = reinterpret_cast<std::uint64_t>(context),
                   .flags = wire::kIsImplicit,
                   .kind = OpKind::wait_context});
  for (const Block& block : remove_allocations_of(context)) end_watches({block.begin, block.end});
  forget_streams_of(context);
  forget_probe_of(context);
}

}  // namespace syncscope::recorder

#endif
