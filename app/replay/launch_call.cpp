#include "app/replay/launch_call.h"

#include <cupti.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/cuda/driver.h"

namespace syncscope::replay {
namespace {

template <class Arguments>
CUlaunchConfig config_of(const Arguments& call) {
  return {call.gridDimX,  call.gridDimY,  call.gridDimZ,       call.blockDimX,
          call.blockDimY, call.blockDimZ, call.sharedMemBytes, call.hStream};
}

/// cuBLAS passes its arguments as one block.
std::span<const std::byte> block_in(void** extra) {
  const std::byte* data = nullptr;
  std::size_t size = 0;
  for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) data = static_cast<const std::byte*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const std::size_t*>(extra[1]);
  }
  return {data, data ? size : 0};
}

bool ties_it_to_other_work(const CUlaunchAttribute& attribute) {
  // Headers before CUDA 12.3 lack its name.
  constexpr int kCompletionEvent = 12;
  return attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION ||
         attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT || attribute.id == kCompletionEvent;
}

}  // namespace

LaunchCall::LaunchCall(CallRole role, bool is_per_thread, const void* arguments)
    : is_cooperative_(role == CallRole::launches_cooperatively) {
  const auto take = [this](const auto& call, const CUlaunchConfig& config, void** extra) {
    config_ = config;
    handle_ = call.f;
    parameters_ = call.kernelParams;
    extra_ = extra;
  };
  if (role == CallRole::launches_by_config) {
    const auto& call = *static_cast<const cuLaunchKernelEx_params*>(arguments);
    take(call, call.config ? *call.config : CUlaunchConfig{}, call.extra);
  } else if (is_cooperative_) {
    const auto& call = *static_cast<const cuLaunchCooperativeKernel_params*>(arguments);
    take(call, config_of(call), nullptr);
  } else {
    const auto& call = *static_cast<const cuLaunchKernel_params*>(arguments);
    take(call, config_of(call), call.extra);
  }
  if (!config_.hStream) config_.hStream = is_per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

CUfunction LaunchCall::function() const {
  CUfunction function = handle_;
  if (int threads = 0;
      SYNCSCOPE_DRIVER(cuFuncGetAttribute)(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                           handle_) != CUDA_SUCCESS) {
    check_driver(
        SYNCSCOPE_DRIVER(cuKernelGetFunction)(&function, reinterpret_cast<CUkernel>(handle_)),
        "cuKernelGetFunction");
  }
  check_driver(need_driver_call<CUresult(CUfunction)>("cuFuncLoad")(function), "cuFuncLoad");
  return function;
}

std::vector<ArgumentWord> LaunchCall::words() const {
  auto* const describe =
      need_driver_call<CUresult(CUfunction, std::size_t, std::size_t*, std::size_t*)>(
          "cuFuncGetParamInfo");
  CUfunction loaded = function();
  const std::span<const std::byte> block = block_in(extra_);
  std::vector<ArgumentWord> words;
  for (std::size_t index = 0, offset = 0, size = 0;; ++index) {
    const CUresult result = describe(loaded, index, &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE) return words;
    check_driver(result, "cuFuncGetParamInfo");
    offset = parameters_ ? offset : std::min(offset, block.size());
    const std::span<const std::byte> bytes =
        parameters_ ? std::span(static_cast<const std::byte*>(parameters_[index]), size)
                    : block.subspan(offset, std::min(size, block.size() - offset));
    constexpr std::size_t kWord = sizeof(ArgumentWord::value);
    for (std::size_t at = -offset % kWord; at + kWord <= bytes.size(); at += kWord) {
      words.push_back({.is_whole_argument = size == kWord, .parameter = index});
      std::memcpy(&words.back().value, &bytes[at], kWord);
    }
  }
}

void LaunchCall::launch() const {
  static auto* const launch_kernel = SYNCSCOPE_DRIVER(cuLaunchKernelEx);
  std::vector<CUlaunchAttribute> attributes(config_.attrs, config_.attrs + config_.numAttrs);
  std::erase_if(attributes, ties_it_to_other_work);
  if (is_cooperative_) {
    attributes.emplace_back().id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attributes.back().value.cooperative = 1;
  }
  CUlaunchConfig config = config_;
  config.attrs = attributes.data();
  config.numAttrs = static_cast<unsigned>(attributes.size());
  check_driver(launch_kernel(&config, handle_, parameters_, extra_), "the launch");
}

}  // namespace syncscope::replay
