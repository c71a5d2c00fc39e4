#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/launch_arguments.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "app/audit/call_arguments.h"
#include "app/audit/cupti_api.h"
#include "app/audit/trace_writer.h"
#include "kernels/cuda/argument_block.h"

namespace syncscope::recorder {
namespace {

struct KernelArguments {
  std::uint32_t loads = 0;  ///< How many there had been when `parameters` was found.
  std::vector<std::pair<std::size_t, std::size_t>> parameters;  ///< Offsets and sizes.
  std::string latest;                                           ///< With the grid at the end.
  std::uint32_t correlation = 0;
  std::uint32_t thread = 0;
};

struct Launches {
  std::mutex mutex;
  std::unordered_map<CUfunction, KernelArguments> kernels;
  std::string block;
  const KernelArguments* last = nullptr;
};

/// Never freed: the program's threads may run on while it exits.
Launches& launches() {
  static auto* const all = new Launches;
  return *all;
}

constinit std::atomic<std::uint32_t> module_loads = 1;
constinit std::atomic<int> samples_left = 64;
constinit std::atomic<int> own_copies = 0;
constexpr std::int64_t kLongWait = 20'000'000;
constinit std::atomic<std::int64_t> all_waits = 0;
constinit std::atomic<std::int64_t> waits_when_due = kLongWait;

/// The runtime launches by a CUkernel, and other callers by a CUfunction.
std::vector<std::pair<std::size_t, std::size_t>> parameters_of(CUfunction function) {
  static auto* const describe = driver_function<decltype(cuFuncGetAttribute)>("cuFuncGetAttribute");
  static auto* const function_of =
      driver_function<CUresult(CUfunction*, CUfunction)>("cuKernelGetFunction");
  static auto* const locate =
      driver_function<CUresult(CUfunction, std::size_t, std::size_t*, std::size_t*)>(
          "cuFuncGetParamInfo");
  std::vector<std::pair<std::size_t, std::size_t>> parameters;
  if (int threads = 0;
      !describe || !function_of || !locate ||
      (describe(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function) != CUDA_SUCCESS &&
       function_of(&function, function) != CUDA_SUCCESS))
    return parameters;
  for (std::size_t offset = 0, size = 0;
       locate(function, parameters.size(), &offset, &size) == CUDA_SUCCESS;)
    parameters.emplace_back(offset, size);
  return parameters;
}

struct DriverLaunch {
  CUfunction function;
  std::array<unsigned, 3> grid;
  void** parameters;
  void** extra;
  CUstream stream;
};

DriverLaunch driver_launch(Signature signature, const void* arguments) {
  if (signature == Signature::launches_by_config) {
    const auto& call = *static_cast<const cuLaunchKernelEx_params*>(arguments);
    return {call.f,
            {call.config->gridDimX, call.config->gridDimY, call.config->gridDimZ},
            call.kernelParams,
            call.extra,
            call.config->hStream};
  }
  // A cooperative launch is the same up to its parameters, and has no extra ones.
  const auto& call = *static_cast<const cuLaunchKernel_params*>(arguments);
  return {call.f,
          {call.gridDimX, call.gridDimY, call.gridDimZ},
          call.kernelParams,
          signature == Signature::launches ? call.extra : nullptr,
          call.hStream};
}

/// Needs the lock.
void gather_arguments(const DriverLaunch& launch, KernelArguments& kernel, std::string& block) {
  block = launch.parameters ? std::string_view() : argument_block_in(launch.extra);
  if (!launch.parameters) return;
  if (const std::uint32_t loads = module_loads; std::exchange(kernel.loads, loads) != loads)
    kernel.parameters = parameters_of(launch.function);
  for (std::size_t index = 0; const auto& [offset, size] : kernel.parameters) {
    block.resize(offset);
    block.append(static_cast<const char*>(launch.parameters[index++]), size);
  }
}

/// Zero unless the word points at enough of the device's own memory.
CUdeviceptr buffer_at(std::uint64_t word) {
  static auto* const describe =
      driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
  static auto* const range_of =
      driver_function<decltype(cuMemGetAddressRange)>("cuMemGetAddressRange_v2");
  std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  unsigned type = 0;
  unsigned is_managed = 0;
  std::array<void*, 2> answers{&type, &is_managed};
  CUdeviceptr start = 0;
  std::size_t size = 0;
  const bool is_buffer = describe && range_of && word > UINT32_MAX &&
                         describe(2, asked.data(), answers.data(), word) == CUDA_SUCCESS &&
                         type == CU_MEMORYTYPE_DEVICE && is_managed == 0 &&
                         range_of(&start, &size, word) == CUDA_SUCCESS &&
                         word + wire::kSampledBytes <= start + size;
  return is_buffer ? word : 0;
}

std::set<CUdeviceptr> buffers_in(const std::string& block) {
  constexpr std::size_t kMostBuffers = 6;
  std::set<CUdeviceptr> buffers;
  for (std::size_t word = 0; 8 * word + 8 <= block.size() && buffers.size() < kMostBuffers;
       ++word) {
    if (const CUdeviceptr buffer = buffer_at(argument(block.data(), word))) buffers.insert(buffer);
  }
  return buffers;
}

void sample_buffers() {
  static auto* const ask = driver_function<decltype(cuStreamQuery)>("cuStreamQuery");
  static auto* const copy = driver_function<decltype(cuMemcpyDtoH)>("cuMemcpyDtoH_v2");
  wire::Zeros seen;
  std::string block;
  if (const std::lock_guard lock(launches().mutex);
      const KernelArguments* const last = std::exchange(launches().last, nullptr)) {
    block = last->latest;
    seen.head.id = last->correlation;
  }
  // The copies go on the default stream, where they must not wait for anything.
  if (block.empty() || samples_left <= 0 || !ask || !copy || ask(nullptr) != CUDA_SUCCESS) return;
  --samples_left;
  std::string bytes(wire::kSampledBytes, '\0');
  for (const CUdeviceptr buffer : buffers_in(block)) {
    ++own_copies;
    if (copy(bytes.data(), buffer, bytes.size()) != CUDA_SUCCESS) continue;
    ++seen.buffers;
    if (bytes.find_first_not_of('\0') == std::string::npos) ++seen.zero;
  }
  if (seen.buffers > 0) write_whole(seen);
}

}  // namespace

LaunchArguments launch_arguments(Signature signature, const void* arguments) {
  const DriverLaunch launch = driver_launch(signature, arguments);
  LaunchArguments given{launch.grid};
  const std::lock_guard lock(launches().mutex);
  gather_arguments(launch, launches().kernels[launch.function], given.bytes);
  given.are_known = !given.bytes.empty() || (!launch.parameters && !launch.extra);
  return given;
}

CUstream stream_of_launch(Signature signature, const void* arguments) {
  return driver_launch(signature, arguments).stream;
}

bool note_arguments(Signature signature, const void* arguments, std::uint32_t correlation) {
  if (!arguments) return false;
  const DriverLaunch launch = driver_launch(signature, arguments);
  Launches& all = launches();
  const std::lock_guard lock(all.mutex);
  KernelArguments& kernel = all.kernels[launch.function];
  gather_arguments(launch, kernel, all.block);
  const bool is_known = !all.block.empty();
  all.block.append(reinterpret_cast<const char*>(launch.grid.data()), sizeof(launch.grid));
  kernel.latest.swap(all.block);
  kernel.correlation = correlation;
  all.last = &kernel;
  const bool is_own = std::exchange(kernel.thread, this_thread().id) == this_thread().id;
  return is_known && is_own && kernel.latest == all.block;
}

void forget_kernels() { ++module_loads; }

void sample_buffers_after_wait(std::int64_t waited) {
  all_waits += waited;
  if (waited > kLongWait) return sample_buffers();
  if (waited > kLongWait / 10) sample_buffers_if_due();
}

void sample_buffers_if_due() {
  if (all_waits < waits_when_due) return;
  waits_when_due = 2 * all_waits;
  sample_buffers();
}

void stop_sampling_buffers() { samples_left = 0; }

bool is_own_copy(std::uint64_t bytes) {
  if (bytes != wire::kSampledBytes || own_copies <= 0) return false;
  --own_copies;
  return true;
}

}  // namespace syncscope::recorder

#endif
