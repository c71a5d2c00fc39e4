// Safe: malloc'd memory is registered, so its first and last pages also hold the heap's own records
// and other blocks, which are used, freed and allocated while a copy is queued. Then the same on
// the stack.
#include <cstdlib>
#include <cstring>

#include "../race.cuh"

constexpr int kValues = 2500;
constexpr size_t kSize = kValues * sizeof(int);

bool download(int* host, const int* device, cudaStream_t stream, char*& before, char*& after) {
  if (cudaHostRegister(host, kSize, cudaHostRegisterDefault)) return false;
  busy<<<1, 1, 0, stream>>>(kSlow);
  cudaMemcpyAsync(host, device, kSize, cudaMemcpyDeviceToHost, stream);
  for (int i = 0; i < 20; ++i) {
    std::memset(before, i, 3000);
    std::free(after);
    after = static_cast<char*>(std::malloc(3000));
    std::memcpy(after, before, 3000);
  }
  cudaStreamSynchronize(stream);
  const bool right = std::count(host, host + kValues, 7) == kValues && after[2999] == 19;
  return !cudaHostUnregister(host) && right;
}

int main() {
  // Before CUDA starts, so that the three blocks are neighbours.
  char* before = static_cast<char*>(std::malloc(3000));
  int* host = static_cast<int*>(std::malloc(kSize));
  char* after = static_cast<char*>(std::malloc(3000));
  int* device = device_array(7);
  const auto stream = new_stream();
  bool right = download(host, device, stream, before, after);
  std::free(host);
  host = static_cast<int*>(std::calloc(kValues, sizeof(int)));
  right &= download(host, device, stream, before, after);
  int local[kValues] = {};
  right &= download(local, device, stream, before, after);
  report(right);
}
