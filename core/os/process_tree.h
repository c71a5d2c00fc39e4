#pragma once

#include <sys/types.h>

#include "core/model/units.h"

namespace syncscope {

/// What a process and all those below it have done so far.
struct TreeUsage {
  Duration cpu_time{};
  long disk_blocks = 0;  ///< Read or written by the process and the children that it waited for.
};

/// Of this process. It leaves out the calling thread, which is only looking.
TreeUsage usage_of_our_tree();

/// Kills the children of a process and all below them, but not the process.
void kill_descendants(pid_t ancestor);

}  // namespace syncscope
