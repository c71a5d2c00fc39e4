#include "app/capture/held_call.h"

#include <atomic>
#include <future>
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

/// On another thread, so that the wait can be given up. Polling an event of cuCtxRecordEvent would
/// need none, but a graph that is in flight can then fail.
void drain_context(const RecorderHooks& recorder, CUcontext context, const char* if_it_lasts) {
  std::packaged_task<void()> wait([ignore_thread = recorder.ignore_thread, context] {
    ignore_thread();
    SYNCSCOPE_REQUIRE(cuCtxSetCurrent, context);
    require_success(SYNCSCOPE_DRIVER(cuCtxSynchronize)(), "the program's work");
  });
  std::future<void> done = wait.get_future();
  std::thread(std::move(wait)).detach();
  if (done.wait_for(patience()) != std::future_status::ready) give_up(if_it_lasts);
  done.get();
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
