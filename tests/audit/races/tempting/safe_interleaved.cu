// Safe: two unordered streams write even and odd elements, even and odd bytes, and the left and
// right columns of one matrix by 2D copies.
#include "../race.cuh"

template <class T>
__global__ void bump_every_other(T* data, int parity) {
  data[2 * (blockIdx.x * 256 + threadIdx.x) + parity] += 1;
}

int main() {
  int *words = device_array(0), *bytes = device_array(0), *matrix = device_array(0),
      *host = pinned_array(5);
  const cudaStream_t streams[] = {new_stream(), new_stream()};
  constexpr size_t kPitch = 1024;
  busy<<<1, 1, 0, streams[0]>>>(kSlow);
  for (int side = 0; side < 2; ++side) {
    bump_every_other<<<kBlocks / 2, 256, 0, streams[side]>>>(words, side);
    bump_every_other<<<kBlocks * 2, 256, 0, streams[side]>>>(reinterpret_cast<char*>(bytes), side);
    cudaMemcpy2DAsync(matrix + 128 * side, kPitch, host + 128 * side, kPitch, kPitch / 2,
                      kBytes / kPitch, cudaMemcpyHostToDevice, streams[side]);
  }
  report(holds(words, 1) && holds(bytes, 0x01010101) && holds(matrix, 5));
}
