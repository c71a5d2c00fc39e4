#include "app/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "core/engine/child_run.h"
#include "core/io/kept_results.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/safe_text.h"
#include "core/os/installation.h"
#include "kernels/system_backend.h"

namespace syncscope {
namespace {

std::atomic<int> signalled = 0;

void handle_signals() {
  struct sigaction action {};
  action.sa_handler = [](int number) { signalled = number; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A hang-up comes twice, from the terminal and from the shell. Under nohup it stays ignored.
  action.sa_flags = SA_RESTART;
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // A closed pipe or a full quota must not end the process before its other files are written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

}  // namespace

ExitStatus report_ending(const Run& run) {
  const auto tell = [&](const std::string& reason) { say(join({run.name, reason}, ": ")); };
  const RunFinished& finish = run.finish;
  if (finish.outcome == Outcome::rejected) {
    tell(finish.error);
    return kBadInput;
  }
  if (finish.outcome == Outcome::stopped) {
    tell(join({"Interrupted", finish.error}, ": ") +
         (run.points.empty() ? "." : ". The finished points were kept."));
    return kInterrupted;
  }
  if (!finish.error.empty())
    tell(run.job().runs_program ? early_end_sentence(run) : "The run ended early: " + finish.error);
  if (const auto first = std::ranges::find_if(run.points, is_failure, &Point::status);
      first != run.points.end()) {
    tell(fmt::format(
        "{} failed. The first is {}: {}",
        format_plural(std::ranges::count_if(run.points, is_failure, &Point::status), "point"),
        join({first->workload, format_coordinates(first->at)}, " at "),
        join({name_of(first->status), first->note}, ": ")));
  }
  if (const auto first = std::ranges::find_if(run.findings, &Finding::is_problem);
      run.job().runs_program && first != run.findings.end()) {
    tell(fmt::format(
        "The {} has {}. The first is: {}.", run.job().noun,
        format_plural(std::ranges::count_if(run.findings, &Finding::is_problem), "warning"),
        first->title));
  }
  if (run.lacks_required_timers())
    tell("The audit found no timer to check, and --require-timers needs at least one.");
  if (run.has_failure()) return kPointFailed;
  // A CI job that has lost its GPU must not pass.
  if (run.start.plan.device.empty() && stands_in_for_gpu(run.start.device, "") &&
      !run.points.empty() && !has_measured(run)) {
    tell("Nothing was measured, and there is no GPU. If that is expected, add --device any.");
    return kPointFailed;
  }
  return kDone;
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

bool interrupted() { return signalled != 0; }

int run_program(int argc, char** argv, const std::function<int(Backend&)>& body) {
  try {
    handle_signals();
    SystemBackend backend(server_for());
    if (argc != 2 || std::string_view(argv[1]) != "--serve") return body(backend);
    serve_order(backend, [] { return signalled.load(); });
    if (interrupted()) say("Interrupted by a signal.");
    return interrupted() ? kInterrupted : kDone;
  } catch (const InputError& error) {
    say(error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    say(error.what());
    return kPointFailed;
  }
}

}  // namespace syncscope
