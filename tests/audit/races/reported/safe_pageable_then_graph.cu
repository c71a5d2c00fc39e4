// Safe: the legacy stream is waited for after the pageable upload.
#include "../race.cuh"

constexpr int kValues = 1120 * 256;

__global__ void reverse(int* out, const int* in) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = in[kValues - 1 - i];
}

void copy_from_host(int* device, const std::vector<int>& host) {
  cudaMemcpy(device, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice);
  cudaStreamSynchronize(nullptr);
}

int main() {
  int *in, *out;
  cudaMalloc(&in, kValues * sizeof(int));
  cudaMalloc(&out, kValues * sizeof(int));
  const auto stream = new_stream();
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  reverse<<<kValues / 256, 256, 0, stream>>>(out, in);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph);

  bool right = true;
  for (int round = 1; round <= 50; ++round) {
    std::vector<int> host(kValues, round);
    copy_from_host(in, host);
    cudaMemsetAsync(out, 0, kValues * sizeof(int), stream);
    cudaGraphLaunch(replay, stream);
    cudaStreamSynchronize(stream);
    cudaMemcpy(host.data(), out, kValues * sizeof(int), cudaMemcpyDeviceToHost);
    right &= std::count(host.begin(), host.end(), round) == kValues;
  }
  report(right);
}
