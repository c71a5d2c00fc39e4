#pragma once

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

/// Takes the interpreter's lock to find that site at once. It is exact where the call came from an
/// operator, after which the interpreter would run on before it answered. Null on a thread that
/// is not Python's. Needs an Entry, and the caller to hold no lock of an allocator's.
Site* script_site_now();

/// Whether the process has an interpreter, with our hook in it or not.
bool is_python_running();

/// Whether the hook has run in this process.
bool runs_script();

}  // namespace syncscope::recorder
