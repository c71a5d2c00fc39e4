
#include <cuda.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/format.h"
#include "kernels/cuda/gpu_survey.h"
#include "kernels/cuda/user_code.h"

namespace syncscope {
namespace {

/// The runtime can load a cubin only from CUDA 12.8, so these come from the driver.
struct ModuleCalls {
  // NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define SYNCSCOPE_DRIVER_CALL(member, name) decltype(name)* member = SYNCSCOPE_DRIVER(name)

  SYNCSCOPE_DRIVER_CALL(load, cuModuleLoadData);
  SYNCSCOPE_DRIVER_CALL(unload, cuModuleUnload);
  SYNCSCOPE_DRIVER_CALL(find, cuModuleGetFunction);
  SYNCSCOPE_DRIVER_CALL(get, cuFuncGetAttribute);
  SYNCSCOPE_DRIVER_CALL(set, cuFuncSetAttribute);
  SYNCSCOPE_DRIVER_CALL(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor);
  SYNCSCOPE_DRIVER_CALL(launch, cuLaunchKernelEx);
  SYNCSCOPE_DRIVER_CALL(find_data, cuModuleGetGlobal_v2);
#undef SYNCSCOPE_DRIVER_CALL
};

class CudaModuleKernel : public CudaUserCode {
 public:
  CudaModuleKernel(const ModuleCalls& calls, std::string cubin, const std::string& symbol, int gpu)
      : calls_(calls), cubin_(std::move(cubin)), gpu_(gpu) {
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
    if (shape.carveout >= 0)
      calls_.set(function_, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, shape.carveout);
    if (constexpr Size kPortableCluster = 8; product_of(shape.cluster) > kPortableCluster)
      calls_.set(function_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    const Size warps = (product_of(shape.block) + 31) / 32;
    return static_cast<double>(32 * blocks_on_one(shape) * warps) /
           gpu_attribute(gpu_, cudaDevAttrMaxThreadsPerMultiProcessor);
  }

  Size resident_blocks(const LaunchShape& shape) const override {
    return blocks_on_one(shape) *
           static_cast<Size>(gpu_attribute(gpu_, cudaDevAttrMultiProcessorCount));
  }

  std::byte* address_of(const std::string& symbol) override {
    CUdeviceptr address = 0;
    check_driver(calls_.find_data(&address, nullptr, module_.get(), symbol.c_str()),
                 "finding " + symbol);
    return std::bit_cast<std::byte*>(address);
  }

  void launch(Stream& stream, const LaunchShape& shape, void** arguments) override {
    const auto& [grid, block, shared, cluster, is_cooperative, carveout, route] = shape;
    std::array<CUlaunchAttribute, 2> attributes{};
    unsigned count = 0;
    if (is_cooperative) {
      attributes.at(count).id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
      attributes.at(count++).value.cooperative = 1;
    }
    if (product_of(cluster) > 1) {
      attributes.at(count).id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
      attributes.at(count++).value.clusterDim = {cluster[0], cluster[1], cluster[2]};
    }
    const CUlaunchConfig config{grid[0],
                                grid[1],
                                grid[2],
                                block[0],
                                block[1],
                                block[2],
                                static_cast<unsigned>(shared.count),
                                CudaStream::handle_of(stream),
                                attributes.data(),
                                count};
    const CUresult result = calls_.launch(&config, function_, arguments, nullptr);
    if (result == CUDA_SUCCESS) return;
    check_driver(
        result,
        fmt::format("the launch of a grid of {} with blocks of {}{}", fmt::join(grid, " × "),
                    fmt::join(block, " × "),
                    product_of(cluster) > 1 ? " in clusters of " + format_extents(cluster) : ""));
  }

 private:
  Size blocks_on_one(const LaunchShape& shape) const {
    int blocks = 0;
    check_driver(
        calls_.resident_blocks(&blocks, function_, static_cast<int>(product_of(shape.block)),
                               shape.shared.count),
        "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    return static_cast<Size>(blocks);
  }

  const ModuleCalls& calls_;
  std::string cubin_;
  int gpu_;
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
};

}  // namespace

std::unique_ptr<LoadedKernel> load_cuda_kernel(const std::string& cubin, const std::string& symbol,
                                               int gpu) {
  static const ModuleCalls calls;
  return std::make_unique<CudaModuleKernel>(calls, cubin, symbol, gpu);
}

}  // namespace syncscope
