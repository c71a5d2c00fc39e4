// Each mistake of an event timer. right_event_timers.cu has the twins, in the same order.
#include "events.cuh"

int main() {
  const cudaStream_t side = side_stream();
  EventTimer timer;

  timer.start();  // first-call-timed
  spin<<<1, 1>>>(20);
  timer.finish();

  for (int i = 0; i < 5; ++i) {
    timer.start();  // events-miss-work
    spin<<<1, 1, 0, side>>>(2000);
    timer.stop();
    cudaDeviceSynchronize();
    timer.print();
  }

  timer.start();  // event-not-ready
  spin<<<1, 1>>>(2000);
  timer.stop();
  timer.print();
  cudaDeviceSynchronize();

  for (int i = 0; i < 9; ++i) {
    timer.start();  // launch-cost-timed
    spin<<<1, 1>>>(5);
    usleep(200);
    timer.finish();
  }

  const cudaGraphExec_t graph = capture_two(side, side_stream());
  EventTimer on_side(side);
  on_side.start();  // launch-missed-capture
  cudaGraphLaunch(graph, side);
  on_side.finish();
}
