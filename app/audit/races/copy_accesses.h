#pragma once

#include <string_view>
#include <vector>

#include "core/trace/operations.h"

namespace syncscope::recorder {

/// How a copy or a memset of the driver's says what it touches.
enum class Extent : std::uint8_t {
  linear,     ///< (to, from, bytes)
  peer,       ///< (to, context, from, context, bytes)
  plane,      ///< (CUDA_MEMCPY2D*)
  volume,     ///< (CUDA_MEMCPY3D*)
  batch,      ///< (to*, from*, bytes*, count)
  fill,       ///< (to, value, count)
  fill_rows,  ///< (to, pitch, value, width, height)
};

/// `element` is the size of a memset's value.
std::vector<wire::Access> copy_accesses(Extent extent, std::size_t element, const void* arguments);

/// Whether cuMemcpyBatchAsync may read its sources after it has returned, pageable ones too.
bool is_batch_read_late(const void* arguments);

}  // namespace syncscope::recorder
