#pragma once

#include "spin.cuh"

/// It is started once, and then each stage is timed from the end of the one before.
struct Stages {
  void start() { last = Clock::now(); }
  void sample(int stage) {
    const auto now = Clock::now();
    totals[stage] += now - last;
    last = now;
  }

  Clock::time_point last;
  Clock::duration totals[3]{};
};

[[gnu::always_inline]] inline Clock::time_point time_now() { return Clock::now(); }

#define TIME(...)                            \
  {                                          \
    const auto began = time_now();           \
    __VA_ARGS__;                             \
    print_time("macro", time_now() - began); \
  }
