// The stream is polled until it is done, with a time limit, and a blocking copy ends a timer.
#include "spin.cuh"

int main() {
  warm_up();
  int* device;
  int host = 0;
  cudaMalloc(&device, sizeof host);
  auto start = Clock::now();
  spin<<<1, 1>>>(3000);
  const auto limit = Clock::now() + std::chrono::seconds(5);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady && Clock::now() < limit) {
  }
  print_time("polled", Clock::now() - start);

  start = Clock::now();
  spin<<<1, 1>>>(3000);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  print_time("kernel and copy", Clock::now() - start);
}
