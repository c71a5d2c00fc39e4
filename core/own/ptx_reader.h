#pragma once

#include <string_view>

#include "core/model/own_kernel.h"

namespace syncscope {

/// The stem of the variables through which the wrapper asks for a template's instances.
inline constexpr std::string_view kInstanceVariable = "syncscope_instance_";

/// What the PTX says: each kernel's symbol, its parameters' sizes and what its code reads, but no
/// names or types. The instances are keyed by their variables.
KernelListing read_ptx(std::string_view ptx);

/// Adds the registers, spills and static shared memory that `ptxas -v` printed.
void add_resources(KernelListing& listing, std::string_view ptxas_output);

}  // namespace syncscope
