// Safe: memory from cudaMallocAsync is freed on another stream after an event, and the pool may
// pass it between unordered streams, which the driver makes safe by itself.
#include <ctime>

#include "../race.cuh"

int main() {
  int *first = device_array(0), *second = device_array(0), *block;
  const auto one = new_stream(), two = new_stream();
  cudaEvent_t filled;
  cudaEventCreateWithFlags(&filled, cudaEventDisableTiming);
  for (int turn = 0; turn < 6; ++turn) {
    cudaMallocAsync(&block, kBytes, one);
    fill<<<kBlocks, 256, 0, one>>>(block, 1);
    cudaEventRecord(filled, one);
    cudaStreamWaitEvent(two, filled);
    add<<<kBlocks, 256, 0, two>>>(second, block);
    cudaFreeAsync(block, two);
    busy<<<1, 1, 0, one>>>(kSlow / 10);
    if (turn % 2)  // Time for the free to happen, with no wait that a tool could see.
      for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 100;) {
      }
    cudaMallocAsync(&block, kBytes, one);
    fill<<<kBlocks, 256, 0, one>>>(block, 2);
    add<<<kBlocks, 256, 0, one>>>(first, block);
    cudaFreeAsync(block, one);
  }
  report(holds(first, 12) && holds(second, 6));
}
