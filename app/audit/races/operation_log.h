#pragma once

#include <span>

#include "app/audit/call_sites.h"
#include "core/trace/operations.h"

// Both need an Entry.
namespace syncscope::recorder {

/// Gives it its time and its sequence number, and returns that.
std::uint64_t write_operation(wire::Op op, std::span<const wire::Access> accesses = {},
                              std::uint32_t site = 0);

/// The script's line that is running, or else the stack from `caller` out. It may take the
/// interpreter's lock.
std::uint32_t exact_site(Caller caller);

}  // namespace syncscope::recorder
