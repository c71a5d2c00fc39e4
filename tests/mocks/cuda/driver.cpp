// The audit and the capture ask a library named libcuda for these. Its state is the runtime's.

#include <cuda_runtime_api.h>
#include <cxxabi.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sstream>
#include <string_view>

#include "tests/mocks/cuda/simulated_gpu.h"

namespace {

using simulated::Kernel;
using simulated::Memory;

const Kernel& kernel_of(CUfunction function) {
  return **reinterpret_cast<const Kernel* const*>(function);
}

CUresult as_driver(cudaError_t error) { return static_cast<CUresult>(error); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): these are NVIDIA's functions.
extern "C" {

CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  std::string_view("Simulated GPU").copy(name, static_cast<std::size_t>(length));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE ? simulated::kCacheBytes : 0;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return *context = simulated::only_context(), CUDA_SUCCESS;
}
CUresult cuDeviceGetPCIBusId(char*, int, CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxPushCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext*) { return CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice* gpu) { return *gpu = 0, CUDA_SUCCESS; }

CUresult cuEventCreate(CUevent* event, unsigned) { return as_driver(cudaEventCreate(event)); }
CUresult cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
CUresult cuEventQuery(CUevent event) { return as_driver(cudaEventQuery(event)); }
CUresult cuCtxRecordEvent(CUcontext, CUevent event) {
  return simulated::record_on_all_streams(event), CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return as_driver(
      cudaStreamIsCapturing(stream, reinterpret_cast<cudaStreamCaptureStatus*>(status)));
}

/// The runtime launches by a CUkernel, whose module is loaded only when it is needed.
CUresult cuFuncGetAttribute(int*, CUfunction_attribute, CUfunction) {
  return CUDA_ERROR_INVALID_HANDLE;
}
CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  *function = reinterpret_cast<CUfunction>(&reinterpret_cast<Kernel*>(kernel)->function);
  return CUDA_SUCCESS;
}
CUresult cuFuncLoad(CUfunction function) {
  return simulated::load(kernel_of(function)), CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  *module = std::bit_cast<CUmodule>(kernel_of(function).cubin);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUmodule module,
                           const char* name) {
  return simulated::simulated_variable(address, bytes, module, name);
}

/// From its name: a pointer or a long has 8 bytes, and all else 4.
CUresult cuFuncGetParamInfo(CUfunction function, std::size_t index, std::size_t* offset,
                            std::size_t* size) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(kernel_of(function).name.c_str(), nullptr, nullptr, nullptr), std::free);
  std::istringstream types(name ? name.get() : "");
  types.ignore(1000, '(');
  *offset = *size = 0;
  for (std::string type; std::getline(types, type, ',') && type != ")"; --index) {
    const std::size_t bytes = type.find('*') != type.npos || type.find("long") != type.npos ? 8 : 4;
    *offset = (*offset + *size + bytes - 1) / bytes * bytes;
    *size = bytes;
    if (index == 0) return CUDA_SUCCESS;
  }
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemHostAlloc(void** memory, std::size_t bytes, unsigned) {
  return *memory = std::malloc(bytes), CUDA_SUCCESS;
}

/// It takes long, so that a pause which stayed in the times would show.
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  std::memcpy(to, std::bit_cast<void*>(from), bytes);
  return simulated::pass(10'000 * simulated::kMicrosecond), CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, std::size_t* bytes, CUdeviceptr address) {
  *start = address;
  *bytes = simulated::bytes_from(std::bit_cast<void*>(address));
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return as_driver(cudaStreamCreateWithFlags(stream, flags));
}
CUresult cuStreamSynchronize(CUstream stream) { return as_driver(cudaStreamSynchronize(stream)); }

CUresult simulated_capture_info(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t*,
                                CUgraph* graph) __asm__("cuStreamGetCaptureInfo_v2");
CUresult simulated_capture_info(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t*,
                                CUgraph* graph) {
  *graph = simulated::capture_of(stream);
  return cuStreamIsCapturing(stream, status);
}

// These two serve probes, and take no time.
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream) {
  return std::memcpy(to, std::bit_cast<void*>(from), bytes), CUDA_SUCCESS;
}
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  for (std::size_t row = 0; row < copy->Height; ++row)
    cuMemcpyDtoHAsync(static_cast<char*>(copy->dstHost) + row * copy->dstPitch,
                      copy->srcDevice + row * copy->srcPitch, copy->WidthInBytes, stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) { return as_driver(cudaStreamQuery(stream)); }

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* asked, void** answers,
                                CUdeviceptr address) {
  const Memory kind = simulated::memory_at(std::bit_cast<void*>(address));
  const int type = kind == Memory::unknown  ? 0
                   : kind == Memory::pinned ? CU_MEMORYTYPE_HOST
                                            : CU_MEMORYTYPE_DEVICE;
  for (unsigned i = 0; i < count; ++i) {
    *static_cast<int*>(answers[i]) = asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? type
                                     : asked[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED
                                         ? kind == Memory::managed
                                         : 0;
  }
  return CUDA_SUCCESS;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
