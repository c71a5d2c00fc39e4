#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/own_kernel.h"

namespace syncscope {

// These read Python as text. They run and import nothing.

struct PythonFunction {
  KernelInfo info;
  bool makes_a_callable =
      false;  ///< It plainly returns a lambda, a partial or a function of its own.
};

/// The public functions at the top of a file that return something and are no kernels.
std::vector<PythonFunction> functions_in(std::string_view text);

/// The modules that a file imports from the folder of `script`, and the C++ or CUDA sources beside
/// it that it names.
std::vector<std::filesystem::path> files_used_by(std::string_view text,
                                                 const std::filesystem::path& file,
                                                 const std::filesystem::path& script);

}  // namespace syncscope
