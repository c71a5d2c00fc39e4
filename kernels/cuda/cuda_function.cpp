
#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "core/os/crash_guard.h"
#include "kernels/cuda/cupti_tracer.h"
#include "kernels/cuda/user_code.h"

namespace syncscope {
namespace {

/// A call of one of the library's entries; see library_source.
struct EntryCall {
  using Entry = int(void** arguments, cudaStream_t stream, cudaStream_t for_default,
                    const char** thrown);

  Entry* entry = nullptr;
  void** arguments = nullptr;
  cudaStream_t stream = nullptr;
  cudaStream_t for_default = nullptr;
  const char* thrown = nullptr;
  int error = 0;

  void run(const PrintCapture* printed) {
    const auto crash = run_guarded(
        [](void* untyped) {
          EntryCall& call = *static_cast<EntryCall*>(untyped);
          call.error = call.entry(call.arguments, call.stream, call.for_default, &call.thrown);
        },
        this);
    if (crash && crash->signal == SIGSEGV) throw HostFault(crash->address);
    if (crash) {
      const std::string words = printed ? printed->last_words() : "";
      throw PointError(
          Status::failed,
          fmt::format("{}{}",
                      crash->signal == SIGABRT
                          ? "it called exit or abort"
                          : fmt::format("it crashed on the host ({})", strsignal(crash->signal)),
                      words.empty() ? "" : ", after it printed: " + words),
          PointError::Reach::device);
    }
    if (thrown) throw PointError(Status::failed, fmt::format("it threw an exception: {}", thrown));
    check(static_cast<cudaError_t>(error), "the function");
  }
};

EntryCall::Entry* entry_in(void* library, const std::string& symbol) {
  if (void* const entry = dlsym(library, symbol.c_str()))
    return reinterpret_cast<EntryCall::Entry*>(entry);
  throw PointError(Status::failed, "the compiled file has no " + symbol);
}

/// Its globals are set up once, and a runtime that is unloaded may leave threads behind.
void* open_for_good(const std::string& library) {
  static std::map<std::string, void*> opened;
  if (const auto found = opened.find(library); found != opened.end()) return found->second;
  // It stays open, since the loader tells libraries apart by their paths.
  const int file = memfd_create("functions", MFD_CLOEXEC);
  if (write(file, library.data(), library.size()) != std::ssize(library))
    throw PointError(Status::failed, fmt::format("the compiled file cannot be kept in memory: {}",
                                                 std::strerror(errno)));
  const PrintCapture printed;
  void* const handle = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    throw PointError(Status::failed, fmt::format("the compiled file does not load: {}", dlerror()));
  try {
    EntryCall{entry_in(handle, "syncscope_call_setup")}.run(&printed);
  } catch (const PointError& error) {
    throw PointError(Status::failed, fmt::format("{} (in its setup)", error.what()),
                     PointError::Reach::device);
  }
  return opened[library] = handle;
}

class CudaFunction : public CudaUserCode {
 public:
  CudaFunction(void* library, const std::string& symbol)
      : launches_on_device_(dlsym(library, kDeviceLaunchSymbol) != nullptr),
        entry_(entry_in(library, symbol)) {
    find_driver_call<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")(&context_);
  }

  bool is_host_code() const override { return true; }
  bool launches_on_device() const override { return launches_on_device_; }

  void launch(Stream& stream, const LaunchShape& shape, void** arguments) override {
    // Under CUPTI, a graph that launches another faults if it was instantiated before.
    if (launches_on_device_ && is_cupti_held())
      throw PointError(Status::unsupported, kLaunchesOnDevice);
    cudaStream_t handle = CudaStream::handle_of(stream);
    std::optional<PrintCapture> printed;
    if (!std::exchange(has_run_, true)) printed.emplace();
    if (shape.route == Route::all_streams) hold_context(handle);
    EntryCall{entry_, arguments, handle, shape.route == Route::default_stream ? handle : nullptr}
        .run(printed ? &*printed : nullptr);
    if (shape.route == Route::all_streams) await_context(handle);
  }

 private:
  void hold_context(cudaStream_t stream) {
    if (!context_waits_) return;
    check(cudaEventRecord(before_.get(), stream), "cudaEventRecord");
    check(static_cast<cudaError_t>(context_waits_(context_, before_.get())), "cuCtxWaitEvent");
  }

  void await_context(cudaStream_t stream) {
    if (!context_records_) return check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    check(static_cast<cudaError_t>(context_records_(context_, after_.get())), "cuCtxRecordEvent");
    check(cudaStreamWaitEvent(stream, after_.get()), "cudaStreamWaitEvent");
  }

  bool launches_on_device_;
  EntryCall::Entry* entry_;
  CUcontext context_ = nullptr;
  ContextCall* context_waits_ = find_driver_call<ContextCall>("cuCtxWaitEvent");
  ContextCall* context_records_ = find_driver_call<ContextCall>("cuCtxRecordEvent");
  EventHandle before_ = create_event(cudaEventDisableTiming);
  EventHandle after_ = create_event(cudaEventDisableTiming);
  bool has_run_ = false;
};

}  // namespace

std::unique_ptr<LoadedKernel> load_cuda_function(const std::string& library,
                                                 const std::string& symbol) {
  return std::make_unique<CudaFunction>(open_for_good(library), symbol);
}

}  // namespace syncscope
