#pragma once

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/device/device.h"

namespace syncscope::replay {

/// Ends the process if a replay leaves its memory changed, however the scope is left. The program
/// would otherwise go on with wrong data, and might store what comes of it.
struct DataGuard : Resource {
  ~DataGuard() override {
    if (!is_corrupted) return;
    kill(getpid(), SIGKILL);
    // A container's first process outlives its own signal.
    std::_Exit(128 + SIGKILL);
  }

  bool is_corrupted = false;
};

}  // namespace syncscope::replay
