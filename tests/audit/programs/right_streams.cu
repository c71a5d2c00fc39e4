// One stream is timed while a long kernel runs on another.
#include <sys/time.h>

#include "spin.cuh"

__attribute__((noinline)) double seconds() {
  timeval time;
  gettimeofday(&time, nullptr);
  return time.tv_sec + 1e-6 * time.tv_usec;
}

int main() {
  constexpr size_t kBytes = 4 << 20;
  warm_up();
  cudaStream_t timed, background;
  cudaStreamCreateWithFlags(&timed, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&background, cudaStreamNonBlocking);
  void *host, *device;
  cudaMallocHost(&host, kBytes);
  cudaMalloc(&device, kBytes);
  for (int i = 0; i < 4; ++i) {
    spin<<<1, 1, 0, background>>>(20000);
    const double start = seconds();
    cudaMemcpyAsync(device, host, kBytes, cudaMemcpyHostToDevice, timed);
    spin<<<1, 1, 0, timed>>>(500);
    cudaStreamSynchronize(timed);
    const double middle = seconds();
    cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, timed);
    cudaStreamSynchronize(timed);
    std::printf("in and run: %f s, out: %f s\n", middle - start, seconds() - middle);
  }
  cudaDeviceSynchronize();
}
