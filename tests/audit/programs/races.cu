// Runs the case that its argument names. A line that should get a finding ends in that finding's
// id, after the case's name. The kernels have bodies for the simulated GPU.
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "simulated_body.cuh"

constexpr int kCount = 1 << 16;
constexpr size_t kBytes = kCount * sizeof(int);

__host__ __device__ void fill_body(int* data, int from, int count, int step, int value) {
  for (int i = from; i < from + count; i += step) data[i] = value;
}
__host__ __device__ void copy_body(int* to, const int* from, int first, int count) {
  for (int i = first; i < first + count; ++i) to[i] = from[i] + 1;
}
void tally_body(int* total) { ++*total; }
__global__ void fill(int* data, int from, int count, int step, int value) {
  fill_body(data, from, count, step, value);
}
__global__ void copy(int* to, const int* from, int first, int count) {
  copy_body(to, from, first, count);
}
__global__ void tally(int* total) { atomicAdd(total, 1); }
__global__ void ignore(int* to, const int* /*unused*/) { *to = 1; }

int *a, *b, *c;
volatile int* host;
cudaStream_t one, two;
cudaEvent_t event;
volatile int sink;

void require(bool holds) {
  if (!holds) std::exit(3);
}

void download(size_t bytes = kBytes) {
  cudaMemcpyAsync(const_cast<int*>(host), a, bytes, cudaMemcpyDeviceToHost, one);
}
void upload(int first = 0, int count = kCount) {
  cudaMemcpyAsync(a + first, const_cast<int*>(host) + first, count * sizeof(int),
                  cudaMemcpyHostToDevice, one);
}

void read_early() {
  download();
  cudaStreamSynchronize(two);  // read_early needless-wait
  sink = host[5];              // read_early host-read-early
}

void write_early() {
  upload();
  sink = host[9];
  host[9] = 1;  // write_early host-write-early
}

void free_early() {
  upload();
  cudaFreeHost(const_cast<int*>(host));  // free_early host-write-early
}

void pageable() {
  volatile int waited = 0, early = 0;
  cudaMemcpyAsync(const_cast<int*>(&waited), a, sizeof(int), cudaMemcpyDeviceToHost, one);
  cudaStreamSynchronize(one);
  sink = waited;
  cudaMemcpyAsync(const_cast<int*>(&early), a, sizeof(int), cudaMemcpyDeviceToHost, one);
  sink = early;  // pageable host-read-early
}

void system_calls() {
  const int null = open("/dev/null", O_WRONLY), zero = open("/dev/zero", O_RDONLY);
  int* const data = const_cast<int*>(host);
  download(400);
  require(read(zero, data + 100, 400) == 400);
  cudaStreamSynchronize(one);
  require(fwrite(data, 1, kBytes, fdopen(null, "w")) == kBytes);
  download();
  require(pwrite(null, data, kBytes, 0) == kBytes);  // system_calls host-read-early
}

void neighbours() {
  download(400);
  for (int i = 100; i < 200; ++i) host[i] = host[i] + 1;
  sink = host[99];  // neighbours host-read-early
}

void own_handler() {
  static auto* const page =
      static_cast<char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  download();
  signal(SIGSEGV, [](int) { sink = mprotect(page, 1, PROT_WRITE) == 0 ? sink + 1 : 100; });
  if (vfork() == 0) {
    const struct sigaction usual {};
    _exit(sigaction(SIGSEGV, &usual, nullptr));
  }
  *static_cast<volatile char*>(page) = 1;
  std::thread([] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    cudaStreamSynchronize(one);
    require(host[0] == 0 && sink == 1);
  }).join();
}

void crash() {
  download();
  *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

void polling() {
  download();
  for (int tries = 0; tries < 100 && host[0] == 0; ++tries) usleep(100);
  sink = host[1];
  upload();
  while (cudaStreamQuery(one) != cudaSuccess) usleep(10);
  host[0] = 1;
}

void streams() {
  fill<<<1, 1, 0, one>>>(a, 0, kCount, 1, 7);
  copy<<<1, 1, 0, two>>>(b, a, 0, kCount);  // streams stream-race
  cudaMemsetAsync(c, 1, kBytes);
  copy<<<1, 1, 0, one>>>(a, c, 0, kCount);  // streams stream-race
}

void ordered() {
  fill<<<1, 1, 0, one>>>(a, 0, kCount, 1, 7);
  cudaEventRecord(event, one);
  cudaStreamWaitEvent(two, event);
  copy<<<1, 1, 0, two>>>(b, a, 0, kCount);
  copy<<<1, 1, 0, one>>>(c, a, 0, kCount);
  cudaStream_t blocking;
  cudaStreamCreate(&blocking);
  cudaDeviceSynchronize();
  cudaMemsetAsync(c, 1, kBytes);
  copy<<<1, 1, 0, blocking>>>(a, c, 0, kCount);
}

void halves() {
  upload(0, kCount / 2);
  copy<<<1, 1, 0, one>>>(b, a, 0, kCount / 2);
  fill<<<1, 1, 0, two>>>(a, kCount / 2, kCount / 2, 1, 7);
  copy<<<1, 1, 0, two>>>(b, a, kCount / 2, kCount / 2);
  fill<<<1, 1, 0, one>>>(c, 0, kCount, 2, 7);
  fill<<<1, 1, 0, two>>>(c, 1, kCount - 1, 2, 7);
}

void atomics() {
  for (const cudaStream_t stream : {one, two}) tally<<<1, 1, 0, stream>>>(a);
  cudaMemsetAsync(b, 1, kBytes, one);
  ignore<<<1, 1, 0, two>>>(c, b);
  tally<<<1, 1, 0, two>>>(b);  // atomics stream-race
}

void graph() {
  cudaGraph_t captured;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
  download();
  cudaStreamEndCapture(one, &captured);
  sink = host[0];
  cudaGraphInstantiate(&runnable, captured, 0);
  cudaMemsetAsync(a, 0, kBytes, two);
  cudaGraphLaunch(runnable, one);  // graph stream-race
  sink = host[0];                  // graph host-read-early
}

void waits() {
  for (int step = 0; step < 3; ++step) {
    fill<<<1, 1, 0, one>>>(a, 0, kCount, 1, step);
    cudaStreamSynchronize(one);  // waits needless-wait
    download();
    cudaStreamSynchronize(one);  // waits early-wait
    fill<<<1, 1, 0, one>>>(b, 0, kCount, 1, step);
    sink = host[0];
  }
  cudaDeviceSynchronize();
  sink = std::chrono::steady_clock::now().time_since_epoch().count() > 0;
}

int main(int /*count*/, char** arguments) {
  give_body(fill, fill_body);
  give_body(copy, copy_body);
  give_body(tally, tally_body);
  for (int** array : {&a, &b, &c}) {
    cudaMalloc(array, kBytes);
    cudaMemsetAsync(*array, 0, kBytes);
  }
  cudaMallocHost(const_cast<int**>(&host), kBytes);
  for (cudaStream_t* stream : {&one, &two})
    cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaMemcpy(const_cast<int*>(host), c, kBytes, cudaMemcpyDeviceToHost);
#define CASE(name) {#name, name}
  std::map<std::string, void (*)()>{
      CASE(read_early), CASE(write_early), CASE(free_early), CASE(pageable), CASE(system_calls),
      CASE(neighbours), CASE(own_handler), CASE(crash),      CASE(polling),  CASE(streams),
      CASE(ordered),    CASE(halves),      CASE(atomics),    CASE(graph),    CASE(waits)}
      .at(arguments[1])();
}
