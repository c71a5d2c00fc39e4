#pragma once

#include <span>
#include <string>

#include "app/audit/python_api.h"

namespace syncscope::recorder {

/// The method of torch.nn.Module that runs a module.
inline constexpr const char* kModuleCall = "_call_impl";

/// Takes the frames of that method, innermost first, and gives the innermost module's path in its
/// model, such as "layers.3.mlp". A module that is part of no running one has its class's name.
/// It runs no Python code, which torch.compile would trace. Needs the interpreter's lock.
std::string module_path(const PythonApi& api, std::span<PythonObject* const> calls);

}  // namespace syncscope::recorder
