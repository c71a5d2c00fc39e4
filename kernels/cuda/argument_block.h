#pragma once

#include <cuda.h>

#include <string_view>

namespace syncscope {

/// From the `extra` of a launch by the driver. cuBLAS passes its arguments so, as one block.
inline std::string_view argument_block_in(void** extra) {
  const char* data = nullptr;
  std::size_t size = 0;
  for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) data = static_cast<const char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const std::size_t*>(extra[1]);
  }
  return {data, data ? size : 0};
}

}  // namespace syncscope
