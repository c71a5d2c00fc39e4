#pragma once

#include "core/report/report.h"

// The tables of a profile's last run. Each is of its main loop, unless it says otherwise.
namespace syncscope {

/// Null for a run with no GPU work, and for a recording that is older than steps.
const ProgramProfile* last_profile(const Run& run);

/// "of a step", or "of the run" for a program with no loop.
std::string share_heading(const ProgramLoop& loop);

std::vector<Table> steps_section(const AnalysedRun& analysed, Detail detail);
std::vector<Table> idle_section(const AnalysedRun& analysed, Detail detail);
std::vector<Table> totals_section(const AnalysedRun& analysed, Detail detail);
std::vector<Table> tree_section(const AnalysedRun& analysed, Detail detail);
/// The CUDA calls, the allocations and the copies.
std::vector<Table> calls_section(const AnalysedRun& analysed, Detail detail);

}  // namespace syncscope
