// Host work is timed while the GPU runs, inside a timer of the whole. Then a launch and the wait
// for it are timed apart, on purpose.
#include "spin.cuh"

__attribute__((noinline)) void overlap() {
  const auto began = Clock::now();
  spin<<<1, 1>>>(20000);
  const auto host_began = Clock::now();
  host_work(1000000);
  const auto host_ended = Clock::now();
  cudaDeviceSynchronize();
  const auto ended = Clock::now();
  print_time("host", host_ended - host_began);
  print_time("both", ended - began);
}

__attribute__((noinline)) void launch_and_wait() {
  const auto began = Clock::now();
  spin<<<1, 1>>>(2000);
  const auto launched = Clock::now();
  cudaDeviceSynchronize();
  const auto ended = Clock::now();
  print_time("launch", launched - began);
  print_time("launch and run", ended - began);
}

int main() {
  warm_up();
  overlap();
  for (int i = 0; i < 3; ++i) launch_and_wait();
}
