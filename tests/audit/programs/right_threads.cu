// Each worker times its own stream, while a watcher with a timer of its own launches nothing.
#include <atomic>
#include <condition_variable>
#include <thread>
#include <vector>

#include "spin.cuh"

void work(unsigned microseconds) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  for (int i = 0; i < 4; ++i) {
    const auto start = Clock::now();
    spin<<<1, 1, 0, stream>>>(microseconds);
    cudaStreamSynchronize(stream);
    print_time("worker", Clock::now() - start);
  }
}

int main() {
  warm_up();
  std::atomic<bool> done = false;
  std::thread watcher([&] {
    std::mutex mutex;
    std::condition_variable never;
    std::unique_lock lock(mutex);
    while (!done) {
      const auto start = Clock::now();
      never.wait_for(lock, std::chrono::milliseconds(3));
      print_time("watcher", Clock::now() - start);
    }
  });
  const auto start = Clock::now();
  std::vector<std::thread> workers;
  for (unsigned i = 1; i <= 3; ++i) workers.emplace_back(work, 1000 * i);
  for (std::thread& worker : workers) worker.join();
  print_time("all", Clock::now() - start);
  done = true;
  watcher.join();
}
