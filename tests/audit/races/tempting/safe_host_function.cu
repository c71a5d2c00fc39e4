// Safe: host functions order everything. One fills a buffer whose upload is queued behind it, one
// reads a download before the next overwrites it, and one wakes the main thread by a condition
// variable.
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "../race.cuh"

int *source, *result;
long first_count;
std::mutex mutex;
std::condition_variable changed;
bool done;

int main() {
  int* device = device_array(0);
  source = pinned_array(0);
  result = pinned_array(0);
  const auto stream = new_stream();
  busy<<<1, 1, 0, stream>>>(kSlow);
  cudaLaunchHostFunc(
      stream, [](void*) { std::fill_n(source, kCount, 7); }, nullptr);
  cudaMemcpyAsync(device, source, kBytes, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(result, device, kBytes, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(
      stream, [](void*) { first_count = std::count(result, result + kCount, 7); }, nullptr);
  add<<<kBlocks, 256, 0, stream>>>(device, device);
  cudaMemcpyAsync(result, device, kBytes, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(
      stream,
      [](void*) {
        std::lock_guard<std::mutex> lock(mutex);
        done = true;
        changed.notify_one();
      },
      nullptr);

  std::unique_lock<std::mutex> lock(mutex);
  const bool woken = changed.wait_for(lock, std::chrono::seconds(2), [] { return done; });
  lock.unlock();
  source[0] = 0;
  report(woken && first_count == kCount && std::count(result, result + kCount, 14) == kCount);
}
