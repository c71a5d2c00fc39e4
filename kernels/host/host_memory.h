#pragma once

#include <filesystem>
#include <memory>

#include "core/device/device.h"

namespace syncscope {

/// What the host can still give this process, a container's limit included.
Bytes free_host_memory(const std::filesystem::path& root = "/");

/// Throws `out-of-memory` if pinning `wanted` more would pin over half of the host's free memory.
void require_room_to_pin(Bytes wanted, Bytes already_pinned, Bytes free);

/// Ordinary memory, aligned to a page. It refuses a size that would invite the kernel's
/// out-of-memory killer, since `malloc` itself promises more than there is.
std::unique_ptr<Buffer> allocate_pageable(Bytes bytes);

}  // namespace syncscope
