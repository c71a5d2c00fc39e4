#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/call_arguments.h"
#include "app/audit/call_operands.h"
#include "app/audit/capturing.h"
#include "app/audit/cupti_api.h"
#include "app/audit/flusher.h"
#include "app/audit/launch_arguments.h"
#include "app/audit/loaded_code.h"
#include "app/audit/profiled_calls.h"
#include "app/audit/python_sites.h"
#include "app/audit/races/driver_operations.h"
#include "app/audit/races/host_faults.h"
#include "app/audit/races/kernel_accesses.h"
#include "app/audit/races/operation_log.h"
#include "app/audit/torch_operators.h"
#include "app/audit/trace_writer.h"
#include "core/trace/call_kinds.h"

namespace syncscope::recorder {
namespace {

using wire::CallKind;

constexpr std::size_t kMostCallbacks = 2048;
constexpr std::uint32_t kNotReady = 600;

struct Followed {
  wire::Head head;  ///< Of its records. One that only makes an event has none.
  Signature signature = Signature::ignored;

  CallKind kind() const { return static_cast<CallKind>(head.kind); }
  bool is_recorded() const { return head.type == wire::Type::call; }
};

/// For the runtime and then for the driver.
constinit std::array<std::array<Followed, kMostCallbacks>, 2> followed_calls{};

/// What a thread's outermost call has met between its entry and its exit.
[[gnu::tls_model("initial-exec")]] constinit thread_local struct {
  bool has_loaded_code;
  bool follows_work;
  bool follows_copy;
  bool is_repeat;
  bool is_own;  ///< The calls are ours.
  std::uint32_t site;
  Caller caller;  ///< Of the callback that a capture runs in.
} open_call{};

Followed& followed(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  return followed_calls[domain == CUPTI_CB_DOMAIN_DRIVER_API ? 1 : 0][id % kMostCallbacks];
}

bool marks_a_time(const Followed& function, const CUpti_CallbackData& data) {
  return function.kind() == CallKind::event_record && may_time_with_event_in(data.functionParams);
}

/// A profile names the lines that wait, and cProfile's functions are told apart by them.
bool wants_lines() {
  return request().is_profile || request().finds_races || this_thread().is_in_cprofile;
}

/// Finding a call's site costs time, so an audit does it only for a failure, and for a copy slow
/// enough to be a large one.
bool may_be_reported(const Followed& function, const wire::Call& call) {
  constexpr std::int64_t kSlowCopy = 15'000;
  const CallKind kind = function.kind();
  const bool copies = kind == CallKind::copy || kind == CallKind::async_copy;
  const bool may_wait = kind == CallKind::allocation ||
                        (kind == CallKind::wait && function.signature != Signature::asks);
  return call.error != 0 || (copies && call.end - call.start > kSlowCopy) ||
         ((may_wait || kind == CallKind::load) && wants_lines());
}

/// These are the calls that a script's operator may make. An allocator waits while it holds a lock
/// of its own, where taking the interpreter's could deadlock; an operator's wait follows its copy.
bool needs_exact_line(const Followed& function, const wire::Call& call) {
  const CallKind kind = function.kind();
  if (kind > CallKind::wait || !wants_lines()) return false;
  if (kind == CallKind::wait)
    return open_call.follows_copy && function.signature != Signature::asks;
  return this_thread().is_in_cprofile || kind == CallKind::copy || may_be_reported(function, call);
}

std::uint32_t site_id(Caller caller) {
  const Site* const site = site_of(caller);
  return site ? site->id : 0;
}

void open_outer_call(const Followed& function, const CUpti_CallbackData& data, Caller caller) {
  open_call.has_loaded_code = false;
  open_call.is_repeat = false;
  open_call.site = 0;
  if (request().is_profile) return note_call_start();
  if (request().finds_races) return pause_stepping();
  // An event that follows no work probably starts a timer, so its site is found before it.
  if (open_call.follows_work || !marks_a_time(function, data)) return;
  if (const Entry entry; entry) open_call.site = site_id(caller);
}

/// For a call that has none yet.
void find_site(const Followed& function, bool is_mark, Caller caller, wire::Call& call) {
  const bool is_exact = needs_exact_line(function, call);
  if (is_exact) call.site = script_place_now().site;
  if (call.site != 0) return;
  if (open_call.site != 0 && (is_mark || call.kind == CallKind::launch)) {
    call.site = open_call.site;
  } else if (is_mark || may_be_reported(function, call) || (is_exact && !runs_script())) {
    call.site = site_id(caller);
  }
  if (call.site != 0) ask_for_script_site();
}

/// Any work may turn out to race. Other calls may hold an allocator's lock, so the script's line is
/// taken from its operator, or asked for.
std::uint32_t site_for_races(const wire::Call& call, Caller caller) {
  if (call.kind <= CallKind::fill) return exact_site(caller);
  if (call.kind == CallKind::event_record) return 0;
  if (const std::uint32_t site = open_operator_site()) return site;
  ask_for_script_site();
  return site_id(caller);
}

void note_unrecorded(Signature signature, const wire::Call& call, const void* arguments) {
  const bool starts = signature == Signature::starts_profiler;
  if (starts || signature == Signature::stops_profiler) {
    write_whole(wire::Moment{{starts ? wire::Type::profiler_start : wire::Type::profiler_stop},
                             call.start});
  } else if (signature != Signature::adds_node && call.error == 0) {
    note_new_event(signature, arguments);
  }
}

void write_call(const Followed& function, const CUpti_CallbackData& data, Caller caller) {
  wire::Call call{function.is_recorded() ? function.kind() : CallKind::graph_build,
                  function.head.id, static_cast<std::int64_t>(*data.correlationData), now(),
                  data.correlationId};
  if (data.functionReturnValue) std::memcpy(&call.error, data.functionReturnValue, 4);
  const Entry entry;
  if (!entry) return;
  const bool is_kernel = launches_kernel(function.signature);
  if (request().is_profile)
    locate_call(call,
                {launched_code(function.signature, data.functionParams),
                 is_kernel ? data.symbolName : nullptr},
                caller);
  if (!function.is_recorded())
    return note_unrecorded(function.signature, call, data.functionParams);
  const bool is_mark = marks_a_time(function, data);
  const bool is_idle = (call.kind == CallKind::wait && call.error == kNotReady) ||
                       (call.kind == CallKind::event_record && !is_mark);
  // A capture that began earlier still keeps its launches from running.
  const bool is_capture =
      call.kind == CallKind::capture_begin || call.kind == CallKind::capture_end;
  if (is_idle || !(request().covers(call.start) || is_capture)) return;
  call.loads_code = open_call.has_loaded_code;
  call.is_repeat = open_call.is_repeat;
  if (request().finds_races) {
    open_call.site = call.site = site_for_races(call, caller);
  } else if (call.site == 0) {
    find_site(function, is_mark, caller, call);
  }
  write_packed(call);
  if (const auto operands = operands_of(function.signature, data.functionParams, call.error == 0))
    write_whole(*operands);
  open_call.follows_work = call.kind <= CallKind::fill;
  open_call.follows_copy = call.kind == CallKind::async_copy;
  ++this_thread().calls;
  this_thread().idle_dates = 0;
}

constinit struct {
  const CuptiApi* api = nullptr;
  CUpti_SubscriberHandle subscriber = nullptr;
} subscription;

void note_graph_node(CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  const auto* const graph = static_cast<const CUpti_GraphData*>(resource.resourceDescriptor);
  const Entry entry;
  if (!graph || !entry) return;
  const auto id_of = [](CUgraphNode node) {
    std::uint64_t number = 0;
    subscription.api->node_id(node, &number);
    return number;
  };
  if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED) return note_new_node(id_of(graph->node));
  note_cloned_node(id_of(graph->node), id_of(graph->originalNode));
}

void note_module(const CUpti_ResourceData& resource) {
  open_call.has_loaded_code = true;
  forget_kernels();
  const auto* const module =
      static_cast<const CUpti_ModuleResourceData*>(resource.resourceDescriptor);
  if (!module || !module->pCubin) return;
  // Asking for a kernel's arguments loads it, and then this thread has entered already.
  const Entry entry;
  if (!entry && !open_call.is_own) return;
  note_debug_kernels({module->pCubin, module->cubinSize});
  if (!request().is_profile) note_empty_kernels({module->pCubin, module->cubinSize});
  note_device_launches({module->pCubin, module->cubinSize});
  if (request().finds_races) note_kernel_code({module->pCubin, module->cubinSize});
}

void note_for_races(CUpti_CallbackId id, const CUpti_CallbackData& data) {
  const Entry entry;
  if (!entry) return;
  // As if inside a call, though this one may not be followed otherwise.
  ++this_thread().depth;
  open_call.is_own = true;
  note_driver_call(id, data);
  open_call.is_own = false;
  --this_thread().depth;
}

/// At the exit of a call, and so within its record.
void look_at_arguments(const Followed& function, const CUpti_CallbackData& data, bool is_driver) {
  const Entry entry;
  if (!entry || !function.is_recorded()) return;
  if (function.kind() == CallKind::capture_begin) return stop_sampling_buffers();
  if (!data.functionReturnValue || argument<std::uint32_t>(data.functionReturnValue, 0) != 0)
    return;
  open_call.is_own = true;
  if (is_driver && launches_kernel(function.signature)) {
    open_call.is_repeat =
        note_arguments(function.signature, data.functionParams, data.correlationId);
  } else if (this_thread().depth == 1 && function.kind() == CallKind::wait) {
    sample_buffers_after_wait(now() - static_cast<std::int64_t>(*data.correlationData));
  } else if (this_thread().depth == 1 && function.kind() == CallKind::event_timer) {
    sample_buffers_if_due();
  }
  open_call.is_own = false;
}

void record_call(const Followed& function, const CUpti_CallbackData& data, Caller caller) {
  if (!function.is_recorded() && function.signature == Signature::ignored) return;
  // The runtime calls the driver. Only the outer call counts, unless the inner one starts CUDA.
  const bool starts_cuda = function.kind() == CallKind::start_up;
  std::uint32_t& depth = this_thread().depth;
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (depth == 0) open_outer_call(function, data, caller);
    if (depth++ == 0 || starts_cuda) *data.correlationData = static_cast<std::uint64_t>(now());
  } else if (depth > 0 && (--depth == 0 || starts_cuda)) {
    write_call(function, data, caller);
    if (starts_cuda) flush_at_exit();
    if (depth > 0 || !request().finds_races) return;
    if (const Entry entry; entry) resume_stepping(open_call.site);
  }
}

/// Null unless launches are captured.
constinit const capture::CaptureHooks* capturer = nullptr;

std::uint32_t site_of_launch() {
  const Entry entry;
  if (!entry) return 0;
  return open_call.site = runs_script() ? script_place_now().site : site_id(open_call.caller);
}

void CUPTIAPI on_callback(void* /*unused*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* details) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    const auto& resource = *static_cast<const CUpti_ResourceData*>(details);
    if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) note_module(resource);
    if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED || id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED)
      return note_graph_node(id, resource);
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING && request().finds_races) {
      if (const Entry entry; entry) note_context_end(resource.context);
    }
    if (capturer) capturer->on_resource(id, resource);
    return;
  }
  const auto& data = *static_cast<const CUpti_CallbackData*>(details);
  if (is_in_capture() || open_call.is_own) return;
  // A capture's pauses lie inside the call's record.
  const bool is_entry = data.callbackSite == CUPTI_API_ENTER;
  if (is_entry) record_call(followed(domain, id), data, SYNCSCOPE_CALLER);
  if (capturer && domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    open_call.caller = SYNCSCOPE_CALLER;
    is_in_capture() = true;
    capturer->on_call(id, data);
    is_in_capture() = false;
  }
  if (request().finds_races && domain == CUPTI_CB_DOMAIN_DRIVER_API) note_for_races(id, data);
  if (is_entry) return;
  if (!request().is_profile && !request().finds_races)
    look_at_arguments(followed(domain, id), data, domain == CUPTI_CB_DOMAIN_DRIVER_API);
  record_call(followed(domain, id), data, SYNCSCOPE_CALLER);
}

/// Every call, since any of them may have to wait for a capture.
void follow_driver_for_captures(const CuptiApi& api, CUpti_SubscriberHandle subscriber) {
  for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
    const char* name = nullptr;
    if (api.callback_name(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || !name)
      continue;
    capturer->name_call(id, name);
    api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  for (const auto id :
       {CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING})
    api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
}

void follow_driver_for_races(const CuptiApi& api, CUpti_SubscriberHandle subscriber) {
  for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
    const char* name = nullptr;
    if (api.callback_name(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS && name &&
        name_driver_call(id, name))
      api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                      CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  if (runs_script()) follow_operators(true);
}

}  // namespace

CUptiResult follow_calls(const CuptiApi& api) {
  subscription.api = &api;
  CUpti_SubscriberHandle& subscriber = subscription.subscriber;
  if (const CUptiResult result = api.subscribe(&subscriber, on_callback, nullptr)) return result;
  for (const auto domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API}) {
    for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
      const char* name = nullptr;
      if (api.callback_name(domain, id, &name) != CUPTI_SUCCESS || !name) continue;
      const std::optional<CallKind> kind = wire::kind_of_call(plain_call_name(name));
      const Signature signature = signature_of(plain_call_name(name));
      if (!kind && signature == Signature::ignored) continue;
      followed(domain, id) = {
          kind ? head_of(wire::Type::call, *kind, write_name(plain_call_name(name))) : wire::Head{},
          signature};
      api.enable_callback(1, subscriber, domain, id);
    }
  }
  capturer = start_capturing(site_of_launch);
  if (capturer) follow_driver_for_captures(api, subscriber);
  if (request().is_profile) {
    for (const auto id :
         {CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED})
      api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
    start_profiling();
  }
  if (request().finds_races) follow_driver_for_races(api, subscriber);
  return api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                             CUPTI_CBID_RESOURCE_MODULE_LOADED);
}

std::uint32_t cupti_stream_id(CUcontext context, CUstream stream) {
  std::uint32_t id = 0;
  subscription.api->stream_id(context, stream, 0, &id);
  return id;
}

void stop_following_calls() {
  // A captured launch must be seen to its end.
  if (!capturer) subscription.api->enable_all(0, subscription.subscriber);
  if (runs_script()) follow_operators(false);
}

}  // namespace syncscope::recorder

#endif
