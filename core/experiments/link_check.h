#pragma once

#include "core/timers/rig.h"

namespace syncscope {

/// Reads the link while copies keep it awake, times pinning, and emits a LinkCheck. What cannot be
/// learnt is left unknown.
void check_link(Rig& rig);

}  // namespace syncscope
