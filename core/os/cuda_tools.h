#pragma once

#include <filesystem>
#include <string>

namespace syncscope {

/// A program of the CUDA Toolkit: beside $CUDACXX, on PATH, under $CUDA_HOME, in a usual place or
/// from pip. Empty if it is not found.
std::filesystem::path find_cuda_tool(const std::string& name);

}  // namespace syncscope
