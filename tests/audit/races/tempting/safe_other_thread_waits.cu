// Safe: one thread queues a download, a second waits for it and a third reads it. Then a thread
// waits for its per-thread stream, and the next thread carries on with the data on its own.
#include <future>
#include <thread>

#include "../race.cuh"

int main() {
  int *device = device_array(7), *sum = device_array(0), *host = pinned_array(0);
  const auto stream = new_stream();
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventBlockingSync);
  std::promise<void> queued, arrived;
  auto is_queued = queued.get_future(), has_arrived = arrived.get_future();
  bool right = false;
  std::thread reader([&] {
    has_arrived.wait();
    right = std::count(host, host + kCount, 7) == kCount;
  });
  std::thread waiter([&] {
    is_queued.wait();
    cudaEventSynchronize(done);
    arrived.set_value();
  });
  busy<<<1, 1, 0, stream>>>(kSlow);
  cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(done, stream);
  queued.set_value();
  waiter.join();
  reader.join();

  for (int turn = 0; turn < 3; ++turn)
    std::thread([&] {
      busy<<<1, 1, 0, cudaStreamPerThread>>>(kSlow / 4);
      add<<<kBlocks, 256, 0, cudaStreamPerThread>>>(sum, device);
      cudaStreamSynchronize(cudaStreamPerThread);
    }).join();
  report(right && holds(sum, 21));
}
