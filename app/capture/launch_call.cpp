#include "app/capture/launch_call.h"

#include <cupti.h>

#include <algorithm>
#include <span>

#include "app/capture/driver_check.h"
#include "kernels/cuda/argument_block.h"

namespace syncscope::capture {
namespace {

template <class Arguments>
CUlaunchConfig config_of(const Arguments& call, CUstream stream) {
  return {call.gridDimX,  call.gridDimY,  call.gridDimZ,       call.blockDimX,
          call.blockDimY, call.blockDimZ, call.sharedMemBytes, stream};
}

}  // namespace

LaunchCall::LaunchCall(CallRole role, const void* arguments)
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
    for (const CUlaunchAttribute& one : std::span(config_.attrs, config_.numAttrs))
      note_attribute(one.id, one.value);
  } else if (is_cooperative_) {
    const auto& call = *static_cast<const cuLaunchCooperativeKernel_params*>(arguments);
    take(call, config_of(call, call.hStream), nullptr);
  } else {
    const auto& call = *static_cast<const cuLaunchKernel_params*>(arguments);
    take(call, config_of(call, call.hStream), call.extra);
  }
}

LaunchCall::LaunchCall(CUgraphNode node) {
  CUDA_KERNEL_NODE_PARAMS call{};
  SYNCSCOPE_REQUIRE(cuGraphKernelNodeGetParams, node, &call);
  config_ = config_of(call, nullptr);
  handle_ = call.func ? call.func : reinterpret_cast<CUfunction>(call.kern);
  parameters_ = call.kernelParams;
  extra_ = call.extra;
  static auto* const get = SYNCSCOPE_DRIVER(cuGraphKernelNodeGetAttribute);
  for (const auto id : {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, CU_LAUNCH_ATTRIBUTE_COOPERATIVE}) {
    if (CUlaunchAttributeValue value{}; get(node, id, &value) == CUDA_SUCCESS)
      note_attribute(id, value);
  }
}

void LaunchCall::note_attribute(CUlaunchAttributeID id, const CUlaunchAttributeValue& value) {
  if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) is_cooperative_ = value.cooperative != 0;
  if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
    cluster_ = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
}

trace::Shape LaunchCall::shape() const {
  return {{config_.gridDimX, config_.gridDimY, config_.gridDimZ},
          {config_.blockDimX, config_.blockDimY, config_.blockDimZ}};
}

CUfunction LaunchCall::function() const {
  CUfunction function = handle_;
  if (int threads = 0;
      SYNCSCOPE_DRIVER(cuFuncGetAttribute)(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                           handle_) != CUDA_SUCCESS)
    SYNCSCOPE_REQUIRE(cuKernelGetFunction, &function, reinterpret_cast<CUkernel>(handle_));
  require_success(need_driver_call<CUresult(CUfunction)>("cuFuncLoad")(function), "cuFuncLoad");
  return function;
}

std::string LaunchCall::describe(CapturedLaunch& launch) const {
  CUfunction loaded = function();
  const auto attribute = [&](CUfunction_attribute which, int otherwise) {
    SYNCSCOPE_DRIVER(cuFuncGetAttribute)(&otherwise, which, loaded);
    return otherwise;
  };
  constexpr std::array kClusterSides{CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                     CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                     CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH};
  for (std::size_t i = 0; i < cluster_.size(); ++i) {
    launch.cluster.at(i) = cluster_.at(i) > 0
                               ? cluster_.at(i)
                               : static_cast<Size>(std::max(attribute(kClusterSides.at(i), 1), 1));
  }
  launch.shared = {config_.sharedMemBytes};
  launch.is_cooperative = is_cooperative_;
  launch.carveout = attribute(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, -1);

  auto* const locate =
      need_driver_call<CUresult(CUfunction, std::size_t, std::size_t*, std::size_t*)>(
          "cuFuncGetParamInfo");
  std::string arguments(parameters_ ? std::string_view() : argument_block_in(extra_));
  for (std::size_t index = 0, offset = 0, size = 0;; ++index) {
    const CUresult result = locate(loaded, index, &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE) return arguments;
    require_success(result, "cuFuncGetParamInfo");
    launch.parameters.push_back({offset, size});
    arguments.resize(std::max(arguments.size(), offset + size));
    if (parameters_) arguments.replace(offset, size, static_cast<char*>(parameters_[index]), size);
  }
}

}  // namespace syncscope::capture
