#pragma once

#include <algorithm>

#include "kernels/kernel.h"

namespace syncscope {

// Constants that a kernel shares with its CPU reference.
inline constexpr float kSaxpyScale = 0.5F;
inline constexpr float kSgerScale = 0x1p-4F;
inline constexpr unsigned kMostReduceBlocks = 2048;
inline constexpr std::uint64_t kSomBlocks = 10;
inline constexpr std::uint64_t kSomDimension = 16;
inline constexpr float kFmaFactor = 0.5F;
inline constexpr std::uint64_t kFmaThreads = 1024;

/// The solver's matrix has 64 rows to a column.
constexpr std::uint64_t solver_columns(std::uint64_t rows) { return (rows + 63) / 64; }
/// Small enough that the iteration converges, so that it stays finite.
constexpr float solver_step(const Sides& sides) {
  return 0.5F / static_cast<float>(std::max(sides.rows, sides.columns));
}

namespace cuda {

// Each queues its work and checks nothing: the stream reports a failed launch when it is drained.
using Launcher = void(const Operands&, CudaLaunch&);

Launcher empty, spin;
Launcher vector_add, vector_add_scalar, saxpy, copy, reduce, transpose, transpose_naive;
Launcher sgemm_naive, sgemm_tiled;
Launcher sgemv, sger, sgemm, sgemm_tf32, hgemm, cgemm;
Launcher solver_copy, solver_residual, solver_update;
Launcher row_means, subtract_means, to_complex, complex_square, magnitude;
Launcher som_propagate, som_winner;
Launcher copy_bytes, copy_both_ways, copy_by_kernel, chase;
Launcher fma_loop, fma_loop_unused;

}  // namespace cuda
}  // namespace syncscope
