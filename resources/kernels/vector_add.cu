// The built-in vector-add, as a file. Each thread takes four elements, which no signature shows:
//   syncscope-cli sweep vector_add.cu --grid 'ceil(n/4/block)' --bytes '12*n'
#include <cstddef>

__global__ void add(const float* a, const float* b, float* sum, std::size_t n) {
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * 4;
  if (first + 4 <= n) {
    const float4 x = *reinterpret_cast<const float4*>(a + first);
    const float4 y = *reinterpret_cast<const float4*>(b + first);
    *reinterpret_cast<float4*>(sum + first) =
        make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  } else {
    for (std::size_t i = first; i < n; ++i) sum[i] = a[i] + b[i];
  }
}
