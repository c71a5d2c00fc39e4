#include "app/audit/flusher.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constexpr std::int64_t kMillisecond = 1'000'000;
constexpr std::int64_t kFlushPeriod = 100 * kMillisecond;
// How long work that is still running is waited for.
constexpr std::int64_t kPatienceAtExit = 2000 * kMillisecond;
constexpr std::int64_t kPatienceAtSignal = 200 * kMillisecond;

constinit struct {
  Flush flush = nullptr;
  void (*stop)() = nullptr;
  std::atomic<pid_t> process = 0;  ///< A forked child has no such thread.
  sem_t wake{};
  std::atomic<std::int64_t> deadline = 0;
  std::atomic<bool> has_finished = false;
  std::atomic<int> exit_handlers = 0;
} flusher;

void sleep_briefly() {
  const timespec length{0, kMillisecond};
  nanosleep(&length, nullptr);
}

void* run_flusher(void* /*unused*/) {
  // As if inside a CUDA call, so that the clock reads of the libraries here are not recorded.
  this_thread().depth = 1;
  while (flusher.deadline == 0) {
    // By the wall clock, since glibc 2.28 can wait by no other.
    timespec wall{};
    clock_gettime(CLOCK_REALTIME, &wall);
    const std::int64_t next = wall.tv_sec * 1'000'000'000 + wall.tv_nsec + kFlushPeriod;
    const timespec until{next / 1'000'000'000, next % 1'000'000'000};
    sem_timedwait(&flusher.wake, &until);
    flusher.flush(false);
    if (request().until == INT64_MAX || now() < request().until) continue;
    flusher.stop();
    flusher.deadline = now() + kPatienceAtExit;
  }
  while (!flusher.flush(false) && now() < flusher.deadline) sleep_briefly();
  flusher.flush(true);
  if (const Entry entry; entry) write_notice(wire::Notice::finished);
  announce(wire::Milestone::finished);
  if (request().until != INT64_MAX) close_writer();
  flusher.has_finished = true;
  return nullptr;
}

/// Safe in a signal handler. The thread may be stuck on a lock that the caller holds, so the wait
/// for it has a limit too.
void finish_flushing(std::int64_t timeout) {
  constexpr std::int64_t kTimeToWrite = 1000 * kMillisecond;
  if (flusher.process != getpid()) return;
  std::int64_t unset = 0;
  flusher.deadline.compare_exchange_strong(unset, now() + timeout);
  sem_post(&flusher.wake);
  while (!flusher.has_finished && now() < flusher.deadline + kTimeToWrite) sleep_briefly();
}

void on_fatal_signal(int number) {
  struct sigaction current {};
  sigaction(number, nullptr, &current);
  // The program's own handler has passed the signal on to what it took for an earlier handler.
  if (current.sa_handler != on_fatal_signal) return;
  finish_flushing(kPatienceAtSignal);
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(raise(number));
}

/// Only signals that would end the process anyway are caught.
void catch_fatal_signals() {
  for (const int number :
       {SIGHUP, SIGINT, SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGPIPE, SIGTERM}) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action = {};
    action.sa_handler = on_fatal_signal;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

bool start_own_thread(void* (*run)(void*)) {
  // The new thread inherits this mask.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const bool has_started = pthread_create(&thread, nullptr, run, nullptr) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (has_started) pthread_detach(thread);
  return has_started;
}

void start_flusher(Flush flush, void (*stop)()) {
  flusher.flush = flush;
  flusher.stop = stop;
  sem_init(&flusher.wake, 0, 0);
  if (!start_own_thread(run_flusher)) return;
  flusher.process = getpid();
  catch_fatal_signals();
  flush_at_exit();
}

void flush_at_exit() {
  constexpr int kMostHandlers = 4;
  if (flusher.exit_handlers++ < kMostHandlers)
    static_cast<void>(std::atexit([] { finish_flushing(kPatienceAtExit); }));
}

// Python's worker processes end this way, which runs no exit handler.
extern "C" [[noreturn]] void audited_exit(int status) __asm__("_exit");
extern "C" [[noreturn]] void audited_c_exit(int status) __asm__("_Exit");

extern "C" void audited_exit(int status) {
  finish_flushing(kPatienceAtExit);
  for (;;) syscall(SYS_exit_group, status);
}

extern "C" void audited_c_exit(int status) { audited_exit(status); }

}  // namespace syncscope::recorder
