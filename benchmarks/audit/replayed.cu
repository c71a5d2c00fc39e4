// The program whose replays the benchmark times. With a size, it launches `twice` at that size, as
// a sweep of run_twice does. With none, it launches fifty different kernels.
#include <cstdlib>
#include <utility>

__global__ void twice(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

void run_twice(float* out, const float* in, int n, cudaStream_t stream) {
  twice<<<(n + 255) / 256, 256, 0, stream>>>(out, in, n);
}

template <int kStep>
__global__ void add_step(float* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += kStep;
}

template <int... kSteps>
void add_steps(float* data, int n, std::integer_sequence<int, kSteps...>) {
  (add_step<kSteps><<<n / 256, 256>>>(data), ...);
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1 << 22;
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemsetAsync(in, 1, n * sizeof(float));
  for (int round = 0; round < 5; ++round) {
    // Otherwise the captured launch would write what is there already.
    cudaMemsetAsync(out, 0, n * sizeof(float));
    argc > 1 ? run_twice(out, in, n, nullptr)
             : add_steps(out, n, std::make_integer_sequence<int, 50>());
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
