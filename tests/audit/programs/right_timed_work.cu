// The twins of wrong_timed_work.cu.
#include "events.cuh"

__device__ float result;

__global__ void multiply(int rounds) {
  float value = threadIdx.x;
  for (int i = 0; i < rounds; ++i) value = value * 0.999F + 0.5F;
  if (value < 0) result = value;
}

int main() {
  warm_up();
  EventTimer timer;
  timer.start();
  for (int step = 0; step < 10; ++step) spin<<<1, 1>>>(500);
  timer.finish();

  auto start = Clock::now();
  for (int turn = 0; turn < 30; ++turn) spin<<<1, 1>>>(700);
  cudaDeviceSynchronize();
  print_time("average", (Clock::now() - start) / 30);

  start = Clock::now();
  spin<<<1, 1>>>(3000);
  cudaDeviceSynchronize();
  std::printf("kernel: %.3f ms\n",
              std::chrono::duration<double, std::milli>(Clock::now() - start).count());

  multiply<<<1024, 256>>>(1);
  cudaDeviceSynchronize();
  timer.start();
  multiply<<<1024, 256>>>(100000);
  timer.finish();

  const cudaStream_t stream = side_stream();
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  for (int turn = 0; turn < 200; ++turn) spin<<<1, 1, 0, stream>>>(3);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  cudaDeviceSynchronize();
  start = Clock::now();
  cudaGraphLaunch(runnable, stream);
  cudaDeviceSynchronize();
  print_time("short", (Clock::now() - start) / 200);

  runnable = capture_two(stream, stream);
  EventTimer around(stream);
  around.start();
  cudaGraphLaunch(runnable, stream);
  around.finish();
}
