#include "app/audit/races/program_signals.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "app/audit/next_function.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

struct TakenSignal {
  std::atomic<SignalHandler*> ours = nullptr;
  struct sigaction programs {};
};

constinit std::atomic<pid_t> signals_process = 0;

/// Null for a signal that is not ours.
TakenSignal* taken_signal(int number) {
  static constinit std::array<TakenSignal, 2> signals{};
  return number == SIGSEGV ? signals.data() : number == SIGTRAP ? &signals[1] : nullptr;
}

int real_sigaction(int number, const struct sigaction* action, struct sigaction* old) {
  return SYNCSCOPE_NEXT(real_sigaction, "sigaction")(number, action, old);
}

/// The kernel ends a process that faults while it blocks the signal.
const sigset_t* without_ours(const sigset_t* mask, sigset_t& room) {
  if (!mask || !request().finds_races) return mask;
  room = *mask;
  sigdelset(&room, SIGSEGV);
  sigdelset(&room, SIGTRAP);
  return &room;
}

void install_ours(int number, const TakenSignal& taken) {
  struct sigaction action {};
  action.sa_sigaction = taken.ours;
  // A trap's handler runs Python, for which the program's signal stack is too small.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART |
                    (number == SIGSEGV ? taken.programs.sa_flags & SA_ONSTACK : 0);
  real_sigaction(number, &action, nullptr);
}

int set_action(int number, const struct sigaction* action, struct sigaction* old) {
  struct sigaction wanted {};
  if (action) {
    wanted = *action;
    without_ours(&action->sa_mask, wanted.sa_mask);
  }
  TakenSignal* const taken = taken_signal(number);
  // A child of vfork resets its handlers, while it still shares our memory.
  if (!taken || !taken->ours || signals_process != getpid())
    return real_sigaction(number, action ? &wanted : nullptr, old);
  if (old) *old = taken->programs;
  if (!action) return 0;
  taken->programs = wanted;
  install_ours(number, *taken);
  return 0;
}

sighandler_t set_handler(int number, sighandler_t handler, int flags,
                         sighandler_t (*real)(int, sighandler_t)) {
  if (const TakenSignal* const taken = taken_signal(number); !taken || !taken->ours)
    return real(number, handler);
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  set_action(number, &action, &action);
  return action.sa_handler;
}

}  // namespace

bool take_signals(SignalHandler* on_fault, SignalHandler* on_trap) {
  if (!is_preloaded()) return false;
  signals_process = getpid();
  pthread_atfork(nullptr, nullptr, [] { signals_process = getpid(); });
  for (const auto& [number, handler] : {std::pair{SIGSEGV, on_fault}, {SIGTRAP, on_trap}}) {
    TakenSignal& taken = *taken_signal(number);
    real_sigaction(number, nullptr, &taken.programs);
    taken.ours = handler;
    install_ours(number, taken);
  }
  return true;
}

void pass_signal_on(int number, siginfo_t* info, void* context) {
  TakenSignal& taken = *taken_signal(number);
  const struct sigaction action = taken.programs;
  if (action.sa_handler == SIG_IGN && info->si_code <= 0) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    const struct sigaction usual {};
    real_sigaction(number, &usual, nullptr);
    // A fault comes again by itself, and so leaves a true core dump.
    if (number != SIGSEGV || info->si_code <= 0) static_cast<void>(raise(number));
    return;
  }
  if ((static_cast<unsigned>(action.sa_flags) & SA_RESETHAND) != 0) taken.programs = {};
  pthread_sigmask(SIG_BLOCK, &action.sa_mask, nullptr);
  (action.sa_flags & SA_SIGINFO) != 0 ? action.sa_sigaction(number, info, context)
                                      : action.sa_handler(number);
}

extern "C" {
int audited_sigaction(int number, const struct sigaction* action,
                      struct sigaction* old) __asm__("sigaction");
sighandler_t audited_signal(int number, sighandler_t handler) __asm__("signal");
sighandler_t audited_sysv_signal(int number, sighandler_t handler) __asm__("__sysv_signal");
int audited_sigprocmask(int how, const sigset_t* mask, sigset_t* old) __asm__("sigprocmask");
int audited_pthread_sigmask(int how, const sigset_t* mask,
                            sigset_t* old) __asm__("pthread_sigmask");

int audited_sigaction(int number, const struct sigaction* action, struct sigaction* old) {
  return set_action(number, action, old);
}

sighandler_t audited_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, SA_RESTART, SYNCSCOPE_NEXT(audited_signal, "signal"));
}

sighandler_t audited_sysv_signal(int number, sighandler_t handler) {
  return set_handler(number, handler, static_cast<int>(SA_RESETHAND | SA_NODEFER),
                     SYNCSCOPE_NEXT(audited_sysv_signal, "__sysv_signal"));
}

int audited_sigprocmask(int how, const sigset_t* mask, sigset_t* old) {
  sigset_t room;
  return SYNCSCOPE_NEXT(audited_sigprocmask, "sigprocmask")(how, without_ours(mask, room), old);
}

int audited_pthread_sigmask(int how, const sigset_t* mask, sigset_t* old) {
  sigset_t room;
  return SYNCSCOPE_NEXT(audited_pthread_sigmask, "pthread_sigmask")(how, without_ours(mask, room),
                                                                    old);
}
}

namespace {

/// Their first use may be in a signal handler, where looking a function up is not safe.
[[gnu::constructor]] void find_signal_functions() {
  sigset_t mask;
  real_sigaction(SIGSEGV, nullptr, nullptr);
  audited_sigprocmask(SIG_BLOCK, nullptr, &mask);
  audited_pthread_sigmask(SIG_BLOCK, nullptr, &mask);
}

}  // namespace
}  // namespace syncscope::recorder
