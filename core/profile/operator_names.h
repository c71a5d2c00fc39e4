#pragma once

#include "core/model/profile.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// Whether XLA named it after a program or an operator.
bool is_xla_range(std::string_view name);

/// For work that no operator of PyTorch's launched, or that stands for several. The path has its
/// kernel's full name.
void name_operator(CallPath& path, const ProcessTrace& process, SiteId site);

}  // namespace syncscope::trace
