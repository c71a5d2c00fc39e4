#pragma once

#include <string>
#include <vector>

#include "core/analysis/curves.h"

namespace syncscope {

/// Cells as people read them, for the terminal, the window and reports alike.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> notes;
};

/// A row for each size and a column for each timer, with the true rate and the reasons for gaps.
Table sweep_table(const Run& run, const CurveSet& set);

/// What each timer adds to a kernel of known length, from a run of `spin`.
Table timer_error_table(const Run& run);

/// GPU to GPU rates at the largest size; no rows where there is one GPU.
Table peer_table(const std::vector<CurveSet>& sets);

/// The tables that suit a run's task.
std::vector<Table> tables_of(const Run& run);

/// A device's properties and peaks, with the link and the fixed cost if `run` measured them.
Properties device_properties(const DeviceInfo& device, const Run* run = nullptr);

}  // namespace syncscope
