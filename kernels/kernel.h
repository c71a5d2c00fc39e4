#pragma once

// nvcc reads this file and fill.h as C++17, so they include nothing from core.
#include <array>
#include <cstdint>

namespace syncscope {

struct CudaLaunch;

/// Of matrix work: the result is `rows` by `columns`, and a product sums over `depth`.
struct Sides {
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::uint64_t depth = 0;
};

constexpr Sides square(std::uint64_t side) { return {side, side, side}; }

/// What a kernel is launched on.
struct Operands {
  std::uint64_t size = 0;
  std::array<void*, 8> arrays{};
  std::uint64_t repeats = 1;
  std::uint64_t block = 0;  ///< Threads in a block, where the caller chooses; otherwise 0.
  Sides sides;

  template <class Element = float>
  Element* array(std::size_t index) const {
    return static_cast<Element*>(arrays[index]);
  }
};

using CpuKernel = void (*)(const Operands&);
using CudaKernel = void (*)(const Operands&, CudaLaunch&);

/// One piece of work, written for each kind of device.
struct Kernel {
  CpuKernel on_cpu = nullptr;
  CudaKernel on_cuda = nullptr;
};

}  // namespace syncscope

#ifdef SYNCSCOPE_HAVE_CUDA
#define SYNCSCOPE_ON_CUDA(function) (&::syncscope::cuda::function)
#else
#define SYNCSCOPE_ON_CUDA(function) nullptr
#endif
