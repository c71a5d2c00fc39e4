#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/device/interpreter.h"

namespace syncscope {

using MakeCallable = std::function<std::unique_ptr<Callable>()>;

/// Compares what two callables return at their first call. Gives the largest difference. Throws
/// `wrong-result`, or `failed` where they cannot be compared.
double check_against(const MakeCallable& ours, const MakeCallable& theirs,
                     const std::string& reference, std::optional<double> tolerance);

}  // namespace syncscope
