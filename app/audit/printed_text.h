#pragma once

#include <string_view>

namespace syncscope::recorder {

/// For text that an interpreter has put into its own buffer for standard output. It is recorded
/// now, and not again when the buffer is written.
void record_buffered_output(std::string_view text);

}  // namespace syncscope::recorder
