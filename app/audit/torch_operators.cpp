// PyTorch tells its profiler of each operator through at::RecordFunction. The functions of that are
// found by their symbols, so one library serves every version and needs no PyTorch to build.

#include "app/audit/torch_operators.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>
#include <vector>

#include "app/audit/nvtx_ranges.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

struct RecordFunction;

/// An empty std::unique_ptr<at::ObserverContext>. Its destructor has it returned in memory, as that
/// is.
struct NoContext {
  void* pointer = nullptr;
  ~NoContext() { pointer = nullptr; }
};

/// at::RecordFunctionCallback
struct OperatorCallback {
  static constexpr std::size_t kFunctionScope = 0;
  static constexpr std::size_t kUserScope = 7;

  NoContext (*start)(const RecordFunction&);
  void (*end)(const RecordFunction&, void*);
  double probability = 1;
  std::array<bool, 10> scopes{};
  bool needs_inputs = false;
  bool needs_outputs = false;
  bool needs_ids = false;
};

/// __cxa_eh_globals
struct ExceptionCounts {
  void* caught;
  unsigned uncaught;
};

struct TorchApi {
  using Sizes = std::vector<std::vector<std::int64_t>>;

  PythonApi::Symbol find(const char* symbol) {
    void* const address = dlsym(library, symbol);
    is_whole = is_whole && address != nullptr;
    return {address};
  }

  void* library = nullptr;
  bool is_whole = true;
  std::uint64_t (*add_callback)(OperatorCallback) =
      find("_ZN2at17addGlobalCallbackENS_22RecordFunctionCallbackE");
  void (*disable)(std::uint64_t) = find("_ZN2at15disableCallbackEm");
  void (*enable)(std::uint64_t) = find("_ZN2at16reenableCallbackEm");
  const char* (*name)(const RecordFunction&) = find("_ZNK2at14RecordFunction4nameEv");
  std::uint64_t (*next_node_number)() = find("_ZN2at15sequence_number4peekEv");
  Sizes (*input_sizes)(const RecordFunction&,
                       bool) = find("_ZN5torch8profiler4impl10inputSizesERKN2at14RecordFunctionEb");
  /// Of the C++ library that PyTorch throws with, which is not ours.
  ExceptionCounts* (*exception_counts)() = find("__cxa_get_globals");

  std::uint32_t generation = file_generation();
  std::uint64_t callback = 0;
};

// Never freed: the program's threads may run on while it exits.
constinit std::atomic<const TorchApi*> torch_api = nullptr;
/// Counts how often operators were turned on.
constinit std::atomic<std::uint32_t> burst = 0;
/// Since the latest launch. A program that has turned to the CPU must not be slowed for ever.
constinit std::atomic<std::uint32_t> idle_operators = 0;
constexpr std::uint32_t kMostIdleOperators = 20'000;
// These serve an audit of races.
constinit std::atomic<std::uint32_t> latest_site = 0;
constinit std::atomic<std::uint64_t> forward_operators = 0;
constinit std::atomic<pthread_t> forward_thread = 0;  ///< The latest to launch for one.

/// The forward operator that made an autograd node, by the node's number.
struct Forward {
  std::atomic<long> number;
  std::atomic<ScriptPlace> place;
};
constinit std::array<Forward, 1 << 16> forwards{};

struct OpenOperator {
  const RecordFunction* function = nullptr;
  RunningOperator running;
  bool is_native = false;  ///< No script runs inside it.
  std::string shapes;
};

struct ThreadOperators {
  std::vector<OpenOperator> open;
  std::uint32_t burst = 0;  ///< Of the latest one.
  ScriptPlace latest_node;
  bool runs_backward = false;
  std::uint64_t forward_operators_seen = 0;
  std::uint64_t calls_seen = 0;
};

/// Never freed, since operators may run while their thread ends.
ThreadOperators& own_operators() {
  static thread_local auto* const operators = new ThreadOperators;
  return *operators;
}

/// "8192x768, 768x3072"
std::string shapes_of(const TorchApi& torch, const RecordFunction& function) {
  TorchApi::Sizes inputs;
  const unsigned uncaught = torch.exception_counts()->uncaught;
  try {
    inputs = torch.input_sizes(function, false);
  } catch (...) {
    // Symbolic and nested tensors have no plain sizes.
    torch.exception_counts()->uncaught = uncaught;
  }
  std::string text;
  for (const std::vector<std::int64_t>& sizes : inputs) {
    for (const char* before = text.empty() ? "" : ", "; const std::int64_t size : sizes)
      text += std::exchange(before, "x") + std::to_string(size);
  }
  return text;
}

/// -1 for a node that no operator made, such as one that accumulates gradients.
long running_node_number() {
  const ScriptLock lock;
  if (!lock) return -1;
  const PythonApi& api = start_python();
  static PythonObject* const kModule = api.intern("torch._C");
  static PythonObject* const kNode = api.intern("_current_autograd_node");
  static PythonObject* const kNumber = api.intern("_sequence_nr");
  return Reference::to(api, api.of_sys("modules"))[kModule]
      .attribute(kNode)()
      .attribute(kNumber)()
      .number();
}

RunningOperator start_of_node(std::uint32_t name, ThreadOperators& thread) {
  thread.runs_backward = true;
  if (const long number = running_node_number(); number >= 0) {
    const Forward& forward = forwards[static_cast<std::size_t>(number) % forwards.size()];
    thread.latest_node = forward.number == number ? forward.place.load() : ScriptPlace{};
  }
  return {thread.latest_node, name, name, 0, true, thread.latest_node.site != 0};
}

bool gives_up(const TorchApi& torch) {
  if (torch.generation == file_generation() && ++idle_operators < kMostIdleOperators) return false;
  torch.disable(torch.callback);
  return true;
}

/// A kernel's arguments have gaps, in which the pointers of earlier launches would be left over.
[[gnu::noinline]] void clear_unused_stack() {
  std::array<char, 48 << 10> stack;  // NOLINT(*-member-init): that is what follows.
  explicit_bzero(stack.data(), stack.size());
}

/// The line at which the script waits for this thread's backward pass.
std::uint32_t site_of_backward_call(ThreadOperators& thread) {
  if (std::exchange(thread.forward_operators_seen, forward_operators) !=
      thread.forward_operators_seen) {
    std::size_t count = 0;
    if (const ScriptLock lock; lock)
      thread.latest_node.site = script_site_of(forward_thread, count);
  }
  return thread.latest_node.site;
}

/// A race is at the line before which a wait can be added. In a backward pass that is a hook's own
/// line, or else the one that began the pass.
void start_for_races(OpenOperator opened, bool is_node, ThreadOperators& thread) {
  const OpenOperator* const parent = thread.open.empty() ? nullptr : &thread.open.back();
  RunningOperator& running = opened.running;
  if (parent && parent->is_native) {
    opened = {opened.function, parent->running, true};
  } else {
    running.is_backward = is_node || (parent && parent->running.is_backward);
    if (!is_node) running.place = script_place_now();
    if (running.is_backward && running.place.site == 0)
      running.place.site = site_of_backward_call(thread);
    if (!running.is_backward) ++forward_operators;
    if (!parent) latest_site = running.place.site;
    if (std::exchange(thread.calls_seen, this_thread().calls) != this_thread().calls)
      clear_unused_stack();
  }
  thread.open.push_back(std::move(opened));
}

NoContext start_operator(const RecordFunction& function) {
  constexpr std::string_view kNode = "autograd::engine::evaluate_function: ";
  const TorchApi* const torch = torch_api;
  const Entry entry;
  if (!torch || !entry || gives_up(*torch)) return {};
  ThreadOperators& thread = own_operators();
  thread.burst = burst;
  const std::string_view name = torch->name(function);
  const OpenOperator* const parent = thread.open.empty() ? nullptr : &thread.open.back();
  OpenOperator opened{.function = &function, .is_native = name.starts_with("aten::")};
  if (request().finds_races) {
    start_for_races(std::move(opened), name.starts_with(kNode), thread);
    return {};
  }
  if (parent && (parent->is_native || parent->running.is_backward)) {
    opened.running = parent->running;
    opened.running.inner = shared_name(name);
    opened.is_native = true;
  } else if (name.starts_with(kNode)) {
    opened.running = start_of_node(shared_name(name.substr(kNode.size())), thread);
  } else {
    opened.running = {script_place_now(), shared_name(name), shared_name(name)};
  }
  if (!opened.running.is_backward) {
    // The last operator to start before a node is made is the one that makes it.
    const std::uint64_t number = torch->next_node_number();
    forwards[number % forwards.size()].place = opened.running.place;
    forwards[number % forwards.size()].number = static_cast<long>(number);
  }
  // Any other may take a whole model's tensors.
  if (name.find("::") != name.npos) opened.shapes = shapes_of(*torch, function);

  thread.open.push_back(std::move(opened));

  return {};
}

void end_operator(const RecordFunction& function, void* /*context*/) {
  std::vector<OpenOperator>& open = own_operators().open;
  open.erase(std::ranges::find(open, &function, &OpenOperator::function), open.end());
  if (open.empty()) latest_site = 0;
}

NoContext start_user_range(const RecordFunction& function) {
  if (const TorchApi* const torch = torch_api) push_range(torch->name(function));
  return {};
}

void end_user_range(const RecordFunction& /*function*/, void* /*context*/) { pop_range(); }

void attach_to_torch() {
  void* const library = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return;
  TorchApi torch{.library = library};
  if (!torch.is_whole) return;
  OperatorCallback operators{
      .start = start_operator, .end = end_operator, .needs_inputs = request().is_profile};
  operators.scopes[OperatorCallback::kFunctionScope] = true;
  torch.callback = torch.add_callback(operators);
  torch_api = new TorchApi(torch);
  OperatorCallback ranges{.start = start_user_range, .end = end_user_range};
  ranges.scopes[OperatorCallback::kUserScope] = true;
  torch.add_callback(ranges);
}

}  // namespace

void follow_operators(bool follows) {
  if (!torch_api) attach_to_torch();
  const TorchApi* const torch = torch_api;
  if (!torch) return;
  idle_operators = 0;
  burst += follows ? 1 : 0;
  (follows ? torch->enable : torch->disable)(torch->callback);
}

RunningOperator running_operator() {
  if (idle_operators.exchange(0) >= kMostIdleOperators) follow_operators(true);
  const ThreadOperators& thread = own_operators();
  if (thread.open.empty())
    return {.place = script_place_now(), .is_complete = !torch_api || thread.burst == burst};
  const OpenOperator& open = thread.open.back();
  RunningOperator running = open.running;
  running.shapes = shared_name(open.shapes);
  if (!open.is_native && !running.is_backward) running.place = script_place_now();
  if (!request().finds_races) return running;
  if (!running.is_backward) {
    forward_thread = pthread_self();
  } else if (const ScriptPlace place = open.is_native ? ScriptPlace{} : script_place_now();
             place.site != 0) {
    running.place = place;
  }
  return running;
}

std::uint32_t open_operator_site() {
  const std::vector<OpenOperator>& open = own_operators().open;
  return open.empty() ? 0 : open.back().running.place.site;
}

std::uint32_t latest_operator_site() { return latest_site; }

bool runs_backward_passes() { return own_operators().runs_backward; }

}  // namespace syncscope::recorder
