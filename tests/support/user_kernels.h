#pragma once

#include <optional>

#include "core/device/loaded_kernel.h"
#include "core/model/user_kernel.h"
#include "kernels/system_backend.h"
#include "tests/support/scratch.h"

namespace syncscope {

bool has_nvcc();

/// A scratch folder that is also the cache of compiled files, for this process and its children.
class KernelScratch : public Scratch {
 public:
  KernelScratch();
  ~KernelScratch();

 private:
  std::optional<std::string> old_cache_;
};

/// A kernel that no compiler saw, from parameters such as "float const* in".
KernelInfo kernel_with(const std::vector<std::string>& parameters, const std::string& symbol = "k");

/// The kernels that PretendGpuBackend knows by their symbols, as a .cu file declares them.
extern const char* const kPretendKernels;

/// What further kernels and functions do there, by their symbols.
using PretendBody = std::function<void(const LaunchShape&, void** arguments)>;
std::map<std::string, PretendBody>& pretend_bodies();

/// For the body of a C++ kernel: a variable of its kernel's module, of up to 64 bytes.
std::byte* pretend_variable(const std::string& symbol);

/// With this in its environment, the test program serves an order on a PretendGpuBackend.
inline constexpr const char* kPretendChild = "SYNCSCOPE_PRETEND_CHILD";

/// With this, its times count as steady enough to try other guesses.
inline constexpr const char* kPretendSteadyTimes = "SYNCSCOPE_PRETEND_STEADY_TIMES";

/// The CPU queue, called a GPU, with host functions in the place of users' kernels. Its child is
/// the test program itself.
class PretendGpuBackend : public SystemBackend {
 public:
  Survey survey() override;
  std::unique_ptr<Device> open(const DeviceInfo& device) override;
  std::vector<std::string> child_command() const override;
};

/// In such a child it does that, and never returns. Add the bodies that it needs first.
void serve_if_pretend_child();

}  // namespace syncscope
