#pragma once

#include "core/model/audited_timer.h"
#include "core/report/table.h"

// What an audited timer holds, as a bar and in words.
namespace syncscope {

/// One for each of its parts.
std::vector<BarPart> bar_of_timer(const AuditedTimer& timer);

/// That bar, with block characters for its text.
Cell contents_bar_cell(const AuditedTimer& timer);

/// Its largest parts: "█ gemm 52%, ▓ copy 47%". With `has_key`, each has its character of the bar.
std::string describe_contents(const AuditedTimer& timer, bool has_key);

}  // namespace syncscope
