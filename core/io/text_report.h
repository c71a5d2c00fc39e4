#pragma once

#include <string>

#include "core/report/tables.h"

namespace syncscope {

/// Aligned columns for a terminal: the first to the left, and the rest too unless `numeric`.
std::string format_table(const Table& table, bool numeric = true);
std::string format_properties(const Properties& properties);

/// A run with a ranking is kept short unless the report is `full`.
enum class Detail { brief, full };

/// Each run's device, ranking, tables and findings.
std::string format_text_report(const Recording& recording, Detail detail = Detail::brief);

}  // namespace syncscope
