#include "app/capture/held_call.h"

#include <atomic>
#include <memory>
#include <thread>

#include "app/capture/driver_check.h"
#include "core/trace/trace_format.h"

namespace syncscope::capture {
namespace {

/// Queued work or another thread may be waiting for the very launch that is held. A program that
/// does that once will do it again, so it then gets less patience.
constinit std::atomic<bool> has_timed_out = false;

std::chrono::nanoseconds patience() {
  return std::chrono::milliseconds(has_timed_out ? 100 : 20'000);
}

[[noreturn]] void give_up(const char* reason) {
  has_timed_out = true;
  throw Refusal(reason);
}

void drain_context(const RecorderHooks& recorder, CUcontext context, const char* if_it_lasts) {
  SYNCSCOPE_REQUIRE(cuCtxPushCurrent, context);
  const std::shared_ptr<void> visit(nullptr, [](void*) {
    SYNCSCOPE_DRIVER(cuCtxPopCurrent)(nullptr);
  });
  CUevent made = nullptr;
  SYNCSCOPE_REQUIRE(cuEventCreate, &made, CU_EVENT_DISABLE_TIMING);
  const std::shared_ptr<CUevent_st> event(made, SYNCSCOPE_DRIVER(cuEventDestroy));
  require_success(need_driver_call<ContextCall>("cuCtxRecordEvent")(context, made),
                  "cuCtxRecordEvent");
  const std::int64_t deadline = recorder.now() + patience().count();
  auto* const query = SYNCSCOPE_DRIVER(cuEventQuery);
  CUresult result = CUDA_SUCCESS;
  while ((result = query(made)) == CUDA_ERROR_NOT_READY) {
    if (recorder.now() > deadline) give_up(if_it_lasts);
    std::this_thread::yield();
  }
  require_success(result, "the program's work");
}

void keep_margin(const RecorderHooks& recorder) {
  for (const std::int64_t until = recorder.now() + wire::kPauseMargin; recorder.now() < until;) {
  }
}

}  // namespace

HeldCall::HeldCall(const RecorderHooks& recorder, DriverLock& driver_lock,
                   const ProgramResources& resources, const CUpti_CallbackData& call)
    : recorder_(recorder),
      exclusive_(driver_lock, patience()),
      context_(call.context),
      correlation_(call.correlationId) {
  if (!exclusive_.is_alone()) give_up("another thread is inside a CUDA call");
  // Waiting would invalidate that capture.
  if (resources.is_capturing()) throw Refusal("a graph is being captured");
  std::set<CUcontext> contexts = resources.contexts();
  contexts.insert(context_);
  for (CUcontext context : contexts)
    drain_context(recorder, context, "earlier work cannot finish until this kernel is launched");
}

void HeldCall::drain() const {
  drain_context(recorder_, context_, "it does not finish until later work is launched");
}

void HeldCall::pause() {
  if (paused_at_) return;
  paused_at_ = recorder_.now();
  keep_margin(recorder_);
}

void HeldCall::resume(const std::string& file) {
  if (!paused_at_) return;
  keep_margin(recorder_);
  recorder_.write_pause(*paused_at_, correlation_, file.empty() ? nullptr : file.c_str());
  paused_at_.reset();
}

}  // namespace syncscope::capture
