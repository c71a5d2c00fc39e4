#pragma once

#include <array>
#include <optional>
#include <string>

namespace syncscope {

struct Crash {
  int signal = 0;
  const std::byte* address = nullptr;  ///< Of a fault.
};

/// Runs a call, and returns even if it faults or aborts on this thread. No destructor of its own
/// runs then, so the process is fit for little more than saying so. It makes no system call after
/// its first, since timers see it.
std::optional<Crash> run_guarded(void (*call)(void*), void* argument);

/// Keeps what the process prints, for as long as it lives.
class PrintCapture {
 public:
  PrintCapture();
  PrintCapture(const PrintCapture&) = delete;
  PrintCapture& operator=(const PrintCapture&) = delete;
  ~PrintCapture();

  /// The end of it, on one line.
  std::string last_words() const;

 private:
  int file_;
  std::array<int, 2> originals_;
};

}  // namespace syncscope
