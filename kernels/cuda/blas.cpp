#include "kernels/cuda/blas.h"

#include <cublas_v2.h>
#include <fmt/format.h>

#include "core/device/loaded_kernel.h"
#include "core/model/errors.h"
#include "core/os/nvidia_files.h"
#include "core/os/shared_library.h"

namespace syncscope {
namespace {

// What cuBLAS advises for Hopper. With a workspace of ours it allocates nothing during a launch,
// which a graph or a gate could not hold.
constexpr std::size_t kBlasWorkspaceBytes = 32 * kMi;

/// Loaded at run time, so that the programs start where it is not installed.
const SharedLibrary& blas_library() {
  static const SharedLibrary library(
      open_nvidia_library({fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR)},
                          {SYNCSCOPE_CUDA_LIBRARIES, "/usr/local/cuda/lib64"}));
  return library;
}

/// Looked up once, since a timer would see the search.
template <class Function, int kCallSite>
Function* blas_function(const char* name) {
  static Function* const function = blas_library().find<Function>(name);
  if (function) return function;
  throw PointError(
      Status::unsupported,
      fmt::format(
          "libcublas.so.{} was not found; install cuBLAS, or add its folder to LD_LIBRARY_PATH",
          CUBLAS_VER_MAJOR));
}

// In two steps, because cuBLAS's names are themselves macros for its symbols.
#define SYNCSCOPE_BLAS_SYMBOL(symbol) blas_function<decltype(symbol), __COUNTER__>(#symbol)
#define SYNCSCOPE_BLAS(name) SYNCSCOPE_BLAS_SYMBOL(name)

void check_blas(cublasStatus_t result, const char* call) {
  if (result == CUBLAS_STATUS_SUCCESS) return;
  throw PointError(result == CUBLAS_STATUS_ALLOC_FAILED ? Status::out_of_memory : Status::failed,
                   fmt::format("{} from {}", SYNCSCOPE_BLAS(cublasGetStatusName)(result), call));
}

}  // namespace

std::string Blas::version() {
  if (!blas_library().find<decltype(cublasGetProperty)>("cublasGetProperty"))
    return "not installed";
  const auto part = [](libraryPropertyType type) {
    int value = 0;
    SYNCSCOPE_BLAS(cublasGetProperty)(type, &value);
    return value;
  };
  return fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
}

void Blas::start() {
  if (handle_) return;
  workspace_ = allocate_device_memory(kBlasWorkspaceBytes);
  cublasHandle_t handle = nullptr;
  check_blas(SYNCSCOPE_BLAS(cublasCreate)(&handle), "cublasCreate");
  handle_.reset(handle, SYNCSCOPE_BLAS(cublasDestroy));
}

cublasContext* Blas::handle_on(cudaStream_t stream) {
  start();
  if (stream != stream_) {
    // In this order: setting the stream resets the workspace.
    check_blas(SYNCSCOPE_BLAS(cublasSetStream)(handle_.get(), stream), "cublasSetStream");
    check_blas(
        SYNCSCOPE_BLAS(cublasSetWorkspace)(handle_.get(), workspace_.get(), kBlasWorkspaceBytes),
        "cublasSetWorkspace");
    stream_ = stream;
  }
  return handle_.get();
}

void Blas::copy(cudaStream_t stream, std::uint64_t n, const float* from, float* to) {
  check_blas(SYNCSCOPE_BLAS(cublasScopy_64)(handle_on(stream), static_cast<std::int64_t>(n), from,
                                            1, to, 1),
             "cublasScopy");
}

// cuBLAS stores by columns, so it sees each of our matrices transposed.

void Blas::gemv(cudaStream_t stream, std::uint64_t rows, std::uint64_t columns, float scale,
                const float* a, const float* x, float keep, float* y) {
  const auto width = static_cast<std::int64_t>(columns);
  check_blas(SYNCSCOPE_BLAS(cublasSgemv_64)(handle_on(stream), CUBLAS_OP_T, width,
                                            static_cast<std::int64_t>(rows), &scale, a, width, x, 1,
                                            &keep, y, 1),
             "cublasSgemv");
}

void Blas::ger(cudaStream_t stream, std::uint64_t rows, std::uint64_t columns, float scale,
               const float* x, const float* y, float* a) {
  const auto width = static_cast<std::int64_t>(columns);
  check_blas(
      SYNCSCOPE_BLAS(cublasSger_64)(handle_on(stream), width, static_cast<std::int64_t>(rows),
                                    &scale, y, 1, x, 1, a, width),
      "cublasSger");
}

void Blas::gemm(cudaStream_t stream, Precision precision, const Sides& sides, const void* a,
                const void* b, void* c) {
  // Read as floats, these are their real parts.
  const cuComplex one{1, 0};
  const cuComplex zero{0, 0};
  cudaDataType type = CUDA_R_32F;
  if (precision == Precision::fp16) type = CUDA_R_16F;
  if (precision == Precision::complex_fp32) type = CUDA_C_32F;
  const cublasComputeType_t compute =
      precision == Precision::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
  const auto m = static_cast<std::int64_t>(sides.rows);
  const auto n = static_cast<std::int64_t>(sides.columns);
  const auto k = static_cast<std::int64_t>(sides.depth);
  check_blas(SYNCSCOPE_BLAS(cublasGemmEx_64)(handle_on(stream), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                                             &one, b, type, n, a, type, k, &zero, c, type, n,
                                             compute, CUBLAS_GEMM_DEFAULT),
             "cublasGemmEx");
}

void Blas::gemm(cudaStream_t stream, const MatrixProduct& product) {
  const bool is_double = product.scalar == Scalar::f64;
  cudaDataType type = is_double ? CUDA_R_64F : CUDA_R_32F;
  if (product.scalar == Scalar::f16) type = CUDA_R_16F;
  if (product.scalar == Scalar::bf16) type = CUDA_R_16BF;
  const std::array factors{static_cast<float>(product.alpha), static_cast<float>(product.beta)};
  const auto* const alpha = is_double ? static_cast<const void*>(&product.alpha) : &factors.front();
  const auto* const beta = is_double ? static_cast<const void*>(&product.beta) : &factors.back();
  const auto wide = [](Size size) { return static_cast<std::int64_t>(size); };
  // cuBLAS stores by columns, so to it a row-major C is the product of the transposes, B's first.
  const bool is_direct = product.is_column_major[2];
  const std::size_t left = is_direct ? 0 : 1;
  const std::size_t right = 1 - left;
  const auto operation = [&](std::size_t i) {
    return product.is_column_major.at(i) == is_direct ? CUBLAS_OP_N : CUBLAS_OP_T;
  };
  const auto& [scalar, sides, pitches, matrices, a, b, layouts] = product;
  check_blas(SYNCSCOPE_BLAS(cublasGemmEx_64)(
                 handle_on(stream), operation(left), operation(right), wide(sides.at(left)),
                 wide(sides.at(right)), wide(sides[2]), alpha, matrices.at(left), type,
                 wide(pitches.at(left)), matrices.at(right), type, wide(pitches.at(right)), beta,
                 matrices[2], type, wide(pitches[2]),
                 is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
             "cublasGemmEx");
}

}  // namespace syncscope
