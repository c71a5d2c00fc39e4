#pragma once

#include <string>

#include "core/analysis/call_time.h"
#include "core/report/tables.h"

namespace syncscope {

/// Aligned columns for a terminal: the first to the left, and the rest too unless `numeric`.
std::string format_table(const Table& table, bool numeric = true);
std::string format_properties(const Properties& properties);

/// The two times of a run's one callable, its limit and its findings.
std::string format_call_report(const Run& run, const CallTime& time);

/// A run with a ranking is kept short unless the report is `full`.
enum class Detail { brief, full };

/// Each run's device, ranking, tables and findings.
std::string format_text_report(const Recording& recording, Detail detail = Detail::brief);

}  // namespace syncscope
