#pragma once

#include "core/report/report.h"

// The sections of an audit. A brief report has the worst rows, since it cannot have them all.
namespace syncscope {

std::vector<Table> audited_timer_tables(const AnalysedRun& analysed, Detail detail);
/// It has the same rows: each timer, its bar, and its largest parts.
std::vector<Table> timer_contents_tables(const AnalysedRun& analysed, Detail detail);
std::vector<Table> printed_time_tables(const AnalysedRun& analysed, Detail detail);

/// The lines that hold printed times. A run that printed to a terminal has kept no others.
std::string lines_with_times(const AuditReport& report);

/// `prints "backward 2.1 ms"; the work takes 20 ms`
std::string describe_printed(const PrintedNumber& number);

}  // namespace syncscope
