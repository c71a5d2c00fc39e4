// The capture of a graph is timed, which runs nothing, and then its launches.
#include "spin.cuh"

int main() {
  warm_up();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  auto start = Clock::now();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 4; ++i) spin<<<1, 1, 0, stream>>>(250);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  print_time("capture", Clock::now() - start);

  cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
  start = Clock::now();
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
  print_time("launches", Clock::now() - start);
}
