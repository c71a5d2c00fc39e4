// The program that the audit's benchmark audits. It launches an empty kernel as often as its
// argument says, in timed batches, and prints the median cost of a launch in microseconds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void nothing() {}

int main(int argc, char** argv) {
  using Clock = std::chrono::steady_clock;
  // Shorter than the launch queue, so that the host never waits for the device.
  constexpr int kBatch = 200;
  const long launches = argc > 1 ? std::atol(argv[1]) : kBatch;
  std::vector<double> costs;
  for (long done = 0; done < std::max<long>(launches, 1); done += kBatch) {
    const auto start = Clock::now();
    for (int i = 0; i < kBatch; ++i) nothing<<<1, 1>>>();
    costs.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
    if (const cudaError_t error = cudaDeviceSynchronize()) {
      std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
      return 1;
    }
  }
  std::sort(costs.begin(), costs.end());
  std::printf("%f\n", costs[costs.size() / 2] / kBatch);
}
