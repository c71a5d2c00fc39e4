#pragma once

#include "core/report/tables.h"

namespace syncscope {

/// A kernel's name for a sentence or a table. Some of cuBLAS's are longer than a line.
std::string abridged(std::string name);

/// What an audit found, in a sentence.
std::string audit_headline(const Run& run);

/// Every timer of the program, the sound ones too.
Table audited_timers_table(const AuditReport& report);
Table kernel_tally_table(const AuditReport& report);

/// Its timers and kernels as rows for CSV.
std::vector<Point> audit_points(const AuditReport& report);

/// The one that the headline is about; null with none.
const Finding* featured_fault(const Run& run);

}  // namespace syncscope
