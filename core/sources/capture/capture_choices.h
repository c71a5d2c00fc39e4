#pragma once

#include "core/io/capture_file.h"
#include "core/model/user_kernel.h"

// What the command line and the window need to put captures in a plan.
namespace syncscope {

/// Its kernel, from its index alone.
KernelListing list_capture(const CaptureFile& file);

/// For an entry that is `from_main`: itself, or where it changes the launch or sweeps the code, the
/// program's own launch and then that edit of it.
std::vector<KernelChoice> with_own_edit(KernelChoice choice);

}  // namespace syncscope
