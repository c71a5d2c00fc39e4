#include "kernels/system_backend.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include "kernels/cpu/cpu_device.h"
#include "kernels/host/system_files.h"
#include "kernels/workloads/families.h"

#ifdef SYNCSCOPE_HAVE_CUDA
#include "kernels/cuda/blas.h"
#include "kernels/cuda/cuda_device.h"
#include "kernels/cuda/gpu_survey.h"
#endif

namespace syncscope {
namespace {

Machine describe_machine() {
  utsname names{};
  uname(&names);
  return {.host = names.nodename,
          .processor = processor_name(),
          .system = fmt::format("{}, {} {}", read_field("/etc/os-release", "PRETTY_NAME"),
                                names.sysname, names.release),
          .version = SYNCSCOPE_VERSION};
}

}  // namespace

SystemBackend::SystemBackend(std::string server, Interpreter* python)
    : server_(std::move(server)), interpreter_(python) {
  for (const auto family : {reference_recipes, memory_recipes, compute_recipes, cublas_recipes,
                            case_recipes, transfer_recipes, mistake_recipes}) {
    for (Recipe& recipe : family()) catalogue_.add(make_workload(std::move(recipe)));
  }
}

void SystemBackend::start_driver() {
#ifdef SYNCSCOPE_HAVE_CUDA
  // The survey reports any error.
  int count = 0;
  static_cast<void>(cudaGetDeviceCount(&count));
#endif
}

Survey SystemBackend::survey() {
#ifdef SYNCSCOPE_HAVE_CUDA
  Survey survey = survey_gpus();
#else
  Survey survey{.notice =
                    "This SyncScope was built without CUDA. To measure a GPU, install the CUDA "
                    "Toolkit, version 12 or 13, and build it again."};
#endif
  survey.machine = describe_machine();
  survey.devices.push_back(describe_cpu_queue());
  return survey;
}

void SystemBackend::name_libraries([[maybe_unused]] DeviceInfo& device) {
#ifdef SYNCSCOPE_HAVE_CUDA
  if (device.is_gpu) device.properties.emplace_back("cuBLAS", Blas::version());
#endif
}

std::map<std::string, double> SystemBackend::read_clocks() {
#ifdef SYNCSCOPE_HAVE_CUDA
  return read_gpu_clocks();
#else
  return {};
#endif
}

std::vector<GpuUse> SystemBackend::read_gpu_use() {
#ifdef SYNCSCOPE_HAVE_CUDA
  return read_use_of_gpus();
#else
  return {};
#endif
}

std::unique_ptr<Device> SystemBackend::open([[maybe_unused]] const DeviceInfo& device) {
#ifdef SYNCSCOPE_HAVE_CUDA
  if (device.is_gpu) return open_cuda_device(device);
#endif
  return std::make_unique<CpuDevice>();
}

}  // namespace syncscope
