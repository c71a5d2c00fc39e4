// Timers that nest, as objects that stop when their scope ends.
#include "spin.cuh"

class ScopeTimer {
 public:
  explicit ScopeTimer(const char* name) : name_(name), start_(Clock::now()) {}
  ~ScopeTimer() {
    cudaDeviceSynchronize();
    print_time(name_, Clock::now() - start_);
  }

 private:
  const char* name_;
  Clock::time_point start_;
};

int main() {
  const ScopeTimer program("program");
  void* scratch;
  cudaMalloc(&scratch, 1 << 20);
  warm_up();
  for (int i = 0; i < 3; ++i) {
    const ScopeTimer step("step");
    {
      const ScopeTimer first("first half");
      spin<<<1, 1>>>(400);
    }
    const ScopeTimer second("second half");
    spin<<<1, 1>>>(800);
  }
}
