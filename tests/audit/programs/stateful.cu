// Kernels whose results depend on every launch running exactly once. The argument names what else
// the program does.

#include <cstdio>
#include <cstdlib>
#include <string>

#include "simulated_body.cuh"

constexpr int kLength = 50'000;
constexpr int kSteps = 5;
__device__ int tickets;

__host__ __device__ void bump_body(int* data) {
  for (int i = 0; i < kLength; i += 7) data[i] += i + 1;
}
__host__ __device__ void bump_each_body(int count, int** arrays) {
  for (int i = 0; i < count; ++i) arrays[i][kLength - 1] += 3;
}
// Were the counter not put back before each launch, it would run past the end.
__host__ __device__ void take_ticket_body(int* slots) {
  if (tickets >= kSteps) slots = nullptr;
  slots[tickets] = tickets + 1;
  ++tickets;
}

__host__ __device__ void in_graph_body(int* data) { data[0] = 3 * data[0] + 1; }

__device__ bool is_first() { return blockIdx.x + threadIdx.x + threadIdx.y == 0; }
__global__ void bump(int* data) {
  if (is_first()) bump_body(data);
}
__global__ void bump_each(int count, int** arrays) {
  if (is_first()) bump_each_body(count, arrays);
}
__global__ void take_ticket(int* slots) {
  if (is_first()) take_ticket_body(slots);
}
__global__ void gather(const int*) {}
__global__ void in_graph(int* data) {
  if (is_first()) in_graph_body(data);
}

template <class Element = int>
Element* on_device(std::size_t count = kLength) {
  Element* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(Element));
  cudaMemsetAsync(memory, 0, count * sizeof(Element));
  return memory;
}

int** table_of(int* first, int* second) {
  int* const pointers[] = {first, second};
  int** const table = on_device<int*>(2);
  cudaMemcpy(table, pointers, sizeof pointers, cudaMemcpyDefault);
  return table;
}

long long sum_of(const int* data) {
  static int copy[kLength];
  cudaMemcpy(copy, data, sizeof copy, cudaMemcpyDefault);
  long long sum = 0;
  for (const int element : copy) sum += element;
  return sum;
}

/// The same kernel runs, is captured, and runs again while a capture is open and after it.
void capture(int* data) {
  cudaStream_t captured, beside;
  cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaDeviceSynchronize();
  cudaStreamBeginCapture(captured, cudaStreamCaptureModeRelaxed);
  in_graph<<<1, 1, 0, captured>>>(data);
  gather<<<3, 1, 0, captured>>>(data);
  bump<<<2, 1, 0, captured>>>(data);
  gather<<<3, 1, 0, beside>>>(data);
  gather<<<5, 1, 0, beside>>>(data);
  if (cudaStreamEndCapture(captured, &graph) != cudaSuccess) std::exit(9);
  gather<<<3, 1, 0, beside>>>(data);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(runnable, captured);
}

int* other_memory(const std::string& job) {
  int* memory = nullptr;
  if (job == "pinned") cudaMallocHost(&memory, kLength * sizeof(int));
  if (job == "managed") cudaMallocManaged(&memory, kLength * sizeof(int));
  for (int i = 0; memory && i < kLength; ++i) memory[i] = 0;
  return memory;
}

int main(int argc, char** argv) {
  const std::string job = argc > 1 ? argv[1] : "";
  give_body(bump, bump_body);
  give_body(bump_each, bump_each_body);
  give_body(in_graph, in_graph_body);
  give_body(take_ticket, take_ticket_body);

  int* const data = on_device();
  int* const hidden = on_device();
  int* const slots = on_device();
  int** const table = table_of(data, hidden);
  for (int step = 0; step < kSteps; ++step) {
    bump<<<40000, 250>>>(data);
    bump<<<40000, 250>>>(hidden);  // the second line
    bump_each<<<20000, 250>>>(2, table);
    take_ticket<<<1, dim3(2, 2)>>>(slots);
  }
  int* const other = other_memory(job);
  if (other) bump<<<1, 1>>>(other);
  if (other) bump_each<<<1, 1>>>(2, table_of(data, other));
  if (job == "capture") capture(data);

  cudaDeviceSynchronize();
  const std::string results = std::to_string(sum_of(data)) + " " + std::to_string(sum_of(hidden)) +
                              " " + std::to_string(sum_of(slots)) + " " +
                              std::to_string(other ? sum_of(other) : 0) + "\n";
  std::fputs(results.c_str(), stdout);
  std::fputs(results.c_str(), std::fopen("results.txt", "a"));
  return cudaGetLastError() != cudaSuccess;
}
