#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "kernels/cuda/cupti_call_tracer.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>
#include <utility>

#include "core/model/cuda_call_names.h"
#include "core/model/symbols.h"
#include "kernels/cuda/cupti_library.h"

namespace syncscope {
namespace {

constexpr std::array kCallDomains{CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API};

bool queues_work(std::string_view call) {
  constexpr std::array kWords{"Launch", "Memcpy", "Memset"};
  return std::ranges::any_of(kWords,
                             [&](const char* word) { return call.find(word) != call.npos; });
}

template <class Launch>
void read_launch(const Launch& launch, TracedWork& work) {
  work.grid = {launch.gridDimX, launch.gridDimY, launch.gridDimZ};
  work.block = {launch.blockDimX, launch.blockDimY, launch.blockDimZ};
  work.stream_handle =
      launch.hStream == CU_STREAM_LEGACY ? 0 : reinterpret_cast<std::uintptr_t>(launch.hStream);
}

class CuptiCallTracer : public Tracer {
 public:
  ~CuptiCallTracer() override {
    if (!handle_) return;
    // Unsubscribing alone leaves every later call slower.
    for (const auto domain : kCallDomains) enable_(0, handle_, domain);
    unsubscribe_(handle_);
  }

  bool start() {
    CUpti_SubscriberHandle handle = nullptr;
    if (SYNCSCOPE_CUPTI(cuptiSubscribe)(&handle, on_call, this) != CUPTI_SUCCESS) return false;
    handle_ = handle;
    for (const auto domain : kCallDomains) check_cupti(enable_(1, handle_, domain));
    return true;
  }

  std::vector<TracedWork> collect() override {
    const std::lock_guard lock(mutex_);
    last_calls_ = std::exchange(calls_, {});
    for (TracedWork& work : work_) work.name = bare_name(demangled(work.name.c_str()));
    return std::exchange(work_, {});
  }

  std::vector<TracedCall> calls() const override { return last_calls_; }

 private:
  static void CUPTIAPI on_call(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void* details) {
    const auto& call = *static_cast<const CUpti_CallbackData*>(details);
    if (call.callbackSite == CUPTI_API_EXIT)
      static_cast<CuptiCallTracer*>(self)->add(domain == CUPTI_CB_DOMAIN_DRIVER_API, id, call);
  }

  void add(bool is_driver, CUpti_CallbackId id, const CUpti_CallbackData& call) {
    // An autotuner makes millions of calls, and more than a few tell nothing new.
    constexpr std::size_t kMostKept = 256;
    const std::string_view name = plain_call_name(call.functionName ? call.functionName : "");
    const std::lock_guard lock(mutex_);
    if (calls_.size() < kMostKept) calls_.push_back({std::string(name)});
    if (calls_.size() == kMostKept) calls_.push_back({"others"});
    // The runtime's work passes through the driver.
    if (!is_driver || !queues_work(name) || work_.size() >= kMostKept) return;
    TracedWork& work = work_.emplace_back();
    if (*static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS) return;
    if (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel) {
      read_launch(*static_cast<const cuLaunchKernel_params*>(call.functionParams), work);
    } else if (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx) {
      read_launch(*static_cast<const cuLaunchKernelEx_params*>(call.functionParams)->config, work);
    } else {
      return;
    }
    std::uint32_t gpu = 0;
    if (!call.symbolName || device_of_(call.context, &gpu) != CUPTI_SUCCESS)
      return work.stream_handle.reset();
    work.name = call.symbolName;
    work.gpu = static_cast<int>(gpu);
  }

  // Looked up now, because neither a destructor nor a callback may throw.
  decltype(&cuptiEnableDomain) enable_ = SYNCSCOPE_CUPTI(cuptiEnableDomain);
  decltype(&cuptiUnsubscribe) unsubscribe_ = SYNCSCOPE_CUPTI(cuptiUnsubscribe);
  decltype(&cuptiGetDeviceId) device_of_ = SYNCSCOPE_CUPTI(cuptiGetDeviceId);
  CUpti_SubscriberHandle handle_ = nullptr;
  std::mutex mutex_;
  std::vector<TracedWork> work_;
  std::vector<TracedCall> calls_;
  std::vector<TracedCall> last_calls_;
};

}  // namespace

std::unique_ptr<Tracer> start_cupti_call_tracer() {
  auto tracer = std::make_unique<CuptiCallTracer>();
  return tracer->start() ? std::move(tracer) : nullptr;
}

}  // namespace syncscope

#endif
