// Safe: the program has its own SIGSEGV handler, on its own stack, for a page that it protects
// itself, and a thread with all signals blocked works beside a queued download and reads it after
// the wait.
#include <signal.h>
#include <sys/mman.h>

#include <thread>

#include "../race.cuh"

char* guarded;
volatile sig_atomic_t own_faults, foreign_faults;

void on_fault(int, siginfo_t* info, void*) {
  char* address = static_cast<char*>(info->si_addr);
  if (address >= guarded && address < guarded + 4096) {
    own_faults = own_faults + 1;
    mprotect(guarded, 4096, PROT_READ | PROT_WRITE);
  } else {
    foreign_faults = 1;
    signal(SIGSEGV, SIG_DFL);
  }
}

int main() {
  int *device = device_array(7), *host = pinned_array(0);
  volatile int* neighbour = host + 100;
  const auto stream = new_stream();
  const auto download = [&] {
    busy<<<1, 1, 0, stream>>>(kSlow);
    cudaMemcpyAsync(host, device, 100 * sizeof(int), cudaMemcpyDeviceToHost, stream);
  };
  guarded = static_cast<char*>(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

  download();  // The handler is installed with a copy already queued.
  static char handler_stack[1 << 17];
  const stack_t stack{handler_stack, 0, sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action {
  }, seen{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  for (int i = 0; i < 3; ++i) {
    mprotect(guarded, 4096, PROT_NONE);
    *static_cast<volatile char*>(guarded) = 1;
    *neighbour = *neighbour + 1;
  }
  cudaStreamSynchronize(stream);
  bool right = host[0] == 7;

  host[99] = 0;
  download();
  std::thread([&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    *neighbour = *neighbour + 1;
    cudaStreamSynchronize(stream);
    right &= host[99] == 7;
  }).join();
  sigaction(SIGSEGV, nullptr, &seen);
  report(right && own_faults == 3 && !foreign_faults && *neighbour == 4 &&
         seen.sa_sigaction == on_fault);
}
