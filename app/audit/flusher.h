#pragma once

namespace syncscope::recorder {

/// Hands over the records of work that has ended, or of all work. True if none is left.
using Flush = bool (*)(bool unfinished_too);

/// CUPTI keeps its records in memory, where they would end with the process. This starts a thread
/// that flushes them now and then, and a last time on exit, on _exit and on a fatal signal.
void start_flusher(Flush flush);

/// Exit handlers run newest first, and ours must come before those that shut CUDA down. So this
/// is called again whenever CUDA may have added one.
void flush_at_exit();

}  // namespace syncscope::recorder
