// Timers whose work is not what it seems. right_timed_work.cu has the twins, in the same order.
#include "events.cuh"

__global__ void multiply(int rounds) {
  float value = threadIdx.x;
  for (int i = 0; i < rounds; ++i) value = value * 0.999F + 0.5F;
}

int main() {
  warm_up();
  EventTimer timer;
  for (int step = 0; step < 10; ++step) {
    timer.start();  // event-overwritten
    spin<<<1, 1>>>(500);
  }
  timer.finish();

  auto start = Clock::now();  // wrong-count
  for (int turn = 0; turn < 30; ++turn) spin<<<1, 1>>>(700);
  cudaDeviceSynchronize();
  print_time("average", (Clock::now() - start) / 20);

  start = Clock::now();  // wrong-unit
  spin<<<1, 1>>>(3000);
  cudaDeviceSynchronize();
  std::printf("kernel: %.3f us\n",
              std::chrono::duration<double, std::milli>(Clock::now() - start).count());

  multiply<<<1024, 256>>>(1);
  cudaDeviceSynchronize();
  timer.start();  // timed-work-missing
  multiply<<<1024, 256>>>(100000);
  timer.finish();

  start = Clock::now();  // launch-cost-timed
  for (int turn = 0; turn < 200; ++turn) {
    spin<<<1, 1>>>(3);
    cudaDeviceSynchronize();
  }
  print_time("short", (Clock::now() - start) / 200);

  const cudaStream_t stream = side_stream();
  EventTimer captured(stream);
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  captured.start();  // event-not-recorded
  spin<<<1, 1, 0, stream>>>(2000);
  captured.stop();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  cudaDeviceSynchronize();
  captured.print();
}
