// Safe: flags in mapped pinned memory do the waiting. The host polls one that a kernel sets after a
// download; a kernel polls one that the host sets; and a kernel polls one that another stream sets.
#include <atomic>
#include <chrono>

#include "../race.cuh"

__device__ unsigned long long now() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void raise_flag(volatile int* flag) {
  __threadfence_system();
  *flag = 1;
}

// Gives up after 0.7 s.
__global__ void await_flag(volatile int* flag, int* seen) {
  for (const auto start = now(); !*flag && now() - start < 700'000'000;) __nanosleep(1000);
  *seen = *flag;
}

int main() {
  int *device = device_array(7), *seen = device_array(0), *host = pinned_array(0), *flags;
  cudaHostAlloc(&flags, 4096, cudaHostAllocMapped);
  std::fill_n(flags, 1024, 0);
  volatile int* flag = flags;
  const auto one = new_stream(), two = new_stream();
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, raise_flag);
  cudaFuncGetAttributes(&loaded, await_flag);

  busy<<<1, 1, 0, one>>>(kSlow);
  cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, one);
  raise_flag<<<1, 1, 0, one>>>(flags);
  const auto limit = std::chrono::steady_clock::now() + std::chrono::milliseconds(700);
  while (!flag[0] && std::chrono::steady_clock::now() < limit) {
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  const bool host_saw = flag[0] && std::count(host, host + kCount, 7) == kCount;

  await_flag<<<1, 1, 0, one>>>(flags + 32, seen);
  flag[32] = 1;
  cudaStreamSynchronize(one);

  await_flag<<<1, 1, 0, one>>>(flags + 64, seen + 1);
  raise_flag<<<1, 1, 0, two>>>(flags + 64);
  cudaDeviceSynchronize();
  int saw[2];
  cudaMemcpy(saw, seen, sizeof saw, cudaMemcpyDeviceToHost);
  std::printf("host saw kernel %d, kernel saw host %d, kernel saw kernel %d\n", host_saw, saw[0],
              saw[1]);
  report(host_saw && saw[0] && saw[1]);
}
