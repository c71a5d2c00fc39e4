// A right timer of a kernel whose buffer holds zeros, unless the program is given an argument.
#include <vector>

#include "spin.cuh"

__global__ void square(float* values) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  values[index] *= values[index];
}

int main(int count, char**) {
  constexpr int kValues = 1 << 24;
  float* values;
  cudaMalloc(&values, kValues * sizeof(float));
  const std::vector<float> host(1024, count > 1 ? 1.0F : 0.0F);
  cudaMemcpy(values, host.data(), host.size() * sizeof(float), cudaMemcpyDefault);
  square<<<kValues / 256, 256>>>(values);
  cudaDeviceSynchronize();
  const auto start = Clock::now();
  for (int turn = 0; turn < 1000; ++turn) square<<<kValues / 256, 256>>>(values);
  cudaDeviceSynchronize();
  print_time("all", Clock::now() - start);
}
