// Safe: double buffering inside one pinned and one device allocation. The slots end in the middle
// of a page, and the events are recorded again on every turn.
#include "../race.cuh"

constexpr int kSlot = 37 * 256;

int main() {
  int *host = pinned_array(0), *device = device_array(0), *sum = device_array(0);
  const auto copy = new_stream(), compute = new_stream();
  cudaEvent_t uploaded[2], consumed[2];
  for (int slot = 0; slot < 2; ++slot) {
    cudaEventCreateWithFlags(&uploaded[slot], cudaEventDisableTiming);
    cudaEventCreateWithFlags(&consumed[slot], cudaEventDisableTiming);
  }
  for (int turn = 0; turn < 20; ++turn) {
    const int slot = turn % 2, at = slot * kSlot;
    cudaEventSynchronize(uploaded[slot]);
    std::fill_n(host + at, kSlot, turn);
    cudaStreamWaitEvent(copy, consumed[slot]);
    cudaMemcpyAsync(device + at, host + at, kSlot * sizeof(int), cudaMemcpyHostToDevice, copy);
    cudaEventRecord(uploaded[slot], copy);
    cudaStreamWaitEvent(compute, uploaded[slot]);
    busy<<<1, 1, 0, compute>>>(kSlow / 10);
    add<<<kSlot / 256, 256, 0, compute>>>(sum, device + at);
    cudaEventRecord(consumed[slot], compute);
  }
  // The wait for the compute stream covers the uploads too.
  cudaMemcpyAsync(host, sum, kSlot * sizeof(int), cudaMemcpyDeviceToHost, compute);
  cudaStreamSynchronize(compute);
  std::fill_n(host + kSlot, kSlot, 0);
  report(std::count(host, host + kSlot, 190) == kSlot);
}
