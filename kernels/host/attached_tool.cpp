#include "kernels/host/attached_tool.h"

#include <filesystem>
#include <utility>

#include "core/os/environment.h"

namespace syncscope {

std::string attached_tool() {
  for (const auto& [variable, tool] :
       {std::pair{"NV_COMPUTE_PROFILER_PERFWORKS_DIR", "Nsight Compute"},
        {"NSYS_PROFILING_SESSION_ID", "Nsight Systems"},
        {"NV_SANITIZER_INJECTION_PORT_BASE", "Compute Sanitizer"}}) {
    if (!environment_text(variable).empty()) return tool;
  }
  const std::filesystem::path library = environment_text("CUDA_INJECTION64_PATH");
  return library.empty() ? "" : "the tool that injects " + library.filename().string();
}

}  // namespace syncscope
