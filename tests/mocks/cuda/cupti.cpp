#include <cupti.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <deque>
#include <mutex>
#include <set>
#include <utility>

#include "tests/mocks/cuda/simulated_gpu.h"

namespace simulated {
namespace {

/// A callback's id is its index here.
// clang-format off
constexpr std::array kCallNames{
    "INVALID", "cudaLaunchKernel_v7000", "cudaDeviceSynchronize_v3020", "cudaStreamSynchronize_v3020",
    "cudaEventSynchronize_v3020", "cudaStreamQuery_v3020", "cudaEventQuery_v3020", "cudaEventCreate_v3020",
    "cudaEventCreateWithFlags_v3020", "cudaEventRecord_v3020", "cudaEventElapsedTime_v12080",
    "cudaMalloc_v3020", "cudaMallocHost_v3020", "cudaFree_v3020", "cudaMemcpy_v3020",
    "cudaMemcpyAsync_v3020", "cudaMemsetAsync_v3020", "cudaStreamBeginCapture_v10000",
    "cudaStreamEndCapture_v10000", "cudaGraphInstantiate_v12000", "cudaGraphLaunch_v10000",
    "cuDevicePrimaryCtxRetain", "cuModuleLoadData", "cuLaunchKernel", "cuLaunchKernelEx", "cuMemAlloc_v2",
    "cuMemHostAlloc", "cuMemAllocManaged", "cuMemFree_v2", "cuStreamBeginCapture_v2", "cuStreamEndCapture",
    "cuGraphInstantiateWithFlags", "cuGraphLaunch", "cudaProfilerStart_v4000", "cudaProfilerStop_v4000",
    "cuCtxSynchronize", "cuStreamSynchronize", "cuStreamQuery", "cuStreamWaitEvent", "cuEventRecord",
    "cuEventSynchronize", "cuEventQuery", "cuEventElapsedTime_v2", "cuMemcpy", "cuMemcpyAsync", "cuMemsetD8Async",
    "cuStreamCreate"};
// clang-format on

CUpti_CallbackDomain domain_of(std::string_view name) {
  return name.starts_with("cuda") ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API;
}

union Record {
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemcpy5 copy;
  CUpti_ActivityMemset4 fill;
};

struct Tracer {
  CUpti_CallbackFunc callback = nullptr;
  void* userdata = nullptr;
  std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> enabled;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::atomic<std::uint32_t> correlations = 0;
  std::atomic<bool> is_muted = false;
  std::mutex mutex;
  std::deque<Record> records;
};

/// Never freed, since the audit flushes while the program exits.
Tracer& tracer() {
  static auto* const one = new Tracer;
  return *one;
}

thread_local std::uint32_t correlation = 0;

void fill_in(auto& record, CUpti_ActivityKind kind, Nanoseconds start, Nanoseconds length,
             std::uint32_t stream) {
  record.kind = kind;
  record.start = static_cast<std::uint64_t>(start);
  record.end = static_cast<std::uint64_t>(start + length);
  record.streamId = stream;
  record.correlationId = correlation;
}

}  // namespace

int traced_call(std::string_view name, const void* arguments, const std::function<int()>& body,
                const char* symbol) {
  const auto id = static_cast<CUpti_CallbackId>(
      std::ranges::find_if(
          kCallNames, [&](std::string_view one) { return one.substr(0, one.find('_')) == name; }) -
      kCallNames.begin());
  if (tracer().is_muted || !tracer().enabled.contains({domain_of(name), id})) return body();
  int result = 0;
  std::uint64_t kept = 0;
  CUpti_CallbackData data{
      .callbackSite = CUPTI_API_ENTER,
      .functionParams = arguments,
      .symbolName = symbol,
      .context = only_context(),
      .correlationData = &kept,
      .correlationId = correlation != 0 ? correlation : ++tracer().correlations};
  const std::uint32_t outer = std::exchange(correlation, data.correlationId);
  tracer().callback(tracer().userdata, domain_of(name), id, &data);
  result = body();
  data.callbackSite = CUPTI_API_EXIT;
  data.functionReturnValue = &result;
  tracer().callback(tracer().userdata, domain_of(name), id, &data);
  correlation = outer;
  return result;
}

void trace_work(const Activity& activity, Nanoseconds start, std::uint32_t stream) {
  using enum Activity::Kind;
  if (!tracer().request || tracer().is_muted) return;
  Record record;
  std::memset(&record, 0, sizeof(record));
  if (activity.kind == kernel) {
    fill_in(record.kernel, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, start, activity.length, stream);
    record.kernel.name = activity.name;
    record.kernel.gridX = static_cast<int>(activity.shape.gridDimX);
    record.kernel.gridY = static_cast<int>(activity.shape.gridDimY);
    record.kernel.gridZ = record.kernel.blockZ = 1;
    record.kernel.blockX = static_cast<int>(activity.shape.blockDimX);
    record.kernel.blockY = static_cast<int>(activity.shape.blockDimY);
  } else if (activity.kind == fill) {
    fill_in(record.fill, CUPTI_ACTIVITY_KIND_MEMSET, start, activity.length, stream);
  } else {
    fill_in(record.copy, CUPTI_ACTIVITY_KIND_MEMCPY, start, activity.length, stream);
    record.copy.bytes = activity.bytes;
    record.copy.copyKind = activity.kind == upload     ? CUPTI_ACTIVITY_MEMCPY_KIND_HTOD
                           : activity.kind == download ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOH
                                                       : CUPTI_ACTIVITY_MEMCPY_KIND_DTOD;
    if (activity.is_pageable)
      record.copy.srcKind = record.copy.dstKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  }
  const std::lock_guard lock(tracer().mutex);
  tracer().records.push_back(record);
}

void trace_module(std::string_view cubin) {
  if (!tracer().enabled.contains({CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED}))
    return;
  CUpti_ModuleResourceData module{1, cubin.size(), cubin.data()};
  const CUpti_ResourceData resource{.resourceDescriptor = &module};
  tracer().callback(tracer().userdata, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                    &resource);
}

}  // namespace simulated

using simulated::tracer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): these are NVIDIA's functions.
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void* userdata) {
  if (tracer().callback) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  tracer().callback = callback;
  tracer().userdata = userdata;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name) {
  if (id >= simulated::kCallNames.size() ||
      simulated::domain_of(simulated::kCallNames[id]) != domain)
    return CUPTI_ERROR_INVALID_PARAMETER;
  *name = simulated::kCallNames[id];
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(std::uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  tracer().enabled.emplace(domain, id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableAllDomains(std::uint32_t enable, CUpti_SubscriberHandle) {
  tracer().is_muted = enable == 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetGraphNodeId(CUgraphNode node, std::uint64_t* id) {
  *id = reinterpret_cast<std::uintptr_t>(node);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetStreamIdEx(CUcontext, CUstream, std::uint8_t, std::uint32_t* id) {
  return *id = 0, CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  tracer().request = request;
  tracer().complete = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t) {
  const std::lock_guard lock(tracer().mutex);
  for (; !tracer().records.empty(); tracer().records.pop_front()) {
    std::uint8_t* buffer = nullptr;
    std::size_t size = 0;
    std::size_t most = 0;
    tracer().request(&buffer, &size, &most);
    std::memcpy(buffer, &tracer().records.front(), sizeof(simulated::Record));
    tracer().complete(nullptr, 0, buffer, size, sizeof(simulated::Record));
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t, CUpti_Activity** record) {
  if (*record) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(buffer);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc) {
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, std::uint32_t, std::size_t*) {
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityDisable(CUpti_ActivityKind) { return CUPTI_SUCCESS; }
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) { return CUPTI_SUCCESS; }
CUptiResult cuptiFinalize() { return CUPTI_SUCCESS; }
CUptiResult cuptiGetVersion(std::uint32_t* version) {
  return *version = CUPTI_API_VERSION, CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult, const char**) { return CUPTI_SUCCESS; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
