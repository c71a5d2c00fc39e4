#pragma once

#include <cstdint>

namespace syncscope {

/// What a GPU runs. It stands alone for the recorder, which links none of the core.
enum class WorkKind : std::uint8_t { kernel, copy, pageable_upload, pageable_download, fill };

}  // namespace syncscope
