// Mistakes of timers on the host. right_clock_timers.cu has the twins, in the same order.
#include <ctime>

#include "stages.cuh"

int main() {
  cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
  warm_up();

  spin<<<1, 1>>>(5000);
  const auto start = Clock::now();  // earlier-work-billed
  spin<<<1, 1>>>(1000);
  cudaDeviceSynchronize();
  print_time("second", Clock::now() - start);

  const std::clock_t ticks = std::clock();  // processor-time-read
  spin<<<1, 1>>>(40000);
  cudaDeviceSynchronize();
  std::printf("%ld ticks\n", std::clock() - ticks);

  Stages stages;
  for (int frame = 0; frame < 10; ++frame) {
    stages.start();  // timer-stopped-early
    spin<<<1, 1>>>(2000);
    stages.sample(0);  // timer-stopped-early
    spin<<<1, 1>>>(3000);
    stages.sample(1);
    cudaDeviceSynchronize();
    stages.sample(2);
  }
  for (const Clock::duration total : stages.totals) print_time("stage", total);

  for (int i = 0; i < 3; ++i) {
    TIME(spin<<<1, 1>>>(2000));  // timer-stopped-early
    usleep(10000);
  }
}
