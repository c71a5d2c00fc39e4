// Race: an attention library launches on stream 0 whatever stream its caller uses, so it is ordered
// neither after the kernel that makes its input nor before the one that takes its output.
#include "../race.cuh"

struct Params {
  int rows;
  float scale;
  void *q, *k, *out;
  long row_stride;
};

__global__ void attend(const __grid_constant__ Params p) {
  const long i = blockIdx.x * p.row_stride + threadIdx.x;
  static_cast<int*>(p.out)[i] = p.scale * static_cast<int*>(p.q)[i] * static_cast<int*>(p.k)[i];
}

void run_attention(const Params& params, cudaStream_t) {
  const cudaStream_t stream = 0;
  attend<<<params.rows, 256, 0, stream>>>(params);  // race: stream-race
}

int main() {
  int *q = device_array(1), *k = device_array(3), *out = device_array(0),
      *residual = device_array(0);
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, attend);
  const auto stream = new_stream();
  busy<<<1, 1, 0, stream>>>(kSlow);
  fill<<<kBlocks, 256, 0, stream>>>(q, 7);
  run_attention({kBlocks, 2.0f, q, k, out, 256}, stream);
  add<<<kBlocks, 256, 0, stream>>>(residual, out);  // race: stream-race
  report(holds(residual, 42));
}
