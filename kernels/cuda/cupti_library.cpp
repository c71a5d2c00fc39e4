#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "kernels/cuda/cupti_library.h"

#include <cupti_profiler_target.h>
#include <cupti_target.h>
#include <fmt/format.h>

#include "core/model/errors.h"
#include "core/os/nvidia_files.h"
#include "core/os/shared_library.h"

namespace syncscope {
namespace {

const char* cause_of_refusal(CUptiResult result) {
  switch (result) {
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
      return "another profiler, such as Nsight, is using CUPTI";
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      return "the driver keeps counters for administrators. Run as root, in a container with "
             "--cap-add SYS_ADMIN, or have the nvidia module loaded with "
             "NVreg_RestrictProfilingToAdminUsers=0";
    case CUPTI_ERROR_HARDWARE_BUSY:
      return "another program holds the counters. If it is DCGM, dcgmi profile --pause frees them";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      return "this virtual GPU does not allow profiling, which its host's administrator can enable";
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
      return "this MIG instance cannot be profiled; a whole GPU can";
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
      return "WSL allows profiling only on Windows 11, once the NVIDIA Control Panel's developer "
             "settings open the counters to all users";
    default:
      return nullptr;
  }
}

struct LoadedCupti {
  bool is_programs = loaded_library(cupti_names(CUDA_VERSION)) != nullptr || is_python_process();
  SharedLibrary library{open_cupti_library(CUDA_VERSION, SYNCSCOPE_CUPTI_FOLDER)};

  static const LoadedCupti& get() {
    static const LoadedCupti cupti;
    return cupti;
  }
};

}  // namespace

bool is_cupti_the_programs() { return LoadedCupti::get().is_programs; }

void* cupti_function(const char* name) {
  if (void* const function = LoadedCupti::get().library.find<void>(name)) return function;
  throw PointError(Status::unsupported,
                   fmt::format("{} was not found; install the toolkit's CUPTI, or add its folder "
                               "to LD_LIBRARY_PATH",
                               cupti_names(CUDA_VERSION).front()));
}

bool is_cupti_from_12_6() {
  constexpr std::uint32_t kVersionOfCuda126 = 24;
  std::uint32_t version = 0;
  SYNCSCOPE_CUPTI(cuptiGetVersion)(&version);
  return version >= kVersionOfCuda126;
}

std::string chip_of(int gpu) {
  auto ask = SYNCSCOPE_PARAMS(CUpti_Device_GetChipName_Params, static_cast<std::size_t>(gpu));
  check_cupti(SYNCSCOPE_CUPTI(cuptiDeviceGetChipName)(&ask));
  return ask.pChipName;
}

void check_cupti(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  if (const char* const cause = cause_of_refusal(result))
    throw PointError(Status::unsupported, cause);
  const char* name = "an unknown error";
  SYNCSCOPE_CUPTI(cuptiGetResultString)(result, &name);
  throw PointError(Status::unsupported, fmt::format("CUPTI returned an error: {}", name));
}

}  // namespace syncscope

#endif
