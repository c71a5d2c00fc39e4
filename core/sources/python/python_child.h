#pragma once

#include <string>
#include <vector>

#include "core/model/plan.h"

namespace syncscope {

/// `wanted` is a program's name or path, or the folder of an environment. Throws InputError.
std::string find_python(std::string wanted = {});

/// The command by which the plan's Python serves it, with our package. Throws InputError.
std::vector<std::string> python_child_command(const Plan& plan);

}  // namespace syncscope
