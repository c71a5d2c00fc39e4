// The simulated GPU's modules and launches.

#include <cupti.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "tests/mocks/cuda/runtime.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,clang-diagnostic-reserved-*)
namespace simulated {
namespace {

struct Variable {
  void* address;
  std::size_t bytes;
};

/// Never freed, since records point at the names while the program exits.
struct Code {
  std::map<const void*, Kernel> kernels;
  std::map<std::string, Kernel> by_name;  ///< Those of the made-up Python packages.
  std::set<std::string> loaded;
  std::map<std::pair<const void*, std::string>, Variable> variables;  ///< By cubin and name.
};

Code& code() {
  static auto* const one = new Code;
  return *one;
}

thread_local CUlaunchConfig next_launch;

template <class Value>
Value argument(void** arguments, std::size_t index) {
  return *static_cast<Value*>(arguments[index]);
}

/// `spin` takes as many microseconds as it is told, and any other kernel a time for each thread.
Nanoseconds length_of(const Kernel& kernel, const CUlaunchConfig& config, void** arguments) {
  if (kernel.name.starts_with("_Z4spin") || !kernel.cubin)
    return argument<unsigned>(arguments, 0) * kMicrosecond;
  const Nanoseconds threads = Nanoseconds{config.gridDimX} * config.gridDimY * config.gridDimZ *
                              config.blockDimX * config.blockDimY * config.blockDimZ;
  return kMicrosecond + threads / 100;
}

cudaError_t launch_by_runtime(const Kernel& kernel, const CUlaunchConfig& c, void** arguments) {
  auto* const handle = reinterpret_cast<CUfunction>(const_cast<Kernel*>(&kernel));
  const cuLaunchKernel_params inner{handle,      c.gridDimX,  c.gridDimY,  c.gridDimZ,
                                    c.blockDimX, c.blockDimY, c.blockDimZ, 0,
                                    c.hStream,   arguments,   nullptr};
  return call("cudaLaunchKernel", inner, [&]() -> int {
    if (c.blockDimX * c.blockDimY * c.blockDimZ > 1024) return cudaErrorInvalidConfiguration;
    return traced_call(
        "cuLaunchKernel", &inner, [&] { return launch(kernel, c, arguments); },
        kernel.name.c_str());
  });
}

}  // namespace

void load(const Kernel& kernel) {
  if (!code().loaded.emplace(kernel.name).second) return;
  wait_for_all();
  pass(500 * kMicrosecond);
  trace_module(kernel.cubin ? *kernel.cubin : "");
}

CUresult launch(const Kernel& kernel, const CUlaunchConfig& config, void** arguments) {
  load(kernel);
  pass(4 * kMicrosecond);
  const Nanoseconds length = length_of(kernel, config, arguments);
  Activity activity{
      .name = kernel.name.c_str(), .length = length, .shape = config, .code = &kernel};
  if (kernel.name.ends_with("Pi") && !kernel.name.ends_with("PPi"))
    activity.argument = argument<void*>(arguments, 0);
  if (enqueue(activity, config.hStream) && kernel.body) kernel.body(arguments);
  if (const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
      blocking && *blocking == '1')
    wait_for(config.hStream);
  return CUDA_SUCCESS;
}

extern "C" {

/// The handle is the cubin, which must not be compressed.
void** __cudaRegisterFatBinary(void* wrapper) {
  const char* const fatbin = static_cast<const char* const*>(wrapper)[1];
  std::size_t size = 0;
  std::memcpy(&size, fatbin + 8, sizeof(size));
  const std::string_view whole(fatbin + 16, size);
  return reinterpret_cast<void**>(
      new std::string_view(whole.substr(std::min(whole.find("\177ELF"), size))));
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 0; }

/// A variable's shadow on the host serves as the variable.
void __cudaRegisterVar(void** module, void* shadow, char*, const char* name, int,
                       std::size_t bytes) {
  code().variables[{module, name}] = {shadow, bytes};
}

void __cudaRegisterFunction(void** module, const char* function, char*, const char* name) {
  Kernel& kernel = code().kernels[function];
  kernel = {name, reinterpret_cast<std::string_view*>(module), {}, &kernel};
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t, cudaStream_t stream) {
  next_launch = {grid.x, grid.y, grid.z, block.x, block.y, block.z, 0, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t*,
                                       cudaStream_t* stream) {
  *grid = {next_launch.gridDimX, next_launch.gridDimY, next_launch.gridDimZ};
  *block = {next_launch.blockDimX, next_launch.blockDimY, next_launch.blockDimZ};
  *stream = next_launch.hStream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t, cudaStream_t stream) {
  return launch_by_runtime(code().kernels.at(function),
                           {grid.x, grid.y, grid.z, block.x, block.y, block.z, 0, stream},
                           arguments);
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

CUresult simulated_variable(CUdeviceptr* address, std::size_t* bytes, CUmodule module,
                            const char* name) {
  const auto found = code().variables.find({module, name});
  if (found == code().variables.end()) return CUDA_ERROR_NOT_FOUND;
  *address = reinterpret_cast<CUdeviceptr>(found->second.address);
  *bytes = found->second.bytes;
  return CUDA_SUCCESS;
}

/// It serves the test programs.
void simulated_body(const void* kernel, const std::function<void(void**)>& body) {
  code().kernels.at(kernel).body = body;
}

// These two serve the made-up Python packages.

cudaError_t simulated_launch(const char* name, unsigned microseconds, cudaStream_t stream) {
  Kernel& kernel = code().by_name[name];
  if (kernel.name.empty()) kernel = {.name = name, .function = &kernel};
  void* argument = &microseconds;
  return launch_by_runtime(kernel, {1, 1, 1, 1, 1, 1, 0, stream}, &argument);
}

cudaError_t simulated_load(const char* name) {
  return call("cuModuleLoadData", Arguments{}, [&] {
    code().loaded.emplace(name);
    pass(200 * kMicrosecond);
  });
}
}

}  // namespace simulated
// NOLINTEND(readability-inconsistent-declaration-parameter-name,clang-diagnostic-reserved-*)
