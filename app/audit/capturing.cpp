#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/capturing.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <string>

#include "app/audit/races/memory_map.h"
#include "app/audit/torch_operators.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constinit std::atomic<const capture::CaptureHooks*> started_capture = nullptr;

void write_pause(std::int64_t start, std::uint32_t correlation, const char* file) {
  const Entry entry;
  if (!entry) return;
  const std::uint32_t name = file ? write_name(file) : 0;
  write_whole(wire::Pause{{.type = wire::Type::pause, .id = name}, start, now(), correlation});
}

void ignore_thread() {
  is_in_capture() = true;
  this_thread().depth = 1;
}

}  // namespace

bool& is_in_capture() {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local bool is_inside = false;
  return is_inside;
}

const capture::CaptureHooks* start_capturing(std::uint32_t (*site_of_launch)()) {
  const char* const path = std::getenv(wire::kCaptureVariable);
  if (!path) return nullptr;
  void* const library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  auto* const start = reinterpret_cast<capture::StartCapturing*>(
      library ? dlsym(library, capture::kStartCapturing) : nullptr);
  if (!start) {
    write_notice(wire::Notice::no_capturing, dlerror());
    return nullptr;
  }
  static const capture::RecorderHooks hooks{now, write_pause, site_of_launch, ignore_thread};
  return started_capture = start(&hooks);
}

/// c10::Device
struct TorchDevice {
  std::int8_t type;
  std::int8_t index;
};

// PyTorch's caching allocator tells its profiler of each block, across two of its libraries. That
// gives a tensor's extent, where CUDA knows only the pool's segment.
#define SYNCSCOPE_TORCH_REPORT "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE"
extern "C" void report_torch_block(void* block, std::int64_t bytes, std::size_t allocated,
                                   std::size_t reserved,
                                   TorchDevice device) __asm__(SYNCSCOPE_TORCH_REPORT);

extern "C" void report_torch_block(void* block, std::int64_t bytes, std::size_t allocated,
                                   std::size_t reserved, TorchDevice device) {
  constexpr std::int8_t kCuda = 1;
  // Python loads that library privately, where RTLD_NEXT does not look.
  static auto* const report = [] {
    void* const library = dlopen("libc10.so", RTLD_LAZY | RTLD_NOLOAD);
    return reinterpret_cast<decltype(&report_torch_block)>(
        dlsym(library ? library : RTLD_NEXT, SYNCSCOPE_TORCH_REPORT));
  }();
  if (const auto* const hooks = started_capture.load(); hooks && device.type == kCuda && bytes > 0)
    hooks->on_pool_block(reinterpret_cast<std::uintptr_t>(block),
                         static_cast<std::uint64_t>(bytes));
  if (request().finds_races && device.type == kCuda && bytes > 0) {
    if (const Entry entry; entry)
      add_pool_block(reinterpret_cast<std::uintptr_t>(block), static_cast<std::uint64_t>(bytes),
                     open_operator_site());
  }
  if (report) report(block, bytes, allocated, reserved, device);
}

}  // namespace syncscope::recorder

#endif
