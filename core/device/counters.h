#pragma once

#include <functional>

#include "core/device/device.h"
#include "core/model/explanation.h"

namespace syncscope {

/// Work that can be run again and again. Both calls leave the device idle.
struct Repeatable {
  std::function<void()> prepare;  ///< It is not counted.
  std::function<void()> run;
  bool is_one_kernel = false;  ///< As far as is known.
};

/// The hardware's counters, for as long as it lives. Nothing may be gated while a call runs, and
/// what it cannot do throws `unsupported`.
class Counters : public Resource {
 public:
  virtual CounterValues count(const Repeatable& work) = 0;
};

/// Finds the lines at which warps wait or work is wasted. It cannot tell the line of a sample once
/// counters have been read, so one serves all launches and comes first. What it cannot do throws
/// `unsupported`.
class LineSampler : public Resource {
 public:
  /// It has only lines and instructions, or the reasons for having none.
  virtual Explanation sample(const Repeatable& work) = 0;
};

enum class Obstruction { half_of_multiprocessors, half_of_threads };

/// Idle threads that take part of the device away from other work, for as long as it lives.
class Obstacle : public Resource {
 public:
  /// False once it has given up, which it does so that nothing waits for it for ever.
  virtual bool stands() = 0;
};

}  // namespace syncscope
