#pragma once

#include <string_view>

namespace syncscope::recorder {

/// Writes a notice for each kernel of a cubin that was compiled with -G. Needs an Entry.
void note_debug_kernels(std::string_view cubin);
/// The same for those that exit at once.
void note_empty_kernels(std::string_view cubin);

/// Writes one if it launches kernels or graphs from the device, which CUPTI does not record.
void note_device_launches(std::string_view cubin);

}  // namespace syncscope::recorder
