// Safe: a captured graph forks and joins, with copies and memory of its own. The host touches the
// pinned buffers during capture, when nothing runs, and between launches on alternating streams.
#include "../race.cuh"

int main() {
  int *input = device_array(0), *left = device_array(0), *source = pinned_array(0),
      *result = pinned_array(0), *scratch;
  const auto origin = new_stream(), branch = new_stream();
  cudaEvent_t fork, join;
  cudaEventCreateWithFlags(&fork, cudaEventDisableTiming);
  cudaEventCreateWithFlags(&join, cudaEventDisableTiming);

  cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(input, source, kBytes, cudaMemcpyHostToDevice, origin);
  source[0] = -1;
  cudaMallocAsync(&scratch, kBytes, origin);
  cudaEventRecord(fork, origin);
  cudaStreamWaitEvent(branch, fork);
  busy<<<1, 1, 0, branch>>>(kSlow / 4);
  fill<<<kBlocks, 256, 0, branch>>>(scratch, 100);
  add<<<kBlocks, 256, 0, branch>>>(scratch, input);
  cudaEventRecord(join, branch);
  cudaMemsetAsync(left, 0, kBytes, origin);
  add<<<kBlocks, 256, 0, origin>>>(left, input);
  cudaStreamWaitEvent(origin, join);
  add<<<kBlocks, 256, 0, origin>>>(left, scratch);
  cudaFreeAsync(scratch, origin);
  cudaMemcpyAsync(result, left, kBytes, cudaMemcpyDeviceToHost, origin);
  bool right = result[0] == 0;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  right &= !cudaStreamEndCapture(origin, &graph) && !cudaGraphInstantiate(&replay, graph);

  for (int turn = 1; right && turn <= 4; ++turn) {
    const auto stream = turn % 2 ? origin : branch;
    std::fill_n(source, kCount, turn);
    cudaGraphLaunch(replay, stream);
    cudaStreamSynchronize(stream);
    right &= std::count(result, result + kCount, 100 + 2 * turn) == kCount;
  }
  report(right);
}
