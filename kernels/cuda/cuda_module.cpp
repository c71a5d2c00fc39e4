#include "kernels/cuda/cuda_module.h"

#include <cuda.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/shared_library.h"
#include "kernels/cuda/cuda_stream.h"
#include "kernels/cuda/fill_kernels.h"

namespace syncscope {
namespace {

/// The runtime can load a cubin only from CUDA 12.8, so these come from the driver. They act on
/// the context that the runtime has made current.
struct ModuleCalls {
  template <class Function>
  Function* need(const char* name) const {
    if (auto* const function = driver.find<Function>(name)) return function;
    throw PointError(Status::unsupported, fmt::format("the NVIDIA driver has no {}", name));
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define SYNCSCOPE_DRIVER_CALL(member, name) decltype(name)* member = need<decltype(name)>(#name)
  SharedLibrary driver{"libcuda.so.1"};
  SYNCSCOPE_DRIVER_CALL(load, cuModuleLoadData);
  SYNCSCOPE_DRIVER_CALL(unload, cuModuleUnload);
  SYNCSCOPE_DRIVER_CALL(find, cuModuleGetFunction);
  SYNCSCOPE_DRIVER_CALL(get, cuFuncGetAttribute);
  SYNCSCOPE_DRIVER_CALL(set, cuFuncSetAttribute);
  SYNCSCOPE_DRIVER_CALL(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor);
  SYNCSCOPE_DRIVER_CALL(launch, cuLaunchKernel);
#undef SYNCSCOPE_DRIVER_CALL
};

/// The driver and the runtime number their errors alike.
void check_driver(CUresult result, const std::string& call) {
  check(static_cast<cudaError_t>(result), call.c_str());
}

class CudaModuleKernel : public LoadedKernel {
 public:
  CudaModuleKernel(const ModuleCalls& calls, std::string cubin, const std::string& symbol,
                   unsigned resident_threads)
      : calls_(calls), cubin_(std::move(cubin)), resident_threads_(resident_threads) {
    CUmodule loaded = nullptr;
    check_driver(calls.load(&loaded, cubin_.data()), "loading the compiled file");
    module_ = {loaded, calls.unload};
    check_driver(calls.find(&function_, loaded, symbol.c_str()), "cuModuleGetFunction");
  }

  Size most_threads() const override {
    int threads = 0;
    check_driver(calls_.get(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function_),
                 "cuFuncGetAttribute");
    return static_cast<Size>(threads);
  }

  double configure(const LaunchShape& shape) override {
    // Beyond 48 KiB a kernel has to ask.
    check_driver(calls_.set(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                            static_cast<int>(shape.shared.count)),
                 fmt::format("asking for {} of shared memory", format_bytes(shape.shared)));
    const auto threads = static_cast<int>(product_of(shape.block));
    int blocks = 0;
    check_driver(calls_.resident_blocks(&blocks, function_, threads, shape.shared.count),
                 "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    const int warps = (threads + 31) / 32;
    return 32.0 * blocks * warps / resident_threads_;
  }

  void launch(Stream& stream, const LaunchShape& shape, void** arguments) override {
    const auto& [grid, block, shared] = shape;
    const CUresult result = calls_.launch(function_, grid[0], grid[1], grid[2], block[0], block[1],
                                          block[2], static_cast<unsigned>(shared.count),
                                          CudaStream::handle_of(stream), arguments, nullptr);
    if (result == CUDA_SUCCESS) return;
    check_driver(result, fmt::format("the launch of a grid of {} with blocks of {}",
                                     fmt::join(grid, " × "), fmt::join(block, " × ")));
  }

  void fill(Stream& stream, void* memory, const ElementFill& fill,
            const FillExtent& extent) override {
    launch_element_fill(memory, fill, extent, CudaStream::handle_of(stream));
  }

 private:
  const ModuleCalls& calls_;
  std::string cubin_;
  unsigned resident_threads_;
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
};

}  // namespace

std::unique_ptr<LoadedKernel> load_cuda_kernel(const std::string& cubin, const std::string& symbol,
                                               unsigned resident_threads) {
  static const ModuleCalls calls;
  return std::make_unique<CudaModuleKernel>(calls, cubin, symbol, resident_threads);
}

}  // namespace syncscope
