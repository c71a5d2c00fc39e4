// A wrong timer on processor time, in a program that ends as its argument says, with no wait.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <string>

#include "spin.cuh"

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "return";
  warm_up();
  const std::clock_t start = std::clock();  // timer-stopped-early
  spin<<<1, 1>>>(30000);
  const std::clock_t stop = std::clock();
  std::fprintf(stderr, "kernel: %ld ticks\n", stop - start);
  if (ending == "abort") std::abort();
  if (ending == "_exit") _exit(3);
  if (ending == "reset") cudaDeviceReset();
  if (ending == "kill") {
    sleep(1);
    std::raise(SIGKILL);
  }
}
