#include "app/program.h"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "core/engine/child_run.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "kernels/system_backend.h"

namespace syncscope {
namespace {

std::atomic<bool> signalled = false;

void handle_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A closed pipe or a full quota must not end the process before its other files are written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

}  // namespace

ExitStatus exit_status_of(const Run& run) {
  if (run.finish.outcome == Outcome::rejected) return kBadInput;
  if (run.finish.outcome == Outcome::stopped) return kInterrupted;
  return run.has_failure() ? kPointFailed : kDone;
}

void say(std::string_view message) {
  static_cast<void>(std::fputs(fmt::format("syncscope: {}\n", printable(message)).c_str(), stderr));
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  // A reader such as `head` that has seen enough is no error.
  if (errno == EPIPE) return;
  throw InputError("Cannot write to standard output: " + std::generic_category().message(errno) +
                   ".");
}

bool interrupted() { return signalled; }

int run_program(int argc, char** argv, const std::function<int(Backend&)>& body) {
  try {
    handle_signals();
    SystemBackend backend;
    if (argc != 2 || std::string_view(argv[1]) != "--serve") return body(backend);
    serve_order(backend);
    return kDone;
  } catch (const InputError& error) {
    say(error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    say(error.what());
    return kPointFailed;
  }
}

}  // namespace syncscope
