// Race: a buffer's destructor frees it on the stream that allocated it, while its last use is
// queued on another.
#include "../race.cuh"

struct Buffer {
  int* data;
  cudaStream_t home;
  explicit Buffer(cudaStream_t stream) : home(stream) { cudaMallocAsync(&data, kBytes, home); }
  ~Buffer() {
    cudaFreeAsync(data, home);  // race: reused-while-in-use
  }
};

int main() {
  int* sum = device_array(0);
  const auto home = new_stream(), other = new_stream();
  cudaEvent_t filled;
  cudaEventCreateWithFlags(&filled, cudaEventDisableTiming);
  {
    Buffer input(home);
    fill<<<kBlocks, 256, 0, home>>>(input.data, 7);
    cudaEventRecord(filled, home);
    cudaStreamWaitEvent(other, filled);
    busy<<<1, 1, 0, other>>>(kSlow);
    add<<<kBlocks, 256, 0, other>>>(sum, input.data);
  }
  bool right;
  {
    Buffer next(home);
    fill<<<kBlocks, 256, 0, home>>>(next.data, -1);
    right = holds(sum, 7);
  }
  report(right);
}
