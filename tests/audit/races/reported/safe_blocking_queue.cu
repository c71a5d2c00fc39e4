// Safe: the queue's stream is a blocking one, so the legacy stream's copy comes first.
#include "../race.cuh"

struct BlockingQueue {
  cudaStream_t stream;
  BlockingQueue() { cudaStreamCreateWithFlags(&stream, cudaStreamDefault); }
  void copy(int* to, const int* from) { cudaMemcpy(to, from, kBytes, cudaMemcpyDeviceToDevice); }
  void accumulate(int* sum, const int* data) {
    add<<<kBlocks, 256, 0, stream>>>(sum, data);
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
