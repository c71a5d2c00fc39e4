#pragma once

#include <pthread.h>

#include <optional>

#include "app/audit/call_sites.h"
#include "app/audit/python_api.h"

namespace syncscope::recorder {

/// Lets the functions below work. Needs the interpreter's lock, on the main thread.
const PythonApi& start_python();

/// The running script's site, or null. Needs the interpreter's lock and an Entry.
Site* script_site();

/// Has the interpreter say, as soon as it is back in the script, which line made the CUDA call
/// that was just recorded. Its lock is not held during that call, so it cannot be asked at once.
/// False where no answer will come.
bool ask_for_script_site();

struct ScriptPlace {
  std::uint32_t site = 0;
  std::uint32_t module = 0;  ///< The name of the innermost torch.nn.Module that is running.
};

/// Takes the interpreter's lock to find that site at once. It is exact where the call came from an
/// operator, after which the interpreter would run on before it answered. Zeros on a thread that
/// is not Python's. Needs an Entry, and the caller to hold no lock of an allocator's.
ScriptPlace script_place_now();

/// The site of another thread, or of the main one if that runs no script. Needs the interpreter's
/// lock and an Entry.
std::uint32_t script_site_of(pthread_t thread, std::size_t& thread_count);

/// Holds the interpreter's lock, if this thread is Python's and no exception is on its way up.
class ScriptLock {
 public:
  ScriptLock();
  ScriptLock(const ScriptLock&) = delete;
  ScriptLock& operator=(const ScriptLock&) = delete;
  ~ScriptLock();

  explicit operator bool() const { return is_usable_; }

 private:
  std::optional<int> state_;
  bool is_usable_ = false;
};

/// Whether the process has an interpreter, with our hook in it or not.
bool is_python_running();

/// Whether the hook has run in this process.
bool runs_script();
/// Whether this thread is one of that interpreter's.
bool is_script_thread();

}  // namespace syncscope::recorder
