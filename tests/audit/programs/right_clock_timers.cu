// The twins of wrong_clock_timers.cu, and then a loop whose turns overlap.
#include "stages.cuh"

int main() {
  cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
  warm_up();

  auto start = Clock::now();
  spin<<<1, 1>>>(1000);
  cudaDeviceSynchronize();
  print_time("second", Clock::now() - start);

  start = Clock::now();
  spin<<<1, 1>>>(40000);
  cudaDeviceSynchronize();
  print_time("wall", Clock::now() - start);

  Stages stages;
  for (int frame = 0; frame < 10; ++frame) {
    stages.start();
    spin<<<1, 1>>>(2000);
    cudaDeviceSynchronize();
    stages.sample(0);
    spin<<<1, 1>>>(3000);
    cudaDeviceSynchronize();
    stages.sample(1);
    stages.sample(2);
  }
  for (const Clock::duration total : stages.totals) print_time("stage", total);

  for (int i = 0; i < 3; ++i) TIME(spin<<<1, 1>>>(2000); cudaDeviceSynchronize());

  for (int step = 0; step < 10; ++step) {
    start = Clock::now();
    spin<<<1, 1>>>(1000);
    cudaDeviceSynchronize();
    spin<<<1, 1>>>(2000);
    print_time("step", Clock::now() - start);
  }
  cudaDeviceSynchronize();
}
