#pragma once

#include <cstdint>
#include <string_view>

namespace syncscope::recorder {

// Named ranges of a thread's time, from NVTX or from PyTorch.

void push_range(std::string_view text);
void pop_range();
/// The name of this thread's, or zero.
std::uint32_t innermost_range();

}  // namespace syncscope::recorder
