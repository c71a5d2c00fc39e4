#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/call_kinds.h"
#include "app/audit/cupti_api.h"
#include "app/audit/flusher.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

using wire::CallKind;

constexpr std::size_t kMostCallbacks = 2048;
constexpr std::uint32_t kNotReady = 600;

/// The head of each followed function's records, for the runtime and then for the driver.
constinit std::array<std::array<wire::Head, kMostCallbacks>, 2> followed_calls{};

[[gnu::tls_model("initial-exec")]] constinit thread_local bool has_loaded_code = false;

wire::Head& followed(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  return followed_calls[domain == CUPTI_CB_DOMAIN_DRIVER_API ? 1 : 0][id % kMostCallbacks];
}

/// Finding a call's site costs time, so it is done only for a failure or for a copy slow enough
/// to be a large one.
bool may_be_reported(const wire::Call& call) {
  constexpr std::int64_t kSlowCopy = 15'000;
  const auto kind = static_cast<CallKind>(call.head.kind);
  const bool copies = kind == CallKind::copy || kind == CallKind::async_copy;
  return call.error != 0 || (copies && call.end - call.start > kSlowCopy);
}

void write_call(wire::Head head, const CUpti_CallbackData& data, Caller caller) {
  wire::Call call{head, static_cast<std::int64_t>(*data.correlationData), now(),
                  data.correlationId};
  if (data.functionReturnValue) std::memcpy(&call.error, data.functionReturnValue, 4);
  const Entry entry;
  if (!entry || call.error == kNotReady) return;
  call.loads_code = has_loaded_code ? 1 : 0;
  if (const Site* const site = may_be_reported(call) ? site_of(caller) : nullptr)
    call.site = site->id;
  write_whole(call);
  ++this_thread().calls;
  if (call.site != 0) ask_for_script_site();
}

void CUPTIAPI on_callback(void* /*unused*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* details) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) has_loaded_code = true;
    return;
  }
  const auto& data = *static_cast<const CUpti_CallbackData*>(details);
  const wire::Head head = followed(domain, id);
  // The runtime calls the driver. Only the outer call counts, unless the inner one starts CUDA.
  const bool starts_cuda = head.kind == static_cast<std::uint8_t>(CallKind::start_up);
  std::uint32_t& depth = this_thread().depth;
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (depth == 0) has_loaded_code = false;
    if (depth++ == 0 || starts_cuda) *data.correlationData = static_cast<std::uint64_t>(now());
  } else if (depth > 0 && (--depth == 0 || starts_cuda)) {
    write_call(head, data, SYNCSCOPE_CALLER);
    if (starts_cuda) flush_at_exit();
  }
}

}  // namespace

CUptiResult follow_calls(const CuptiApi& api) {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = api.subscribe(&subscriber, on_callback, nullptr)) return result;
  for (const auto domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API}) {
    for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
      const char* name = nullptr;
      if (api.callback_name(domain, id, &name) != CUPTI_SUCCESS || !name) continue;
      const std::optional<CallKind> kind = kind_of_call(plain_name(name));
      if (!kind) continue;
      followed(domain, id) = head_of(wire::Type::call, *kind, write_name(plain_name(name)));
      api.enable_callback(1, subscriber, domain, id);
    }
  }
  return api.enable_callback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                             CUPTI_CBID_RESOURCE_MODULE_LOADED);
}

}  // namespace syncscope::recorder

#endif
