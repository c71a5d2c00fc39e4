// Safe: unordered streams only read the same memory: kernels with and without const, a download,
// and two uploads of one pinned buffer that the host reads meanwhile.
#include "../race.cuh"

__global__ void add_without_const(int* sum, int* data) {
  sum[blockIdx.x * 256 + threadIdx.x] += data[blockIdx.x * 256 + threadIdx.x];
}

int main() {
  int *shared = device_array(7), *a = device_array(0), *b = device_array(0);
  int *host = pinned_array(0), *source = pinned_array(3);
  const auto one = new_stream(), two = new_stream(), three = new_stream();
  busy<<<1, 1, 0, one>>>(kSlow);
  add<<<kBlocks, 256, 0, one>>>(a, shared);
  add_without_const<<<kBlocks, 256, 0, two>>>(b, shared);
  cudaMemcpyAsync(host, shared, kBytes, cudaMemcpyDeviceToHost, three);
  bool right = holds(a, 7) && holds(b, 7) && std::count(host, host + kCount, 7) == kCount;

  busy<<<1, 1, 0, one>>>(kSlow);
  cudaMemcpyAsync(a, source, kBytes, cudaMemcpyHostToDevice, one);
  cudaMemcpyAsync(b, source, kBytes, cudaMemcpyHostToDevice, two);
  right &= std::count(source, source + kCount, 3) == kCount;
  report(right && holds(a, 3) && holds(b, 3));
}
