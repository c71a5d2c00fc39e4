// Safe: downloads are waited for by polling cudaEventQuery and cudaStreamQuery, through another
// stream, by a blocking copy that comes after a blocking stream, and on the per-thread stream.
#include <chrono>

#include "../race.cuh"

template <class Query>
bool poll(Query query) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (query() == cudaErrorNotReady)
    if (std::chrono::steady_clock::now() > limit) return false;
  return true;
}

int main() {
  int *device = device_array(0), *host = pinned_array(0), value = 0;
  const auto stream = new_stream(), other = new_stream();
  cudaStream_t blocking;
  cudaStreamCreate(&blocking);
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  const auto download = [&](cudaStream_t on) {
    busy<<<1, 1, 0, on>>>(kSlow);
    fill<<<kBlocks, 256, 0, on>>>(device, ++value);
    cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, on);
  };
  const auto arrived = [&] { return std::count(host, host + kCount, value) == kCount; };

  download(stream);
  cudaEventRecord(done, stream);
  bool right = poll([&] { return cudaEventQuery(done); }) && arrived();
  download(other);
  right &= poll([&] { return cudaStreamQuery(other); }) && arrived();
  download(stream);
  cudaEventRecord(done, stream);
  cudaStreamWaitEvent(other, done);
  right &= poll([&] { return cudaStreamQuery(other); }) && arrived();
  download(blocking);
  int first;
  cudaMemcpy(&first, device, sizeof first, cudaMemcpyDeviceToHost);
  right &= first == value && arrived();
  download(cudaStreamPerThread);
  right &= poll([&] { return cudaStreamQuery(cudaStreamPerThread); }) && arrived();
  report(right);
}
