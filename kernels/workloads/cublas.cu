#include "kernels/cuda/blas.h"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {

void sgemv(const Operands& o, CudaLaunch& on) {
  on.blas.gemv(on.stream, o.sides.rows, o.sides.columns, 1, o.array(0), o.array(1), 0, o.array(2));
}

void sger(const Operands& o, CudaLaunch& on) {
  on.blas.ger(on.stream, o.sides.rows, o.sides.columns, kSgerScale, o.array(0), o.array(1),
              o.array(2));
}

void sgemm(const Operands& o, CudaLaunch& on) {
  on.blas.gemm(on.stream, Precision::fp32, o.sides, o.array(0), o.array(1), o.array(2));
}

void sgemm_tf32(const Operands& o, CudaLaunch& on) {
  on.blas.gemm(on.stream, Precision::tf32, o.sides, o.array(0), o.array(1), o.array(2));
}

void hgemm(const Operands& o, CudaLaunch& on) {
  on.blas.gemm(on.stream, Precision::fp16, o.sides, o.array(0), o.array(1), o.array(2));
}

void cgemm(const Operands& o, CudaLaunch& on) {
  on.blas.gemm(on.stream, Precision::complex_fp32, o.sides, o.array(0), o.array(1), o.array(2));
}

}  // namespace syncscope::cuda
