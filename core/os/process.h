#pragma once

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

#include "core/model/order.h"
#include "core/model/units.h"

namespace syncscope {

struct ProcessOptions {
  std::vector<std::string> environment;  ///< NAME=value entries that override ours.
  std::string folder;                    ///< Empty: ours.
  Attachment attachment = Attachment::captured;
  /// Signals then reach its children too, and a terminal's do not reach it.
  bool own_group = false;
};

/// A child process, with pipes for its three streams unless it has ours. No shell is involved.
class Process {
 public:
  /// Throws std::system_error.
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Kills it if it still runs.
  ~Process();

  /// Queues text for its standard input; `exchange` sends it as the child takes it.
  void send(std::string_view text) { unsent_ += text; }
  void close_input();

  /// Waits up to `patience` for output and adds it to `output`. False once the output has ended.
  bool exchange(std::string& output, Duration timeout);

  /// The end of what it has written to standard error.
  const std::string& errors() const { return errors_; }
  std::string take_errors() { return std::exchange(errors_, {}); }

  /// Negative once it has ended.
  pid_t id() const { return pid_; }
  void signal(int number) const;
  bool has_ended();

  /// Waits up to `patience` for it to end, and kills it if it does not. Says how it ended.
  std::string finish(Duration timeout = std::chrono::seconds(2));

  /// Lets it outlive us. If it prints to our pipes, gives the file that gets its output instead.
  std::string leave_running();

  /// Once it has ended. As a shell gives it: 128 more than a signal's number.
  int exit_status() const;
  /// Once it has ended: the most memory that it, or any child that it waited for, held at once.
  Bytes peak_memory() const { return peak_memory_; }

 private:
  pid_t pid_ = -1;
  bool own_group_ = false;
  int status_ = 0;
  Bytes peak_memory_;
  int input_ = -1;
  int output_ = -1;
  int error_ = -1;
  std::string unsent_;
  std::size_t sent_ = 0;  ///< Erasing as it goes would copy a large order over and over.
  std::string errors_;
};

/// Those that this process may run on, which under a scheduler are fewer than the machine has.
std::size_t usable_cores();

}  // namespace syncscope
