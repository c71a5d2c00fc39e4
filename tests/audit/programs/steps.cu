// Forty steps of 2 ms on the GPU. The argument names a slowdown, or is "marked".
#include <cuda_profiler_api.h>

#include <cstring>
#include <ctime>

#include "spin.cuh"

/// The simulated GPU's clock passes only in usleep, and the sampler needs real time.
__attribute__((noinline)) void write_log() {
  usleep(4000);
  const timespec length{0, 4'000'000};
  nanosleep(&length, nullptr);
}

__attribute__((noinline)) void smooth(unsigned microseconds) {
  spin<<<1, 1>>>(microseconds);  // smooth
  cudaGetLastError();            // Or the launch would be a tail call, which leaves no frame.
}

int main(int argc, char** argv) {
  const auto is = [&](const char* mode) { return argc > 1 && std::strcmp(argv[1], mode) == 0; };
  for (int step = 0; step < 40; ++step) {
    if (is("marked") && step == 10) cudaProfilerStart();
    if (is("marked") && step == 20) cudaProfilerStop();
    smooth(1500);
    smooth(500);
    cudaDeviceSynchronize();

    if (is("host")) write_log();  // host
  }
}
