#pragma once

#include <cupti.h>
#include <dlfcn.h>

// A member that holds a function of CUPTI, with the header's type.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration's name takes none.
#define SYNCSCOPE_CUPTI_MEMBER(member, function) \
  decltype(&(function)) member = reinterpret_cast<decltype(&(function))>(find(#function))
// The same for one of the driver, which may be null.
#define SYNCSCOPE_DRIVER_MEMBER(member, function, symbol) \
  decltype(&(function)) member = driver_function<decltype(function)>(symbol)
// NOLINTEND(bugprone-macro-parentheses)

namespace syncscope::recorder {

struct CuptiApi {
  void* find(const char* name) {
    void* const address = library ? dlsym(library, name) : nullptr;
    is_whole = is_whole && address != nullptr;
    return address;
  }

  void* library = nullptr;
  bool is_whole = true;
  SYNCSCOPE_CUPTI_MEMBER(subscribe, cuptiSubscribe);
  SYNCSCOPE_CUPTI_MEMBER(callback_name, cuptiGetCallbackName);
  SYNCSCOPE_CUPTI_MEMBER(enable_callback, cuptiEnableCallback);
  SYNCSCOPE_CUPTI_MEMBER(enable_all, cuptiEnableAllDomains);
  SYNCSCOPE_CUPTI_MEMBER(set_clock, cuptiActivityRegisterTimestampCallback);
  SYNCSCOPE_CUPTI_MEMBER(set_buffers, cuptiActivityRegisterCallbacks);
  SYNCSCOPE_CUPTI_MEMBER(enable_activity, cuptiActivityEnable);
  SYNCSCOPE_CUPTI_MEMBER(disable_activity, cuptiActivityDisable);
  SYNCSCOPE_CUPTI_MEMBER(node_id, cuptiGetGraphNodeId);
  SYNCSCOPE_CUPTI_MEMBER(stream_id, cuptiGetStreamIdEx);
  SYNCSCOPE_CUPTI_MEMBER(next_record, cuptiActivityGetNextRecord);
  SYNCSCOPE_CUPTI_MEMBER(dropped_records, cuptiActivityGetNumDroppedRecords);
  SYNCSCOPE_CUPTI_MEMBER(flush, cuptiActivityFlushAll);
  SYNCSCOPE_CUPTI_MEMBER(result_text, cuptiGetResultString);
};

/// Null if the driver that is loaded lacks it.
template <class Function>
Function* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return reinterpret_cast<Function*>(driver ? dlsym(driver, name) : nullptr);
}

/// Records the program's CUDA calls. `api` must outlive the process.
CUptiResult follow_calls(const CuptiApi& api);
/// The number that a stream has in the records of its work.
std::uint32_t cupti_stream_id(CUcontext context, CUstream stream);
/// For a program that runs on after its recording.
void stop_following_calls();

/// Records its kernels, copies and fills. `api` must outlive the process.
CUptiResult follow_work(const CuptiApi& api);

}  // namespace syncscope::recorder
