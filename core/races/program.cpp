#include "core/races/program.h"

#include "core/trace/callers.h"
#include "core/trace/libraries.h"

namespace syncscope::races {

using trace::Operation;
using wire::OpKind;

namespace {

/// NVIDIA's libraries have streams and pinned memory of their own, which they order in ways that
/// CUDA does not document.
bool is_in_cuda_library(const trace::ProcessTrace& process, trace::SiteId site) {
  return std::ranges::any_of(process.sites[site], [&](const trace::Frame& frame) {
    return trace::has_piece(trace::last_part(process.names[frame.module]),
                            {"libcudnn", "libcublas", "libcufft", "libcusolver", "libcusparse",
                             "libcurand", "libnccl"});
  });
}

}  // namespace

/// Numbers the streams and their work, unrolls graphs, and puts the reads of timers in between.
class Program::Builder {
 public:
  explicit Builder(const trace::ProcessTrace& process) : process_(process) {
    std::map<trace::SiteId, bool> is_own;
    for (const trace::ThreadTrace& thread : process.threads) {
      for (const trace::Read& read : thread.reads) {
        const auto [known, is_new] = is_own.try_emplace(read.site);
        if (is_new) known->second = !trace::clock_read_frames(process, read.site).empty();
        if (known->second && !read.is_no_timer) reads_.push_back(&read);
      }
    }
    std::ranges::stable_sort(reads_, std::greater(), &trace::Read::at);
  }

  std::vector<ProgramAction> build(const std::vector<Operation>& operations) && {
    actions_.reserve(operations.size() + reads_.size());
    for (const Operation& operation : operations) {
      if (operation.kind == OpKind::wait_event && (operation.flags & wire::kIsTimed) != 0)
        timed_events_.insert(operation.handle);
    }
    for (const Operation& operation : operations) {
      add_reads_until(trace::Time{operation.at});
      add_operation(operation);
    }
    add_reads_until(trace::Time::max());
    return std::move(actions_);
  }

 private:
  struct Graph {
    std::vector<const Operation*> nodes;
    bool is_changed = false;
  };

  /// No event of the program's has an odd handle.
  static constexpr std::uint64_t kOwnEvent = 1;

  void add_reads_until(trace::Time time) {
    for (; !reads_.empty() && reads_.back()->at < time; reads_.pop_back()) {
      if (actions_.empty() || !actions_.back().read)
        actions_.push_back({{{.kind = OpKind::opaque}}, nullptr, {}, 0, reads_.back()});
    }
  }

  /// A graph's branches have streams of their own.
  StreamId stream_of(std::uint32_t recorded, std::uint64_t graph = 0) {
    if (recorded == 0) return kHost;
    const auto [known, is_new] = streams_.try_emplace({recorded, graph}, counts_.size());
    if (is_new) counts_.push_back(0);
    return known->second;
  }

  void add(const Operation& operation, StreamId stream, OpKind kind) {
    ProgramAction& action =
        actions_.emplace_back(ProgramAction{{operation}, &operation, operation.accesses});
    action.stream = stream;
    action.kind = kind;
    if (kind != OpKind::new_stream && libraries_streams_.contains(operation.stream))
      action.flags |= wire::kIsGated;
    const bool is_work = (kind >= OpKind::kernel && kind <= OpKind::opaque) ||
                         kind == OpKind::allocate || kind == OpKind::free ||
                         kind == OpKind::launch_graph;
    // An event has a time only once its record has run, so that counts as work.
    const bool is_timed = kind == OpKind::record && operation.kind == kind &&
                          timed_events_.contains(operation.handle);
    if ((is_work || is_timed) && stream != kHost) action.count = ++counts_[stream];
  }

  void add_edge(const Operation& launch, StreamId from, StreamId to) {
    for (const auto& [stream, kind] :
         {std::pair{from, OpKind::record}, {to, OpKind::stream_wait}}) {
      add(launch, stream, kind);
      actions_.back().handle = kOwnEvent;
    }
  }

  void unroll(const Operation& launch, const Graph& graph) {
    const StreamId home = stream_of(launch.stream);
    std::map<std::uint32_t, StreamId> branches;
    for (const Operation* node : graph.nodes) branches[node->stream] = home;
    if (branches.size() > 1) {
      for (auto& [recorded, stream] : branches)
        add_edge(launch, home, stream = stream_of(recorded, launch.handle));
    }
    for (const Operation* node : graph.nodes) {
      add(*node, branches[node->stream],
          node->kind == OpKind::launch_graph ? OpKind::opaque : node->kind);
      ProgramAction& action = actions_.back();
      action.is_node = true;
      action.at = launch.at;
      action.correlation = launch.correlation;
      action.flags |= launch.flags;
      if ((action.kind == OpKind::record || action.kind == OpKind::stream_wait) &&
          !action.has(wire::kIsExternal))
        action.handle |= kOwnEvent;
    }
    for (const auto& [recorded, stream] : branches) {
      if (stream != home) add_edge(launch, stream, home);
    }
  }

  void add_launch(const Operation& launch) {
    constexpr std::size_t kMostActions = 4'000'000;
    const Graph& graph = runnable_[launch.handle];
    const bool is_known =
        !graph.is_changed && !graph.nodes.empty() && actions_.size() < kMostActions;
    if (is_known) unroll(launch, graph);
    add(launch, stream_of(launch.stream), is_known ? OpKind::launch_graph : OpKind::opaque);
  }

  void forget(std::uint64_t graph) {
    if (graph != 0) return static_cast<void>(captured_.erase(graph));
    for (auto* graphs : {&captured_, &runnable_}) {
      for (auto& [handle, one] : *graphs) one.is_changed = true;
    }
  }

  void add_watch_event(const Operation& operation) {
    const auto copy = copies_.find(operation.handle);
    if (copy == copies_.end()) return;
    if ((operation.flags & wire::kIsPolling) != 0) {
      actions_[copy->second].flags |= wire::kIsPolling;
      return;
    }
    add(operation, kHost, operation.kind);
    actions_.back().copy = copy->second;
  }

  void add_operation(const Operation& operation) {
    if (operation.kind == OpKind::new_stream && is_in_cuda_library(process_, operation.site))
      libraries_streams_.insert(operation.stream);
    if (operation.kind == OpKind::instantiate) {
      runnable_[operation.handle] = captured_[operation.graph];
    } else if (operation.kind == OpKind::forget_graph) {
      forget(operation.graph);
    } else if (operation.graph != 0) {
      captured_[operation.graph].nodes.push_back(&operation);
    } else if (operation.kind == OpKind::host_access || operation.kind == OpKind::unwatched) {
      add_watch_event(operation);
    } else if (operation.kind == OpKind::launch_graph) {
      add_launch(operation);
      copies_[operation.sequence] = actions_.size() - 1;
    } else if (operation.kind != OpKind::allocate || operation.stream != 0) {
      add(operation, stream_of(operation.stream), operation.kind);
      if (operation.kind == OpKind::copy || operation.kind == OpKind::memset)
        copies_[operation.sequence] = actions_.size() - 1;
    }
  }

  const trace::ProcessTrace& process_;
  std::set<std::uint32_t> libraries_streams_;
  std::set<std::uint64_t> timed_events_;
  std::vector<ProgramAction> actions_;
  std::vector<const trace::Read*> reads_;  ///< The next is the last.
  std::map<std::pair<std::uint32_t, std::uint64_t>, StreamId> streams_;
  std::vector<std::uint32_t> counts_{0};
  std::map<std::uint64_t, Graph> captured_;
  std::map<std::uint64_t, Graph> runnable_;
  std::unordered_map<std::uint64_t, std::size_t> copies_;  ///< By their sequence numbers.
};

bool Program::is_seen_by_host(const ProgramAction& action) const {
  const auto is_shared = [&](const wire::Access& access) {
    if (access.memory != wire::MemoryKind::pinned || action.kind != OpKind::kernel)
      return access.memory == wire::MemoryKind::managed;
    const Operation* const allocation = allocation_of(access.block);
    return !allocation || !is_in_cuda_library(process_, allocation->site);
  };
  return action.count != 0 &&
         (action.kind == OpKind::host_function || action.has(wire::kIsPolling) ||
          std::ranges::any_of(action.accesses, is_shared));
}

Program::Program(const trace::ProcessTrace& process)
    : process_(process), actions_(Builder(process).build(process.operations)) {
  for (const trace::ThreadTrace& thread : process.threads) {
    for (const trace::Call& call : thread.calls) calls_[call.correlation] = &call;
  }
  for (const trace::Work& work : process.work) work_.emplace(work.correlation, &work);
  for (const Operation& operation : process.operations) note_blocks(operation);
  for (ProgramAction& action : actions_) {
    action.is_seen_by_host = is_seen_by_host(action);
    // PyTorch sets its random seeds on the capturing stream, and counts on the time that a capture
    // takes.
    const trace::Site& site = process.sites[action.kind == OpKind::kernel ? site_of(action) : 0];
    if (!site.empty() && process.names[site.front().function] == "capture_begin")
      action.flags |= wire::kIsGated;
  }
}

void Program::note_blocks(const Operation& operation) {
  for (const wire::Access& access : operation.accesses) {
    if (access.block == 0 || operation.kind > OpKind::allocate) continue;
    BlockUse& block = blocks_[access.block];
    if (operation.kind == OpKind::allocate) {
      block.allocation = &operation;
      continue;
    }
    if (!block.first_use) block.first_use = &operation;
    if (is_known_write(access.use)) {
      block = {block.allocation, block.first_use, std::min(block.first_end, access.end),
               std::max(block.last_begin, access.begin), std::max(block.last_end, access.end)};
    } else if (operation.kind == OpKind::kernel && block.allocation &&
               access.begin > block.allocation->accesses.front().begin) {
      inner_pointers_.emplace(operation.handle, access.block, access.begin);
    }
  }
}

const trace::Call* Program::call_of(const ProgramAction& action) const {
  const auto found = calls_.find(action.correlation);
  return found != calls_.end() && action.correlation != 0 ? found->second : nullptr;
}

const trace::Work* Program::work_of(const ProgramAction& action) const {
  const trace::Work* last = nullptr;
  for (auto [work, end] = work_.equal_range(action.correlation); work != end; ++work) {
    if (action.count != 0 && (!last || work->second->end > last->end)) last = work->second;
  }
  return last;
}

trace::SiteId Program::site_of(const Operation& operation) const {
  const auto call = calls_.find(operation.correlation);
  return operation.correlation == 0 || call == calls_.end() ? operation.site : call->second->site;
}

trace::SiteId Program::site_of(const ProgramAction& action) const {
  return action.read ? action.read->site : site_of(*action.source);
}

const Operation* Program::allocation_of(std::uint32_t block) const {
  const auto found = blocks_.find(block);
  return found != blocks_.end() ? found->second.allocation : nullptr;
}

std::uint64_t Program::end_of_pointer(const ProgramAction& kernel,
                                      const wire::Access& access) const {
  std::uint64_t end = access.end;
  if (const auto block = blocks_.find(access.block);
      block != blocks_.end() && block->second.last_end > access.begin)
    end = std::min(end, block->second.last_end);
  const auto next = inner_pointers_.upper_bound({kernel.handle, access.block, access.begin});
  if (next == inner_pointers_.end()) return end;
  const auto& [code, block, address] = *next;
  return code == kernel.handle && block == access.block ? std::min(end, address) : end;
}

bool Program::is_first_use(const ProgramAction& action, const wire::Access& access) const {
  const auto block = blocks_.find(access.block);
  return block != blocks_.end() && block->second.first_use == action.source &&
         access.memory == wire::MemoryKind::device;
}

bool Program::is_one_of_several_parts(const wire::Access& write) const {
  const auto block = blocks_.find(write.block);
  return block != blocks_.end() &&
         (block->second.first_end <= write.begin || block->second.last_begin >= write.end);
}

}  // namespace syncscope::races
