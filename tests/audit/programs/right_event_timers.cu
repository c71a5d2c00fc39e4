// The twins of wrong_event_timers.cu, and then event timers that only look wrong.
#include "events.cuh"

int main() {
  const cudaStream_t side = side_stream();
  EventTimer timer;
  EventTimer on_side(side);

  warm_up();
  timer.start();
  spin<<<1, 1>>>(20);
  timer.finish();

  for (int i = 0; i < 5; ++i) {
    on_side.start();
    spin<<<1, 1, 0, side>>>(2000);
    on_side.finish();
  }

  timer.start();
  spin<<<1, 1>>>(2000);
  timer.finish();

  for (int i = 0; i < 9; ++i) {
    spin<<<1, 1>>>(1000);
    timer.start();
    spin<<<1, 1>>>(5);
    timer.finish();
  }

  const cudaGraphExec_t graph = capture_two(side, side);
  on_side.start();
  cudaGraphLaunch(graph, side);
  on_side.finish();

  // Two streams are timed at once, each by its own events.
  timer.start();
  on_side.start();
  spin<<<1, 1>>>(50);
  spin<<<1, 1, 0, side>>>(5000);
  timer.finish();
  on_side.finish();

  // The host's timer is for the cost of the launch, beside events for the kernel.
  const auto began = Clock::now();
  timer.start();
  spin<<<1, 1>>>(2000);
  timer.stop();
  print_time("queueing", Clock::now() - began);
  timer.wait();
  timer.print();
}
