// Safe: unordered streams update one histogram, and draw from one work queue, with atomics on
// purpose.
#include "../race.cuh"

__global__ void count(int* bins) {
  atomicAdd(&bins[(blockIdx.x * 256 + threadIdx.x) * 7 % kCount], 1);
}
__global__ void take(int* next, int* done) { done[atomicAdd(next, 1)] = 1; }

int main() {
  int *bins = device_array(0), *next = device_array(0), *done = device_array(0);
  const cudaStream_t streams[] = {new_stream(), new_stream()};
  for (int round = 0; round < 4; ++round)
    for (auto stream : streams) count<<<kBlocks, 256, 0, stream>>>(bins);
  for (auto stream : streams) take<<<kBlocks / 2, 256, 0, stream>>>(next, done);
  report(holds(bins, 8) && holds(done, 1));
}
