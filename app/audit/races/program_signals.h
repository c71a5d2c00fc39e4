#pragma once

#include <csignal>

// Keeps our handlers of SIGSEGV and SIGTRAP in front of the program's, which it still sets and
// gets.
namespace syncscope::recorder {

using SignalHandler = void(int, siginfo_t*, void*);

/// False if the library was not preloaded, and so cannot keep them.
bool take_signals(SignalHandler* on_fault, SignalHandler* on_trap);

/// Does what the program has asked for.
void pass_signal_on(int number, siginfo_t* info, void* context);

}  // namespace syncscope::recorder
