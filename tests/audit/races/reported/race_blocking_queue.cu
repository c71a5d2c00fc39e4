// Race: a "blocking" queue copies with cudaMemcpy but launches on a non-blocking stream, which is
// not ordered after a copy that has returned and not yet run.
#include "../race.cuh"

struct BlockingQueue {
  cudaStream_t stream;
  BlockingQueue() { cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); }
  void copy(int* to, const int* from) { cudaMemcpy(to, from, kBytes, cudaMemcpyDeviceToDevice); }
  void accumulate(int* sum, const int* data) {
    add<<<kBlocks, 256, 0, stream>>>(sum, data);  // race: stream-race
    cudaStreamSynchronize(stream);
  }
};

int main() {
  int *source = device_array(7), *input = device_array(0), *sum = device_array(0);
  BlockingQueue queue;
  busy<<<1, 1>>>(kSlow);
  queue.copy(input, source);
  queue.accumulate(sum, input);
  report(holds(sum, 7));
}
