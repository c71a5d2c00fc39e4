#pragma once

namespace syncscope::recorder {

/// Hands over the records of work that has ended, or of all work. True if none is left.
using Flush = bool (*)(bool unfinished_too);

/// Starts a thread that gets none of the program's signals. Says whether it did.
bool start_own_thread(void* (*run)(void*));

/// CUPTI keeps its records in memory, where they would end with the process. This starts a thread
/// that flushes them now and then, and a last time on exit, on _exit and on a fatal signal. If the
/// part of the run that was asked for ends before, it calls `stop` and ends the trace.
void start_flusher(Flush flush, void (*stop)());

/// Exit handlers run newest first, and ours must come before those that shut CUDA down. So this
/// is called again whenever CUDA may have added one.
void flush_at_exit();

}  // namespace syncscope::recorder
