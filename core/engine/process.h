#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

/// A child process with pipes for its three streams. No shell is involved.
class Process {
 public:
  /// `environment` holds NAME=value entries that override ours. Throws std::system_error.
  Process(const std::vector<std::string>& command, const std::vector<std::string>& environment);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills it if it still runs.
  ~Process();

  /// Queues text for its standard input; `exchange` sends it as the child takes it.
  void send(std::string_view text) { unsent_ += text; }
  void close_input();
  /// Waits up to `patience` for output and adds it to `output`. False once the output has ended.
  bool exchange(std::string& output, Duration patience);
  /// The end of what it has written to standard error.
  const std::string& errors() const { return errors_; }
  /// Waits briefly for it to end, and kills it if it does not. Says how it ended.
  std::string finish();

 private:
  pid_t pid_ = -1;
  int input_ = -1;
  int output_ = -1;
  int error_ = -1;
  std::string unsent_;
  std::string errors_;
};

}  // namespace syncscope
