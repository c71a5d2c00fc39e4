#pragma once

#include <array>

#include "core/analysis/kernel_use.h"
#include "core/report/table.h"

namespace syncscope {

/// A part of the GPU whose utilisation an explanation shows.
struct ShownUnit {
  const char* name;
  double KernelUse::*share;
  Color color;
  const char* meaning;
};

inline constexpr std::array kShownUnits{
    ShownUnit{"DRAM", &KernelUse::dram, Color::blue,
              "Device memory's throughput, as a share of its peak."},
    ShownUnit{"L2", &KernelUse::l2, Color::sky,
              "The L2 cache's throughput, as a share of its peak."},
    ShownUnit{"L1 and shared", &KernelUse::l1, Color::purple,
              "The throughput of L1 and shared memory, as a share of their peak."},
    ShownUnit{"Compute", &KernelUse::sm, Color::red,
              "The throughput of the SMs' busiest pipeline, as a share of its peak."}};

inline Cell percent_cell(double share) { return {fmt::format("{:.0f}%", 100 * share), share}; }

}  // namespace syncscope
