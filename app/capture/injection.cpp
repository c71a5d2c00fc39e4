// The recorder loads this library into a profiled program, and passes it CUPTI's callbacks.

#include <array>
#include <cstdio>

#include "app/capture/capturer.h"
#include "core/os/environment.h"

namespace syncscope::capture {
namespace {

struct DriverCall {
  CallRole role = CallRole::other;
  bool is_per_thread = false;
};

/// By the callbacks' ids.
constinit std::array<DriverCall, 2048> driver_calls{};
/// Never freed: CUPTI may call back while the program exits.
constinit Capturer* capturer = nullptr;
constinit thread_local int call_depth = 0;

/// A capture that goes wrong must not harm the program. The report says what is missing.
void without_throwing(const auto& action) {
  try {
    action();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

void name_call(CUpti_CallbackId id, const char* name) {
  driver_calls.at(id) = {role_of_call(name), std::string_view(name).ends_with("_ptsz")};
}

void on_call(CUpti_CallbackId id, const CUpti_CallbackData& data) {
  const DriverCall& call = driver_calls[id % driver_calls.size()];
  const bool launches = is_launch(call.role) || call.role == CallRole::launches_graph;
  if (data.callbackSite == CUPTI_API_ENTER) {
    std::uint32_t site = 0;
    if (launches) without_throwing([&] { site = capturer->site_for(call.role, data); });
    if (call_depth++ == 0) capturer->driver_lock.enter();
    without_throwing([&] { capturer->enter(call.role, call.is_per_thread, data, site); });
  } else if (call_depth > 0) {  // The call that started the driver was entered before we were.
    const auto* const result = static_cast<const CUresult*>(data.functionReturnValue);
    if (call.role != CallRole::other)
      without_throwing(
          [&] { capturer->leave(call.role, data, result && *result == CUDA_SUCCESS); });
    if (--call_depth == 0) capturer->driver_lock.leave();
  }
}

void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
  without_throwing([&] {
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
      return capturer->note_end_of(data.context);
    const auto* const module =
        static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
    if (!module) return;
    if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING)
      return capturer->note_unload(module->moduleId);
    if (module->pCubin)
      capturer->modules.note_load(module->moduleId, {module->pCubin, module->cubinSize});
  });
}

void on_pool_block(std::uint64_t address, std::uint64_t bytes) {
  without_throwing([&] { capturer->resources.note_pool_block(address, bytes); });
}

}  // namespace

extern "C" const CaptureHooks* syncscope_start_capturing(const RecorderHooks* recorder) try {
  static constexpr CaptureHooks kHooks{name_call, on_call, on_resource, on_pool_block};
  capturer = new Capturer(*recorder, environment_text(wire::kFolderVariable));
  return &kHooks;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "SyncScope cannot capture launches: %s\n", error.what()));
  return nullptr;
}

}  // namespace syncscope::capture
