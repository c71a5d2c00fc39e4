#pragma once

#include <cupti.h>

#include <array>
#include <cstdint>
#include <optional>

// Shared by the cupti timer and the audit's library, which links nothing else of ours.

namespace syncscope {

/// Plain KERNEL records would serialise the kernels and lengthen them by microseconds.
inline constexpr std::array kCuptiWorkKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                            CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                                            CUPTI_ACTIVITY_KIND_MEMSET};

inline constexpr const char* kCopyToHost = "copy to host";

/// A kernel, a copy or a memset.
struct CuptiWork {
  enum class Kind { kernel, copy, pageable_upload, pageable_download, fill };

  Kind kind = Kind::kernel;
  const char* name = nullptr;  ///< A kernel's is its symbol.
  std::uint64_t bytes = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;  ///< 0 for work that had not ended, or was not collected.
  std::uint32_t device = 0;
  std::uint32_t stream = 0;
  std::uint32_t correlation = 0;
  std::uint32_t graph = 0;  ///< Of the graph that it is a node of, if any.
  std::uint64_t node = 0;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  std::uint32_t registers = 0;
  std::uint32_t shared_memory = 0;

  template <class Activity>
  static CuptiWork of(const Activity& a, Kind kind, const char* name, std::uint64_t bytes) {
    return {kind,       name,       bytes,           a.start,   a.end,
            a.deviceId, a.streamId, a.correlationId, a.graphId, a.graphNodeId};
  }
};

inline CuptiWork read_cupti_copy(const CUpti_ActivityMemcpy5& copy) {
  using Kind = CuptiWork::Kind;
  if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD ||
      copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA) {
    const bool is_pageable = copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    return CuptiWork::of(copy, is_pageable ? Kind::pageable_upload : Kind::copy, "copy to device",
                         copy.bytes);
  }
  if (copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ||
      copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH) {
    const bool is_pageable = copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    return CuptiWork::of(copy, is_pageable ? Kind::pageable_download : Kind::copy, kCopyToHost,
                         copy.bytes);
  }
  return CuptiWork::of(copy, Kind::copy, "copy", copy.bytes);
}

/// None for a record of another kind. Later versions of these records only add fields at the end.
inline std::optional<CuptiWork> read_cupti_work(const CUpti_Activity* record) {
  using Kind = CuptiWork::Kind;
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    CuptiWork work = CuptiWork::of(kernel, Kind::kernel, kernel.name ? kernel.name : "kernel", 0);
    const auto extents = [](int x, int y, int z) {
      return std::array{static_cast<unsigned>(x), static_cast<unsigned>(y),
                        static_cast<unsigned>(z)};
    };
    work.grid = extents(kernel.gridX, kernel.gridY, kernel.gridZ);
    work.block = extents(kernel.blockX, kernel.blockY, kernel.blockZ);
    work.registers = kernel.registersPerThread;
    work.shared_memory =
        static_cast<std::uint32_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory);
    return work;
  }
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
    return read_cupti_copy(*reinterpret_cast<const CUpti_ActivityMemcpy5*>(record));
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record);
    return CuptiWork::of(copy, Kind::copy, "copy to peer", copy.bytes);
  }
  if (record->kind != CUPTI_ACTIVITY_KIND_MEMSET) return std::nullopt;
  const auto& fill = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
  return CuptiWork::of(fill, Kind::fill, "memset", fill.bytes);
}

}  // namespace syncscope
