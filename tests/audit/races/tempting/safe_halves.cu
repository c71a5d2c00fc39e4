// Safe: two unordered streams each take half of a buffer, by offset pointer and by base pointer
// plus offset, in place and out of place, and with a copy and a memset beside a kernel.
#include "../race.cuh"

constexpr int kHalf = kCount / 2;

__global__ void bump_at(int* data, int offset) {
  data[offset + blockIdx.x * 256 + threadIdx.x] += 1;
}
__global__ void bump(int* data) { data[blockIdx.x * 256 + threadIdx.x] += 1; }
__global__ void twice(int* out, const int* in, int offset) {
  const int i = offset + blockIdx.x * 256 + threadIdx.x;
  out[i] = 2 * in[i];
}

int main() {
  int *data = device_array(0), *out = device_array(0), *host = pinned_array(10);
  const cudaStream_t streams[] = {new_stream(), new_stream()};
  bool right = true;
  const auto on_both = [&](auto work) {
    busy<<<1, 1, 0, streams[0]>>>(kSlow);
    for (int half = 0; half < 2; ++half) work(half * kHalf, streams[half]);
  };

  on_both([&](int at, cudaStream_t s) { bump<<<kBlocks / 2, 256, 0, s>>>(data + at); });
  right &= holds(data, 1);
  on_both([&](int at, cudaStream_t s) { bump_at<<<kBlocks / 2, 256, 0, s>>>(data, at); });
  right &= holds(data, 2);
  on_both([&](int at, cudaStream_t s) { add<<<kBlocks / 2, 256, 0, s>>>(out + at, data + at); });
  right &= holds(out, 2);
  on_both([&](int at, cudaStream_t s) { twice<<<kBlocks / 2, 256, 0, s>>>(out, data, at); });
  right &= holds(out, 4);
  on_both([&](int at, cudaStream_t s) {
    cudaMemcpyAsync(data + at, host + at, kBytes / 2, cudaMemcpyHostToDevice, s);
    twice<<<kBlocks / 2, 256, 0, s>>>(out, data, at);
    cudaMemcpyAsync(host + at, out + at, kBytes / 2, cudaMemcpyDeviceToHost, s);
    cudaMemsetAsync(data + at, 0, kBytes / 2, s);
  });
  right &= holds(data, 0) && std::count(host, host + kCount, 20) == kCount;
  report(right);
}
