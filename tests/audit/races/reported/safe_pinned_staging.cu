// Safe: the descriptor's upload is waited for before its staging block goes back to the pool.
#include <mutex>
#include <thread>

#include "../race.cuh"

struct Column {
  const int* data;
  long size;
};

__global__ void gather(int* out, const Column* column) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < column->size) out[i] = column->data[i];
}

std::mutex pool_mutex;
std::vector<Column*> pool;

struct Staging {
  Column* block;
  Staging() {
    std::lock_guard<std::mutex> lock(pool_mutex);
    block = pool.back();
    pool.pop_back();
  }
  ~Staging() {
    std::lock_guard<std::mutex> lock(pool_mutex);
    pool.push_back(block);
  }
};

void make_view(Column* view, const int* data, cudaStream_t stream) {
  Staging staging;
  *staging.block = Column{data, kCount};
  cudaMemcpyAsync(view, staging.block, sizeof(Column), cudaMemcpyHostToDevice, stream);
  cudaStreamSynchronize(stream);
}

int main() {
  int *first = device_array(1), *second = device_array(2), *first_out = device_array(0),
      *second_out = device_array(0);
  char* slab = reinterpret_cast<char*>(pinned_array(0));
  for (int i = 0; i < 4; ++i) pool.push_back(reinterpret_cast<Column*>(slab + 256 * i));
  Column *first_view, *second_view;
  cudaMalloc(&first_view, sizeof(Column));
  cudaMalloc(&second_view, sizeof(Column));
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, gather);
  const auto one = new_stream(), two = new_stream();

  busy<<<1, 1, 0, one>>>(kSlow);
  make_view(first_view, first, one);
  gather<<<kBlocks, 256, 0, one>>>(first_out, first_view);
  std::thread([&] {
    make_view(second_view, second, two);
    gather<<<kBlocks, 256, 0, two>>>(second_out, second_view);
  }).join();
  report(holds(first_out, 1) && holds(second_out, 2));
}
