#include "app/capture/capturer.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cctype>
#include <cstdio>
#include <utility>

#include "app/audit/call_arguments.h"
#include "app/capture/driver_check.h"
#include "core/io/plan_file.h"
#include "core/model/format.h"
#include "core/os/files.h"

namespace syncscope::capture {
namespace {

using recorder::argument;
using recorder::result_in;

constexpr Bytes kMostForAllCaptures{32 * kGi};

/// A longer file would end the program with SIGXFSZ.
Bytes largest_file() {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  return {limit.rlim_cur - std::min<Size>(limit.rlim_cur, 4 * kMi)};
}

bool is_captured(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  SYNCSCOPE_DRIVER(cuStreamIsCapturing)(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

std::string as_clause(std::string sentence) {
  if (!sentence.ends_with('.')) return sentence;
  sentence.pop_back();
  sentence[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(sentence[0])));
  return sentence;
}

}  // namespace

/// What the thread has to finish when its call returns.
struct Capturer::Pending {
  Pending(Capturer& owner, const CUpti_CallbackData& call)
      : held(owner.recorder_, owner.driver_lock, owner.resources, call) {}

  HeldCall held;
  std::optional<Wanted> launch;
  std::shared_ptr<const Graph> graph;
  std::optional<ProgramGraph::Muted> muted;
};

thread_local std::unique_ptr<Capturer::Pending> Capturer::pending_;

Capturer::Capturer(const RecorderHooks& recorder, std::filesystem::path folder)
    : recorder_(recorder),
      folder_(std::move(folder)),
      room_(std::min(Bytes{space(folder_).available / 2}, kMostForAllCaptures)),
      picker_(parse_plan(read_text_file(folder_ / wire::kCapturePlan))) {}

Capturer::Kernel& Capturer::kernel_of(CUfunction handle, const char* symbol) {
  const auto [known, is_new] = kernels_.try_emplace(handle);
  if (is_new || known->second.symbol != symbol) known->second = {picker_.id_of(symbol), symbol};
  return known->second;
}

void Capturer::note_unload(std::uint32_t module) {
  modules.note_unload(module);
  const std::lock_guard lock(mutex_);
  kernels_.clear();
}

void Capturer::note_end_of(CUcontext context) {
  resources.note_end_of(context);
  const std::lock_guard lock(mutex_);
  stagings_.erase(context);
}

std::uint32_t Capturer::site_for(CallRole role, const CUpti_CallbackData& call) {
  std::unique_lock lock(mutex_);
  bool needs_site = false;
  if (is_launch(role) && call.symbolName) {
    needs_site = picker_.needs_site(
        kernel_of(LaunchCall(role, call.functionParams).handle(), call.symbolName).id);
  } else if (const auto graph = graphs_.find(argument<CUgraphExec>(call.functionParams, 0));
             role == CallRole::launches_graph && graph != graphs_.end()) {
    needs_site = std::ranges::any_of(graph->second->kernels, [&](const GraphKernel& one) {
      return picker_.needs_site(one.kernel.id);
    });
  }
  lock.unlock();
  return needs_site ? recorder_.site_of_launch() : 0;
}

std::optional<Capturer::Wanted> Capturer::count(const Kernel& kernel, const trace::Shape& shape,
                                                std::uint32_t site) {
  const std::optional<Pick> pick =
      picker_.count(kernel.id, shape, picker_.needs_site(kernel.id) ? site : 0);
  if (!pick) return std::nullopt;
  // A process id may come again in a long script, but not at the same time.
  return Wanted{.pick = *pick,
                .symbol = kernel.symbol,
                .file = folder_ / fmt::format("{}-{}-{}{}", getpid(), recorder_.now(), ++files_,
                                              kCaptureExtension)};
}

CapturedLaunch Capturer::head_of(const Wanted& wanted) {
  const auto& [grid, block, registers, shared_memory] = wanted.pick.group.first;
  return {.symbol = wanted.symbol,
          .grid = {grid.begin(), grid.end()},
          .block = {block.begin(), block.end()},
          .launch = wanted.pick.launch};
}

bool Capturer::attempt(Wanted& wanted, const std::function<void()>& part) {
  const std::int64_t began = recorder_.now();
  CapturedLaunch refused = head_of(wanted);
  try {
    part();
  } catch (const std::exception& error) {
    refused.refusal = as_clause(error.what());
    wanted.saver.reset();
  }
  {
    const std::lock_guard lock(mutex_);
    picker_.note_pause(wanted.pick, std::chrono::nanoseconds(recorder_.now() - began));
  }
  if (refused.refusal.empty()) return true;
  try {
    if (largest_file().count > 0) CaptureWriter(wanted.file, {}).finish(refused);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // The report then says only that it was not captured.
  }
  return false;
}

void Capturer::save_before(Wanted& wanted, const LaunchCall& call, CUcontext context,
                           bool is_in_graph) {
  attempt(wanted, [&] {
    if (room_ < Bytes{16 * kMi})
      throw Refusal("earlier captures have used up the room in the temporary folder");
    MemoryMap map = resources.memory();
    // A graph keeps the addresses of blocks that have been freed and cut up again since.
    if (is_in_graph) map.pool_blocks.clear();
    const Staging& staging =
        stagings_.try_emplace(context, context, recorder_.ignore_thread).first->second;
    wanted.saver = std::make_unique<LaunchSaver>(
        head_of(wanted), call, modules, resources, std::move(map), staging, wanted.file,
        std::min({kLargestCapture, room_, largest_file()}));
  });
}

void Capturer::save_after(Wanted& wanted, HeldCall& held) {
  attempt(wanted, [&] {
    held.drain();
    held.pause();
    if (wanted.saver) room_.count -= std::min(room_, wanted.saver->finish()).count;
    wanted.saver.reset();
  });
}

void Capturer::enter_launch(const LaunchCall& call, const CUpti_CallbackData& data,
                            std::uint32_t site) {
  // A launch into a stream that is being captured does not run.
  if (resources.is_capturing() && is_captured(call.stream())) return;
  std::unique_lock lock(mutex_);
  std::optional<Wanted> wanted =
      count(kernel_of(call.handle(), data.symbolName), call.shape(), site);
  lock.unlock();
  if (!wanted) return;
  if (!attempt(*wanted, [&] { pending_ = std::make_unique<Pending>(*this, data); })) {
    lock.lock();
    return picker_.try_again(wanted->pick);
  }
  // Loading its code is the program's own time.
  if (attempt(*wanted, [&] { call.function(); })) {
    pending_->held.pause();
    save_before(*wanted, call, data.context, false);
  }
  if (!wanted->saver) return pending_.reset();
  pending_->held.resume(wanted->file.filename());
  pending_->launch = std::move(wanted);
}

void Capturer::enter_graph(const CUpti_CallbackData& data, bool is_per_thread, std::uint32_t site) {
  std::unique_lock lock(mutex_);
  const auto found = graphs_.find(argument<CUgraphExec>(data.functionParams, 0));
  if (found == graphs_.end()) return;
  const std::shared_ptr<const Graph> graph = found->second;
  std::vector<Wanted> all;
  for (const GraphKernel& one : graph->kernels) {
    std::optional<Wanted> wanted = count(one.kernel, one.shape, site);
    // Running the whole graph in stages is too dear for a second capture of a kernel.
    if (!wanted || wanted->pick.is_extra) continue;
    all.emplace_back(*std::move(wanted)).node = one.node;
  }
  lock.unlock();
  if (all.empty()) return;

  auto* stream = argument<CUstream>(data.functionParams, 1);
  if (!stream) stream = is_per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  try {
    if (!graph->obstacle.empty()) throw Refusal(graph->obstacle);
    pending_ = std::make_unique<Pending>(*this, data);
    pending_->graph = graph;
    run_in_stages(*graph, all, stream, data);
  } catch (const std::exception& error) {
    pending_.reset();
    for (Wanted& wanted : all) attempt(wanted, [&] { throw Refusal(error.what()); });
    lock.lock();
    for (const Wanted& wanted : all) picker_.try_again(wanted.pick);
  }
}

/// It throws only while none of the graph has run.
void Capturer::run_in_stages(const Graph& graph, std::vector<Wanted>& all, CUstream stream,
                             const CUpti_CallbackData& data) {
  HeldCall& held = pending_->held;
  auto* const launch = SYNCSCOPE_DRIVER(cuGraphLaunch);
  held.pause();
  const std::vector<RunnableHandle> stages = graph.stages();
  pending_->muted.emplace(graph);

  auto wanted = all.begin();
  for (std::size_t node = 0; node < stages.size(); ++node) {
    Wanted* const its = wanted != all.end() && wanted->node == node ? &*wanted++ : nullptr;
    // The GPU is busy only if an earlier stage never ended.
    if (its && attempt(*its, [&] { held.drain(); })) {
      attempt(*its,
              [&] { save_before(*its, LaunchCall(graph.nodes()[node]), data.context, true); });
    }
    held.resume(its ? its->file.filename().string() : "");
    if (launch(stages[node].get(), stream) != CUDA_SUCCESS &&
        SYNCSCOPE_DRIVER(cuCtxSynchronize)() == CUDA_SUCCESS) {
      static_cast<void>(std::fputs("SyncScope could not launch a part of a CUDA graph.\n", stderr));
      std::abort();
    }
    if (its && its->saver) save_after(*its, held);
    try {
      held.drain();
    } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch)
      // The rest must run all the same.
    }
    // The next stage's preparation and the muted launch are no work of the program's.
    held.pause();
  }
}

void Capturer::enter(CallRole role, bool is_per_thread, const CUpti_CallbackData& call,
                     std::uint32_t site) {
  if (role == CallRole::loads_module) LoadedModules::before_load();
  if (!call.context) return;
  if (role == CallRole::launches_graph) enter_graph(call, is_per_thread, site);
  if (is_launch(role) && call.symbolName) enter_launch({role, call.functionParams}, call, site);
}

void Capturer::identify_module(const LaunchCall& call, const std::string& symbol) {
  CUmodule module = nullptr;
  SYNCSCOPE_REQUIRE(cuFuncGetModule, &module, call.function());
  modules.cubin_of(module, symbol);
}

void Capturer::note_graph(CUgraphExec runnable, CUgraph original) {
  auto* const name_of_function =
      need_driver_call<CUresult(const char**, CUfunction)>("cuFuncGetName");
  const auto graph = std::make_shared<Graph>(runnable, original);
  for (std::size_t i = 0; i < graph->nodes().size(); ++i) {
    if (!ProgramGraph::is_kernel(graph->nodes()[i])) continue;
    const LaunchCall call(graph->nodes()[i]);
    const char* symbol = nullptr;
    require_success(name_of_function(&symbol, call.function()), "cuFuncGetName");
    const std::lock_guard lock(mutex_);
    graph->kernels.push_back({i, {picker_.id_of(symbol), symbol}, call.shape()});
  }
  const std::lock_guard lock(mutex_);
  // An update keeps the nodes that were disabled as they are.
  if (graphs_.contains(runnable) && graph->obstacle.empty())
    graph->obstacle = graphs_[runnable]->obstacle;
  graphs_[runnable] = graph;
}

void Capturer::leave(CallRole role, const CUpti_CallbackData& call, bool has_succeeded) {
  if (const std::unique_ptr<Pending> pending = std::move(pending_); pending && pending->launch) {
    if (has_succeeded) save_after(*pending->launch, pending->held);
    if (!has_succeeded) attempt(*pending->launch, [] { throw Refusal("its launch failed"); });
  } else if (pending) {
    pending->held.drain();
  }
  resources.note_call(role, call.functionParams, call.context, has_succeeded);
  if (has_succeeded && role != CallRole::other && role < CallRole::allocates) note_code(role, call);
}

/// Follows the modules and the graphs that launches refer to.
void Capturer::note_code(CallRole role, const CUpti_CallbackData& call) {
  using enum CallRole;
  const void* const arguments = call.functionParams;
  if (role == loads_module) return modules.after_load(result_in<CUmodule>(arguments, 0));

  auto* const runnable = role == builds_graph ? result_in<CUgraphExec>(arguments, 0)
                                              : argument<CUgraphExec>(arguments, 0);
  std::unique_lock lock(mutex_);
  if (role == ends_graph || role == builds_graph) graphs_.erase(runnable);
  if (role == changes_graph && graphs_.contains(runnable))
    graphs_[runnable]->obstacle = "the program changes nodes of its graph after instantiating it";
  if (is_launch(role) && call.symbolName) {
    const LaunchCall launch(role, arguments);
    if (std::exchange(kernel_of(launch.handle(), call.symbolName).has_run, true)) return;
    lock.unlock();
    identify_module(launch, call.symbolName);
  } else if (role == builds_graph || role == updates_graph) {
    // If the new graph cannot be read, the old copy must not be run in its place.
    const std::shared_ptr<Graph> old = graphs_.contains(runnable) ? graphs_[runnable] : nullptr;
    lock.unlock();
    try {
      note_graph(runnable, argument<CUgraph>(arguments, 1));
    } catch (const std::exception& error) {
      if (old) old->obstacle = error.what();
    }
  }
}

}  // namespace syncscope::capture
