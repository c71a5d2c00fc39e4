// A whole program, which needs no change and no flags:
//   syncscope-cli sweep saxpy.cu
#include <iostream>
#include <vector>

static __global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

int main() {
  constexpr int kCount = 1 << 20;
  std::vector<float> ones(2 * kCount, 1);
  float* both = nullptr;
  cudaMalloc(&both, ones.size() * sizeof(float));
  cudaMemcpy(both, ones.data(), ones.size() * sizeof(float), cudaMemcpyHostToDevice);
  saxpy<<<kCount / 256, 256>>>(kCount, 2, both, both + kCount);
  std::cout << cudaGetErrorString(cudaDeviceSynchronize()) << '\n';
  cudaFree(both);
}
