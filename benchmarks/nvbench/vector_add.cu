// The sweep of `vector-add --sizes 1K:256M:x4`, as a user of nvbench would write it.

#include <nvbench/nvbench.cuh>
#include <thrust/device_vector.h>

namespace {

__global__ void add_fours(const float4* a, const float4* b, float4* c, std::size_t fours) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i >= fours) return;
  const float4 x = a[i];
  const float4 y = b[i];
  c[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

void vector_add(nvbench::state& state) {
  const auto fours = static_cast<std::size_t>(state.get_int64("n")) / 4;
  const thrust::device_vector<float4> a(fours, {1, 2, 3, 4});
  const thrust::device_vector<float4> b(fours, {5, 6, 7, 8});
  thrust::device_vector<float4> c(fours);
  state.exec([&](nvbench::launch& launch) {
    add_fours<<<(fours + 255) / 256, 256, 0, launch.get_stream()>>>(a.data().get(), b.data().get(),
                                                                    c.data().get(), fours);
  });
}

}  // namespace

NVBENCH_BENCH(vector_add).add_int64_power_of_two_axis("n", nvbench::range(10, 28, 2));
