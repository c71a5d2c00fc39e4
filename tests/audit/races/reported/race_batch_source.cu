// Race: a heap buffer is uploaded by cudaMemcpyBatchAsync in stream order, which lets the driver
// read it later, and is freed as soon as the call returns.
#include <cstdlib>

#include "../race.cuh"

constexpr int kPart = kCount / 4;

void to_device(int* device, int value, cudaStream_t stream) {
  size_t bytes = kPart * sizeof(int), first = 0;
  int* host = static_cast<int*>(std::malloc(bytes));
  std::fill_n(host, kPart, value);
  void* to = device;
  const void* from = host;
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  cudaMemcpyBatchAsync(&to, &from, &bytes, 1, &attributes, &first, 1, stream);
  std::free(host);  // race: host-write-early
}

int main() {
  int* device = device_array(0);
  const auto stream = new_stream();
  busy<<<1, 1, 0, stream>>>(kSlow);
  to_device(device, 7, stream);
  std::vector<int> unrelated(kPart, -1);
  cudaStreamSynchronize(stream);
  cudaMemcpy(unrelated.data(), device, kPart * sizeof(int), cudaMemcpyDeviceToHost);
  report(std::count(unrelated.begin(), unrelated.end(), 7) == kPart);
}
