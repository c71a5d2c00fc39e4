#pragma once

#include <filesystem>
#include <vector>

#include "core/model/capture.h"

namespace syncscope {

/// The symbol of `axpy(float* y, const float* x, int n)`.
inline constexpr const char* kAxpySymbol = "_Z4axpyPfPKfi";

/// Writes a capture in which that kernel adds twice `x` to `y`, and gives its index. With `slip`,
/// the last saved output is off by so much.
CapturedLaunch write_axpy_capture(const std::filesystem::path& path, int n = 1000, float slip = 0);

/// Gives the pretend GPU that kernel, some edits of it, and the kernels of
/// tests/audit/programs/stateful.cu.
void add_captured_kernels();

#ifdef SYNCSCOPE_MOCK_CUDA
/// The shell command that builds ./program for the simulated GPU.
inline std::string simulated_build(const std::filesystem::path& source, const std::string& flags) {
  return "nvcc -std=c++17 -arch=sm_75 -g -O2 -cudart none -cudadevrt none -Xfatbin "
         "-compress=false " +
         flags + " '" + source.string() +
         "' -o program -Xlinker '" SYNCSCOPE_MOCK_CUDA "' -Xlinker '-rpath," +
         std::filesystem::path(SYNCSCOPE_MOCK_CUDA).parent_path().string() + "'";
}
#endif

}  // namespace syncscope
