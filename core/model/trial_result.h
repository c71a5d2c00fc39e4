#pragma once

#include "core/model/point.h"

namespace syncscope {

/// Identical kernels, copies or memsets of one call, as the profiler saw them.
struct LaunchedWork {
  std::string name;
  std::string grid;  ///< "128 × 8". Empty for a copy or a memset.
  std::string block;
  std::size_t count = 0;
  Duration time{};  ///< Of them all. Zero if a call has only this launch, and was not traced.

  bool operator==(const LaunchedWork&) const = default;
};

/// What test launches showed of a user's code in one case, before it was timed.
struct TrialResult : Case {
  Launch launch = Launch::given;
  std::string doubt;                           ///< The evidence that the launch is wrong.
  std::string fix;                             ///< How the guessed grid was changed, and why.
  std::string command;                         ///< What would time the author's launch.
  std::map<std::string, std::string> lengths;  ///< Those that were found, by buffer.
  std::vector<std::string> overruns;           ///< Accesses just past a likely length.
  std::vector<std::string> restored;  ///< Buffers that are filled again before each sample.
  std::vector<std::string> on_host;   ///< Buffers that a function reads on the host.
  std::vector<std::string> zeros;     ///< Inputs that are all zero, if they are most of its data.
  std::vector<std::string> made_up;   ///< Inputs whose values are generated.
  Bytes arrays;                       ///< The size of its inputs and its outputs.

  // Of a host function.
  std::vector<LaunchedWork> launched;
  std::vector<std::string> slow_calls;  ///< CUDA's calls in it that wait or allocate.
  bool waits = false;                   ///< It does not return while its stream is blocked.
  bool leaves_stream = false;  ///< Some of its work is not on the stream that it was given.
  bool is_idle = false;        ///< It gives the GPU nothing to do.

  // Of a captured launch.
  std::string reproduced;  ///< How closely it gave its saved outputs: "bit for bit".
  bool writes_nothing = false;

  // Of a Python callable.
  std::vector<std::string> escaped;  ///< Its work that the caller's stream does not wait for.
  bool works_once = false;           ///< It is idle, though its first call was not.
  std::string why_not_profiled;      ///< Why the profiler could not record it.
  bool leaves_work_to_thread = false;
  std::vector<std::string> not_restored;  ///< Arrays that it changes, and that could not be saved.

  bool operator==(const TrialResult&) const = default;
};

}  // namespace syncscope
