// A right timer, which the environment, the build or too little data can make wrong. Its arguments
// are the MiB of a buffer and how many of those it goes round.
#include <cstdlib>

#include "spin.cuh"

__global__ void twice(float4* cells) { cells[blockIdx.x * blockDim.x + threadIdx.x].x *= 2; }

int main(int, char** argv) {
  const size_t cells = std::strtoul(argv[1], nullptr, 10) << 16;
  const size_t buffers = std::strtoul(argv[2], nullptr, 10);
  float4* memory;
  cudaMalloc(&memory, buffers * cells * sizeof(float4));
  twice<<<1, 256>>>(memory);
  cudaDeviceSynchronize();
  const auto start = Clock::now();
  for (size_t turn = 0; turn < 64; ++turn)
    twice<<<cells / 256, 256>>>(memory + turn % buffers * cells);
  cudaDeviceSynchronize();
  print_time("all", Clock::now() - start);
}
