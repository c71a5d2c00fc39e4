#pragma once

#include <cupti.h>

#include <string_view>
#include <vector>

#include "app/audit/call_operands.h"
#include "core/trace/operations.h"

// What a launch touches, by its arguments, its code and a probe. All of this needs an Entry.
namespace syncscope::recorder {

void note_kernel_code(std::string_view cubin);

/// At the entry of a launch by the driver.
void begin_launch(Signature signature, const CUpti_CallbackData& data, const wire::Op& op);
/// At its exit, though it failed. It completes the operation.
std::vector<wire::Access> end_launch(const CUpti_CallbackData& data, wire::Op& op);

}  // namespace syncscope::recorder
