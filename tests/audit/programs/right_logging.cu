// Timestamps on log lines, as a date and as seconds, on both sides of launches. None is a timer.
#include <sys/time.h>

#include <ctime>

#include "spin.cuh"

void log_with_date(const char* message) {
  timeval now;
  gettimeofday(&now, nullptr);
  char date[32];
  std::strftime(date, sizeof date, "%T", std::localtime(&now.tv_sec));
  std::printf("%s.%06ld %s\n", date, now.tv_usec, message);
}

void log_with_seconds(const char* message) {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  std::fprintf(stderr, "[%ld.%09ld] %s\n", now.tv_sec, now.tv_nsec, message);
}

int main() {
  warm_up();
  log_with_date("launching");
  spin<<<1, 1>>>(3000);
  log_with_date("launched");
  cudaDeviceSynchronize();
  for (int i = 0; i < 3; ++i) {
    log_with_seconds("step begins");
    spin<<<1, 1>>>(3000);
    log_with_seconds("step is queued");
  }
  cudaDeviceSynchronize();
  log_with_date("done");
}
