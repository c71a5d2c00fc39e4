#pragma once

#include <cstdint>

#include "app/audit/call_sites.h"

/// While the threads that launch make no CUDA call, a thread of ours notes where the host is. It
/// uses no signal, which would cut the program's sleeps short.
namespace syncscope::recorder {

void start_sampler();

// These are for threads that launch.
void note_call_entry();
/// `stack` is the call's own, unless a script made it or it is not known.
void note_call_exit(std::int64_t time, const KnownStack* stack);

}  // namespace syncscope::recorder
