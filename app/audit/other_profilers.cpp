// CUPTI has one set of buffers and one clock for a process, and gives them to whoever asked last,
// subscriber or not. So a profiler in the program, such as torch.profiler, is turned away from each
// call that would take or change ours. The audit's own calls go to CUPTI's handle, and not here.

#ifdef SYNCSCOPE_CUPTI_FOLDER

#include <cupti_result.h>

#include <atomic>

#include "app/audit/trace_writer.h"

extern "C" {

CUptiResult syncscope_refuse_cupti_call() {
  using namespace syncscope;
  static constinit std::atomic<bool> is_noted = false;
  if (const recorder::Entry entry; entry && !is_noted.exchange(true))
    recorder::write_notice(wire::Notice::profiler_displaced);
  return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
}

// It reads no arguments, so it can stand for functions that take any.
#define SYNCSCOPE_REFUSE(name) \
  [[gnu::alias("syncscope_refuse_cupti_call")]] CUptiResult refused_##name() __asm__(#name)

SYNCSCOPE_REFUSE(cuptiSubscribe);
SYNCSCOPE_REFUSE(cuptiSubscribe_v2);
SYNCSCOPE_REFUSE(cuptiActivityRegisterCallbacks);
SYNCSCOPE_REFUSE(cuptiActivityRegisterTimestampCallback);
SYNCSCOPE_REFUSE(cuptiActivitySetAttribute);
SYNCSCOPE_REFUSE(cuptiActivityEnable);
SYNCSCOPE_REFUSE(cuptiActivityDisable);
SYNCSCOPE_REFUSE(cuptiActivityFlushAll);
SYNCSCOPE_REFUSE(cuptiFinalize);
}

#endif
