// Safe: the host works on bytes right beside a queued download and a queued upload, on one pinned
// page, from two threads; and it reads one finished slot while the next is still queued.
#include <atomic>
#include <cstring>
#include <new>
#include <thread>

#include "../race.cuh"

struct Page {
  volatile int before;
  int download[15];
  volatile int between;
  int upload[31];
  std::atomic<int> counter;
  char text[100];
  int slots[2];
};

int main() {
  int *sevens = device_array(7), *target = device_array(0);
  Page* page = new (pinned_array(0)) Page{};
  std::fill_n(page->upload, 31, 3);
  const auto stream = new_stream();
  cudaEvent_t first_slot;
  cudaEventCreate(&first_slot);

  cudaMemcpyAsync(&page->slots[0], sevens, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(first_slot, stream);
  busy<<<1, 1, 0, stream>>>(kSlow);
  cudaMemcpyAsync(&page->slots[1], sevens, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaMemcpyAsync(page->download, sevens, sizeof page->download, cudaMemcpyDeviceToHost, stream);
  cudaMemcpyAsync(target, page->upload, sizeof page->upload, cudaMemcpyHostToDevice, stream);
  std::thread other([&] {
    for (int i = 0; i < 2000; ++i) ++page->counter;
  });
  for (int i = 0; i < 2000; ++i) {
    page->before = page->before + 1;
    page->between = page->between + 2;
    ++page->counter;
  }
  std::snprintf(page->text, sizeof page->text, "step %d", page->before);
  bool right = std::strcmp(page->text, "step 2000") == 0;
  other.join();
  cudaEventSynchronize(first_slot);
  right &= page->slots[0] == 7;
  cudaStreamSynchronize(stream);
  int uploaded[31];
  cudaMemcpy(uploaded, target, sizeof uploaded, cudaMemcpyDeviceToHost);
  report(right && page->between == 4000 && page->counter == 4000 && page->slots[1] == 7 &&
         std::count(page->download, page->download + 15, 7) == 15 &&
         std::count(uploaded, uploaded + 31, 3) == 31);
}
