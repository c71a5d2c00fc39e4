#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <type_traits>

namespace syncscope {

template <auto kRelease>
struct Releaser {
  // After a sticky error every call fails, and a destructor can do nothing about that.
  template <class Pointer>
  void operator()(Pointer pointer) const {
    static_cast<void>(kRelease(pointer));
  }
};

template <class Pointer, auto kRelease>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Releaser<kRelease>>;

using StreamHandle = Handle<cudaStream_t, cudaStreamDestroy>;
using EventHandle = Handle<cudaEvent_t, cudaEventDestroy>;
using GraphHandle = Handle<cudaGraph_t, cudaGraphDestroy>;
using GraphExecHandle = Handle<cudaGraphExec_t, cudaGraphExecDestroy>;
using PoolHandle = Handle<cudaMemPool_t, cudaMemPoolDestroy>;
using DeviceMemory = Handle<void*, cudaFree>;
using PinnedMemory = Handle<void*, cudaFreeHost>;

StreamHandle create_stream();
EventHandle create_event(unsigned flags = cudaEventDefault);
/// It never unmaps a freed block, so a late access to one is wrong but cannot fault.
PoolHandle create_pool(int gpu);
DeviceMemory allocate_device_memory(std::size_t bytes);
PinnedMemory allocate_pinned_memory(std::size_t bytes);

}  // namespace syncscope
