// Race: the next micro-batch is uploaded on the per-thread default stream, and waited for there,
// while the previous graph on the compute stream has yet to read the same input tensor.
#include "../race.cuh"

void set_tensor(int* tensor, const std::vector<int>& values) {
  const auto own = cudaStreamPerThread;
  cudaMemcpyAsync(tensor, values.data(), kBytes, cudaMemcpyHostToDevice, own);  // race: stream-race
  cudaStreamSynchronize(cudaStreamPerThread);
}

int main() {
  int *input = device_array(0), *state = device_array(0);
  const auto compute = new_stream();
  cudaGraph_t graph;
  cudaGraphExec_t decode;
  cudaStreamBeginCapture(compute, cudaStreamCaptureModeRelaxed);
  busy<<<1, 1, 0, compute>>>(kSlow);
  add<<<kBlocks, 256, 0, compute>>>(state, input);
  cudaStreamEndCapture(compute, &graph);
  cudaGraphInstantiate(&decode, graph);

  for (int batch = 1; batch <= 3; ++batch) {
    set_tensor(input, std::vector<int>(kCount, batch));
    cudaGraphLaunch(decode, compute);
  }
  report(holds(state, 1 + 2 + 3));
}
