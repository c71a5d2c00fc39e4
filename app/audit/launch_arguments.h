#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "app/audit/call_operands.h"

struct CUstream_st;

// What an audit learns from the arguments of launches. All of this needs an Entry.
namespace syncscope::recorder {

struct LaunchArguments {
  std::array<unsigned, 3> grid{};
  std::string bytes;
  bool are_known = false;
};
// These two are for a launch by the driver.
LaunchArguments launch_arguments(Signature signature, const void* arguments);
CUstream_st* stream_of_launch(Signature signature, const void* arguments);

/// For one that has succeeded. Says whether the thread's last launch of this
/// kernel had the same grid and arguments.
bool note_arguments(Signature signature, const void* arguments, std::uint32_t correlation);

/// A kernel's handle may be used again once other code is loaded.
void forget_kernels();

// These record how many of the buffers of the last launch begin with zeros. They only read, and
// only while the GPU is idle. That takes tens of microseconds, so it is done after a long wait, and
// else ever more rarely.
void sample_buffers_after_wait(std::int64_t waited);
void sample_buffers_if_due();
/// A copy could break a capture, so there are none from the first capture on.
void stop_sampling_buffers();
/// Whether a finished copy was one of ours. It says so once for each.
bool is_own_copy(std::uint64_t bytes);

}  // namespace syncscope::recorder
