#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "kernels/cuda/handles.h"
#include "kernels/cuda/launch.h"
#include "kernels/kernel.h"

struct cublasContext;

namespace syncscope {

struct MatrixProduct;

enum class Precision { fp32, tf32, fp16, complex_fp32 };

/// cuBLAS on matrices that are stored by rows. It starts at its first use, which takes a while.
class Blas {
 public:
  static std::string version();

  void start();

  void copy(cudaStream_t stream, std::uint64_t n, const float* from, float* to);
  /// y = scale · A · x + keep · y
  void gemv(cudaStream_t stream, std::uint64_t rows, std::uint64_t columns, float scale,
            const float* a, const float* x, float keep, float* y);
  /// A += scale · x · yᵀ
  void ger(cudaStream_t stream, std::uint64_t rows, std::uint64_t columns, float scale,
           const float* x, const float* y, float* a);
  /// C = A · B
  void gemm(cudaStream_t stream, Precision precision, const Sides& sides, const void* a,
            const void* b, void* c);

  void gemm(cudaStream_t stream, const MatrixProduct& product);

 private:
  cublasContext* handle_on(cudaStream_t stream);

  DeviceMemory workspace_;
  std::shared_ptr<cublasContext> handle_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace syncscope
