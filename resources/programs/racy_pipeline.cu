// Uploads batches on one stream and scales them on another. It lacks two waits, and has one too
// many.
#include <algorithm>
#include <cstdio>

constexpr int kCount = 1 << 22;
constexpr size_t kBytes = kCount * sizeof(float);

__global__ void scale(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

int main() {
  float *batch, *result, *in, *out;
  cudaMallocHost(&batch, kBytes);
  cudaMallocHost(&result, kBytes);
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  cudaStream_t copies, compute;
  cudaStreamCreateWithFlags(&copies, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }

  int wrong = 0;
  for (int step = 1; step <= 8; ++step) {
    std::fill_n(batch, kCount, step);
    cudaMemcpyAsync(in, batch, kBytes, cudaMemcpyHostToDevice, copies);
    scale<<<kCount / 256, 256, 0, compute>>>(out, in);
    cudaStreamSynchronize(compute);
    cudaMemcpyAsync(result, out, kBytes, cudaMemcpyDeviceToHost, compute);
    wrong += result[kCount - 1] != 2 * step;
    cudaDeviceSynchronize();
  }
  std::printf("%d of 8 results are wrong\n", wrong);
}
