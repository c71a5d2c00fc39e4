#pragma once

#include <stop_token>

#include "core/model/order.h"
#include "core/model/recording.h"

namespace syncscope {

/// As run_plan, on the machine that a launcher such as "ssh gpu1" reaches. The plan and its
/// kernels' sources go over the launcher's standard input. Unless an audited program's output is to
/// be `captured`, the caller prints it, and so gets all of it.
void run_remotely(const std::string& launcher, const Plan& plan, const std::stop_token& stop,
                  const Emit& emit, Attachment attachment = Attachment::captured);

}  // namespace syncscope
