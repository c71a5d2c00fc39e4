#include "core/audit/trace_notes.h"

#include <algorithm>

#include "core/audit/event_timers.h"

namespace syncscope::audit {
namespace {

/// Whether times between events were asked for, and none is of a timer of the program's own.
bool has_foreign_events(const ProcessTrace& process) {
  return std::ranges::any_of(process.threads,
                             [](const ThreadTrace& thread) {
                               return std::ranges::count(thread.calls, CallKind::event_timer,
                                                         &Call::kind) > 0;
                             }) &&
         event_timers(process).empty();
}

bool has_notice(const Trace& trace, Notice notice) {
  return std::ranges::any_of(trace.processes, [&](const ProcessTrace& process) {
    return process.notices.contains(notice);
  });
}

}  // namespace

std::vector<std::string> notes_on(const Trace& trace) {
  std::vector<std::string> notes = trace.unread_sources;
  if (has_notice(trace, Notice::profiler_displaced))
    notes.emplace_back(
        "The program's own profiler was displaced: CUPTI serves one tool at a time, so that "
        "profiler saw no GPU work in this run.");
  if (trace.processes.empty() && trace.cuda_starts == 0 && trace.problems.empty())
    notes.emplace_back("No use of CUDA was seen.");
  return notes;
}

std::vector<std::string> profile_notes_on(const Trace& trace) {
  if (!has_notice(trace, Notice::python_unhooked)) return {};
  return {
      "The script's lines were not seen. They need CPython with ctypes and its global lock, "
      "started without -E, -I or -S, and with PYTHONPATH kept."};
}

std::vector<std::string> timer_notes_on(const Trace& trace) {
  std::vector<std::string> notes;
  if (trace.processes.empty()) return notes;
  if (std::ranges::any_of(trace.processes, has_foreign_events))
    notes.emplace_back(
        "Some events were timed, but not judged: a library recorded them for its own ends, or two "
        "threads did, or a thread of Python's other than the main one.");
  notes.emplace_back(
      "Times are as read under audit, which slows each CUDA call and clock read a little. Timers "
      "that use rdtsc or a raw system call, or that a library keeps for itself, are not seen.");
  return notes;
}

}  // namespace syncscope::audit
