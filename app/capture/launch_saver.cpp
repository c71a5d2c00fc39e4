#include "app/capture/launch_saver.h"

#include <cstring>

#include "app/capture/driver_check.h"
#include "core/model/format.h"
#include "core/model/symbols.h"

namespace syncscope::capture {

LaunchSaver::LaunchSaver(CapturedLaunch launch, const LaunchCall& call, LoadedModules& modules,
                         const ProgramResources& resources, MemoryMap map, const Staging& staging,
                         const std::filesystem::path& file, Bytes limit)
    : launch_(std::move(launch)), file_(file, limit), memory_(std::move(map), staging, file_) {
  describe_device();
  const std::string arguments = call.describe(launch_);
  CUmodule module = nullptr;
  SYNCSCOPE_REQUIRE(cuFuncGetModule, &module, call.function());
  const std::shared_ptr<LoadedCubin> cubin = modules.cubin_of(module, launch_.symbol);
  if (!cubin) throw Refusal("its code was not seen, or several modules have a kernel of its name");

  for (const std::string& symbol : cubin->variables) {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    if (SYNCSCOPE_DRIVER(cuModuleGetGlobal)(&address, &size, module, symbol.c_str()) !=
        CUDA_SUCCESS)
      throw Refusal("its module's variable " + demangled(symbol.c_str()) + " was not found");
    memory_.add_variable(symbol, address, size);
  }
  std::uint64_t word = 0;
  for (Size at = 0; at + sizeof word <= arguments.size(); at += sizeof word) {
    std::memcpy(&word, &arguments[at], sizeof word);
    const auto is_this = [&](const CapturedParameter& one) {
      return one.offset == at && one.size == sizeof word;
    };
    // A struct's padding may hold any old address, so there the replay has to tell.
    if (!memory_.follow(word) && std::ranges::any_of(launch_.parameters, is_this))
      throw Refusal(fmt::format("an argument points at {}, which a capture cannot hold",
                                format_list({memory_.unsaved().begin(), memory_.unsaved().end()})));
  }
  memory_.save_before();

  std::vector<std::string> unsaved(memory_.unsaved().begin(), memory_.unsaved().end());
  if (resources.has_textures()) unsaved.emplace_back("textures or surfaces");
  if (cubin->uses_heap) unsaved.emplace_back("the device's heap");
  launch_.unsaved = format_list(unsaved);
  if (!cubin->compressed) cubin->compressed.emplace(cubin->bytes);
  launch_.cubin = file_.store(*cubin->compressed);
  launch_.arguments = file_.store(arguments);
}

void LaunchSaver::describe_device() {
  CUdevice gpu = 0;
  SYNCSCOPE_REQUIRE(cuCtxGetDevice, &gpu);
  std::array<char, 256> text{};
  SYNCSCOPE_REQUIRE(cuDeviceGetName, text.data(), text.size() - 1, gpu);
  launch_.device = text.data();
  text = {};
  SYNCSCOPE_REQUIRE(cuDeviceGetPCIBusId, text.data(), text.size() - 1, gpu);
  launch_.gpu = text.data();
  int major = 0;
  int minor = 0;
  SYNCSCOPE_REQUIRE(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                    gpu);
  SYNCSCOPE_REQUIRE(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                    gpu);
  launch_.architecture = fmt::format("sm_{}{}", major, minor);
}

Bytes LaunchSaver::finish() {
  launch_.regions = memory_.save_after();
  file_.finish(launch_);
  return file_.size();
}

}  // namespace syncscope::capture
