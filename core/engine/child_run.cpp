#include "core/engine/child_run.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

#include "core/engine/run_plan.h"
#include "core/io/recording_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/process.h"
#include "core/os/process_tree.h"
#include "core/os/standard_input.h"

namespace syncscope {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// The last few lines, which is where a program says why it gave up.
std::string last_lines(std::string_view text, std::size_t count) {
  text = trimmed(text.substr(text.size() - std::min<std::size_t>(text.size(), 600)));
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.emplace_back(trimmed(line));
  return join(
      {lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())), lines.end()}, " ");
}

std::string told_to_end(int signal) {
  return fmt::format("the measuring process was told to end ({})",
                     signal == SIGHUP ? "SIGHUP" : "SIGTERM");
}

/// The first line of the input, or what has come of it when that closes or a signal comes.
std::string await_order(const PrivateInput& orders, const std::function<int()>& signal) {
  std::string text;
  std::array<char, 65536> buffer{};
  pollfd input{orders.descriptor(), POLLIN, 0};
  while (signal() == 0) {
    if (poll(&input, 1, 20) <= 0) continue;
    const ssize_t count = read(input.fd, buffer.data(), buffer.size());
    if (count <= 0) break;
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
    text += piece.substr(0, piece.find('\n'));
    if (piece.find('\n') != std::string_view::npos) break;
  }
  return text;
}

class Supervisor {
 public:
  Supervisor(const Child& child, const Emit& emit)
      : child_(child), emit_(emit), process_(child.command, {child.environment}) {}

  RunFinished run(const Order& order, const std::stop_token& stop) {
    // After Stop, the time that a child gets to say that it has stopped. An audit still has its
    // trace to read, and another machine is a network away.
    const Duration grace = std::chrono::milliseconds(order.plan.job().runs_program ? 10'000
                                                     : is_remote()                 ? 2000
                                                                                   : 150);
    const auto began = SteadyClock::now();
    auto last_unstopped = began;
    process_.send(format_order_line(order) + "\n");
    for (bool open = true; open;) {
      open = read_on();
      if (const auto finish = relay_lines()) {
        process_.finish();
        return *finish;
      }
      report_waiting();
      const auto now = SteadyClock::now();
      stop.stop_requested() ? process_.close_input() : static_cast<void>(last_unstopped = now);
      if (stop.stop_requested() && (!heard_ || now - last_unstopped > grace)) break;
      if (child_.time_limit && now - began > *child_.time_limit) {
        return {Outcome::timed_out, "the child process was killed at its time limit of " +
                                        format_duration(*child_.time_limit)};
      }
    }
    if (!stop.stop_requested()) return explain_silence(stop);
    if (order.resume) {
      // Or a call that was waiting for one of them would return, and the next call start another.
      process_.signal(SIGSTOP);
      kill_descendants(process_.id());
    }
    // Asked first, since a launcher that is killed cannot take back its job.
    process_.signal(SIGTERM);
    process_.finish(is_remote() ? grace : Duration{});
    return {Outcome::stopped};
  }

 private:
  bool is_remote() const { return !child_.launcher.empty(); }

  /// False once all has come. A process that the child forked may keep the pipe open beyond that.
  bool read_on() {
    const bool had_ended = !is_remote() && process_.has_ended();
    const std::size_t before = text_.size();
    return process_.exchange(text_, std::chrono::milliseconds(10)) &&
           (!had_ended || text_.size() > before);
  }

  /// Passes on the whole lines that have come, and gives the RunFinished if it is among them.
  std::optional<RunFinished> relay_lines() {
    std::size_t start = 0;
    for (std::size_t end = 0;
         (end = text_.find('\n', std::max(start, searched_))) != std::string::npos;
         start = end + 1) {
      std::optional<Record> record =
          parse_record_line(std::string_view(text_).substr(start, end - start));
      if (!record) continue;
      heard_ = true;
      if (const auto* const finish = std::get_if<RunFinished>(&*record)) return *finish;
      emit_(std::move(*record));
    }
    text_.erase(0, start);
    searched_ = text_.size();
    if (searched_ > kLongestRecord.count)
      throw InputError("a record is longer than " + format_bytes(kLongestRecord) + ".");
    return std::nullopt;
  }

  /// A scheduler says on standard error that a job is queued.
  void report_waiting() {
    if (heard_ || !is_remote()) return;
    const std::string activity =
        join({"Waiting for " + child_.launcher, last_lines(process_.errors(), 1)}, ": ");
    if (activity != std::exchange(waiting_, activity))
      emit_(Progress{.activity = activity, .is_queued = true});
  }

  RunFinished explain_silence(const std::stop_token& stop) {
    const std::string ending = process_.finish();
    // Ctrl+C reaches the child as soon as it reaches us.
    if (stop.stop_requested() || process_.exit_status() == 128 + SIGINT) return {Outcome::stopped};
    const std::string said = last_lines(process_.errors(), 3);
    if (!is_remote()) {
      const int number = process_.exit_status() - 128;
      if (number == SIGTERM || number == SIGHUP) return {Outcome::stopped, told_to_end(number)};
      return {Outcome::failed, join({"the child process " + ending, said}, ", after it printed: ")};
    }
    const std::string how = join({in_quotes(child_.launcher) + " " + ending, said}, ": ");
    if (heard_)
      return {Outcome::failed, "the connection was lost, and the finished points are kept. " + how};
    const bool is_missing = said.find("syncscope-cli") != std::string::npos &&
                            (said.find("not found") != std::string::npos ||
                             said.find("No such file") != std::string::npos);
    if (!is_missing) return {Outcome::failed, "no SyncScope answered. " + how};
    return {Outcome::failed,
            "syncscope-cli was not found there. scripts/make-archive builds an archive that needs "
            "no compiler and no root: copy it there, unpack it with tar -xf, and end the launcher "
            "with the full path of its bin/syncscope-cli. " +
                how};
  }

  const Child& child_;
  const Emit& emit_;
  Process process_;
  std::string text_;
  std::size_t searched_ = 0;
  bool heard_ = false;
  std::string waiting_;
};

}  // namespace

void run_in_child(const Child& child, const Order& order, const std::stop_token& stop,
                  const Emit& emit) {
  RunFinished finish;
  try {
    finish = Supervisor(child, emit).run(order, stop);
  } catch (const InputError& error) {
    finish = {Outcome::failed, std::string("its records cannot be read: ") + error.what()};
  } catch (const std::exception& error) {
    finish = {Outcome::failed, error.what()};
  }
  emit(std::move(finish));
}

void serve_order(Backend& backend, const std::function<int()>& signal) {
  // Whatever else prints, a kernel for one, must not land inside a record.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> records(
      fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w"), std::fclose);
  if (!records || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    throw InputError("There is no standard output to serve on.");
  std::stop_source stop;
  std::mutex writing;
  const Emit emit = [&](Record record) {
    // Ctrl+C reaches the parent too. Of any other signal it would know nothing.
    if (auto* const finish = std::get_if<RunFinished>(&record);
        finish && finish->outcome == Outcome::stopped && signal() != 0 && signal() != SIGINT)
      finish->error = told_to_end(signal());
    const std::string line = format_record_line(record) + '\n';
    const std::lock_guard lock(writing);
    if (std::fputs(line.c_str(), records.get()) < 0 || std::fflush(records.get()) != 0)
      stop.request_stop();
  };
  const PrivateInput orders;
  const std::string line = await_order(orders, signal);
  if (signal() != 0) return emit(RunFinished{Outcome::stopped});
  const std::jthread watcher([&](const std::stop_token& done) {
    pollfd input{orders.descriptor(), POLLIN, 0};
    while (!done.stop_requested()) {
      if (poll(&input, 1, 20) > 0 || signal() != 0) return static_cast<void>(stop.request_stop());
    }
  });
  try {
    run_plan(backend, parse_order_line(line), stop.get_token(), emit);
  } catch (const InputError& error) {
    emit(RunFinished{Outcome::rejected,
                     fmt::format("SyncScope {} on the other side cannot read the order: {}",
                                 SYNCSCOPE_VERSION, error.what())});
  }
}

}  // namespace syncscope
