// The simulated GPU's memory, which is the host's.

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "tests/mocks/cuda/runtime.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): these are NVIDIA's functions.
namespace simulated {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

struct Block {
  std::size_t bytes;
  Memory kind;
};

std::map<const void*, Block>& blocks() {
  static auto* const all = new std::map<const void*, Block>;
  return *all;
}

cudaError_t allocate(const char* name, const char* drivers, void** memory, Block block) {
  return call(name, drivers, Arguments{memory, block.bytes}, [&] {
    // It has pages of its own, which an audit may protect.
    *memory =
        mmap(nullptr, block.bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    blocks()[*memory] = block;
    if (block.kind == Memory::device) pass(200 * kMicrosecond);
  });
}

/// At 20 GB/s. To keep the tests quick, only a copy that leaves its way to CUDA moves any bytes.
cudaError_t copy_memory(const char* name, void* to, const void* from, std::size_t bytes,
                        cudaMemcpyKind way, cudaStream_t stream) {
  using enum Activity::Kind;
  const Activity::Kind kind = way == cudaMemcpyHostToDevice   ? upload
                              : way == cudaMemcpyDeviceToHost ? download
                                                              : copy;
  const bool is_pageable = kind != copy && memory_at(kind == upload ? from : to) != Memory::pinned;
  const bool is_async = std::string_view(name).ends_with("Async");
  return call(name, is_async ? "cuMemcpyAsync" : "cuMemcpy", Arguments{to, from, bytes, stream},
              [&] {
                if (way == cudaMemcpyDefault) std::memcpy(to, from, bytes);
                enqueue({kind, nullptr, kMicrosecond + static_cast<Nanoseconds>(bytes / 20), bytes,
                         is_pageable},
                        stream);
                if (is_pageable || (kind != copy && !is_async)) wait_for(stream);
              });
}

}  // namespace

Memory memory_at(const void* address) {
  const auto after = blocks().upper_bound(address);
  if (after == blocks().begin()) return Memory::unknown;
  const auto& [start, block] = *std::prev(after);
  return address < static_cast<const char*>(start) + block.bytes ? block.kind : Memory::unknown;
}

std::size_t bytes_from(const void* address) {
  if (memory_at(address) == Memory::unknown) return 0;
  const auto& [start, block] = *std::prev(blocks().upper_bound(address));
  return block.bytes - static_cast<std::size_t>(static_cast<const char*>(address) -
                                                static_cast<const char*>(start));
}

extern "C" {

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return allocate("cudaMalloc", "cuMemAlloc", memory, {bytes, Memory::device});
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  return allocate("cudaMallocHost", "cuMemHostAlloc", memory, {bytes, Memory::pinned});
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned) {
  return cudaMallocHost(memory, bytes);
}

cudaError_t cudaMallocManaged(void** memory, std::size_t bytes, unsigned) {
  return allocate("cudaMallocManaged", "cuMemAllocManaged", memory, {bytes, Memory::managed});
}

cudaError_t cudaFree(void* memory) {
  return call("cudaFree", "cuMemFree", Arguments{memory}, [&] {
    wait_for_all();
    if (!memory) return;
    pass(100 * kMicrosecond);
    munmap(memory, bytes_from(memory) + 1);
    blocks().erase(memory);
  });
}

cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind way) {
  return copy_memory("cudaMemcpy", to, from, bytes, way, nullptr);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind way,
                            cudaStream_t stream) {
  return copy_memory("cudaMemcpyAsync", to, from, bytes, way, stream);
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  return call("cudaMemsetAsync", "cuMemsetD8Async", Arguments{memory, value, bytes, stream}, [&] {
    if (bytes <= kMebibyte) std::memset(memory, value, bytes);
    enqueue({Activity::Kind::fill, nullptr, kMicrosecond + static_cast<Nanoseconds>(bytes / 2000)},
            stream);
  });
}
}

}  // namespace simulated
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
