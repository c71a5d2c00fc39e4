// A program with no CUDA that reads the clock as its argument says, for the recorder's tests.

#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

[[gnu::noinline]] long seconds_now() {
  timeval time{};
  gettimeofday(&time, nullptr);
  return time.tv_sec;
}

int read_each_clock() {
  std::chrono::steady_clock::now();  // chrono
  std::printf("%s %d\n", "printed", 1);
  const std::time_t seconds = seconds_now();  // first caller
  std::localtime(&seconds);
  seconds_now();                    // second caller
  static_cast<void>(std::clock());  // processor
  timespec time{};
  return clock_gettime(12345, &time) == -1 && errno == EINVAL ? 0 : 1;
}

bool print_each_way() {
  seconds_now();
  std::printf("printf %.2f\n", 1.5);
  std::puts("puts");
  std::fputs("fputs ", stdout);
  std::cout << "cout " << 2.5 << std::endl;
  std::fprintf(stderr, "error %d\n", 3);
  std::string name = "writev\n";
  const std::array pieces{iovec{name.data(), 2}, iovec{&name[2], 5}};
  return write(STDOUT_FILENO, "write\n", 6) == 6 && writev(STDOUT_FILENO, pieces.data(), 2) == 7;
}

void read_in_threads() {
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      for (int i = 0; i < 100'000; ++i) seconds_now();
    });
  }
}

void fork_and_exec(const char* self) {
  seconds_now();
  if (fork() == 0) {
    seconds_now();
    execl(self, self, "kill", nullptr);
  }
  wait(nullptr);
  seconds_now();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  // Several times, since a hint is lost if the thread is descheduled just after the read.
  for (int round = 0; mode == "clocks" && round < 5; ++round) {
    if (read_each_clock() != 0) return 1;
  }
  if (mode == "print") return print_each_way() ? 0 : 1;
  if (mode == "threads") read_in_threads();
  if (mode == "fork") fork_and_exec(argv[0]);
  if (mode == "kill" && seconds_now() > 0) return std::raise(SIGKILL);
}
