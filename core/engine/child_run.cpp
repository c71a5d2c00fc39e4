#include "core/engine/child_run.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <thread>

#include "core/engine/process.h"
#include "core/engine/run_plan.h"
#include "core/io/plan_file.h"
#include "core/io/recording_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// Passes on the whole lines of `text`, and gives the RunFinished if it is among them.
std::optional<RunFinished> relay_lines(std::string& text, const Emit& emit) {
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
    std::optional<Record> record =
        parse_record_line(std::string_view(text).substr(start, end - start));
    if (!record) continue;
    if (const auto* const finish = std::get_if<RunFinished>(&*record)) return *finish;
    emit(std::move(*record));
  }
  text.erase(0, start);
  return std::nullopt;
}

RunFinished supervise(const Child& child, const Plan& plan, const std::stop_token& stop,
                      const Emit& emit) {
  // After Stop, the time that a child gets to say that it has stopped.
  constexpr auto kGrace = std::chrono::milliseconds(150);
  const auto began = SteadyClock::now();
  auto last_unstopped = began;
  Process process(child.command, child.environment);
  process.send(format_plan(plan, Layout::one_line) + "\n");
  std::string text;
  for (bool open = true; open;) {
    open = process.exchange(text, std::chrono::milliseconds(10));
    if (const auto finish = relay_lines(text, emit)) {
      process.finish();
      return *finish;
    }
    const auto now = SteadyClock::now();
    if (!stop.stop_requested()) last_unstopped = now;
    if (stop.stop_requested()) process.close_input();
    if (now - last_unstopped > kGrace) break;
    if (child.time_limit && now - began > *child.time_limit) {
      return {Outcome::timed_out,
              fmt::format("the child process was killed at its time limit of {}",
                          format_duration(*child.time_limit))};
    }
  }
  if (stop.stop_requested()) return {Outcome::stopped};
  const std::string ending = process.finish();
  return {Outcome::failed,
          join({"the child process " + ending, std::string(trimmed(process.errors()))}, ": ")};
}

}  // namespace

void run_in_child(const Child& child, const Plan& plan, const std::stop_token& stop,
                  const Emit& emit) {
  RunFinished finish;
  try {
    finish = supervise(child, plan, stop, emit);
  } catch (const std::exception& error) {
    finish = {Outcome::failed, error.what()};
  }
  emit(std::move(finish));
}

void serve_plan(Backend& backend) {
  std::stop_source stop;
  const Emit emit = [&](const Record& record) {
    if (!(std::cout << format_record_line(record) << std::endl)) stop.request_stop();
  };
  std::string line;
  std::getline(std::cin, line);
  const std::jthread watcher([&](const std::stop_token& done) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    while (!done.stop_requested()) {
      if (poll(&input, 1, 20) > 0) return static_cast<void>(stop.request_stop());
    }
  });
  try {
    run_plan(backend, parse_plan(line), stop.get_token(), emit);
  } catch (const InputError& error) {
    emit(RunFinished{Outcome::rejected, error.what()});
  }
}

}  // namespace syncscope
