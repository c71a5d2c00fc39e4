#pragma once

#include "app/audit/races/page_watch.h"

// Sees the host's accesses to the sides of copies: by faults, and by single steps where a page
// cannot be protected. It needs x86-64. All of this needs an Entry.
namespace syncscope::recorder {

/// For an asynchronous copy that this thread has just queued on that stream.
void watch_host_side(const HostSide& side, std::uint32_t stream);

/// The thread is not stepped through CUDA's calls. The site is that of the call which has ended.
void pause_stepping();
void resume_stepping(std::uint32_t site);
/// After a wait for that stream, or with none for all.
void end_stepping(std::optional<std::uint32_t> stream);

}  // namespace syncscope::recorder
