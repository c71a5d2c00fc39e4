#include "core/profile/profile_analysis.h"

#include <future>

#include "core/os/memory_reuse.h"
#include "core/profile/profiler.h"

namespace syncscope::trace {
namespace {

/// The next part is read while one is analysed.
void add_in_parts(Profiler& profiler, std::size_t number, const ProcessTrace& process) {
  auto read_part = process.read_part;
  ProcessTrace part = process;
  if (!read_part(part)) return profiler.add_part(number, part);
  const MemoryReuse reuse;
  ProcessTrace next = process;
  for (bool has_more = true; has_more; std::swap(part, next)) {
    std::future<bool> reading = std::async(std::launch::async, [&] { return read_part(next); });
    profiler.add_part(number, part);
    has_more = reading.get();
  }
  profiler.add_part(number, part);
}

}  // namespace

Analysis profile_trace(const Trace& trace, std::optional<StepRange> steps) {
  Profiler profiler(trace, steps);
  for (std::size_t number = 0; number < trace.processes.size(); ++number) {
    const ProcessTrace& process = trace.processes[number];
    process.read_part ? add_in_parts(profiler, number, process)
                      : profiler.add_part(number, process);
  }
  return std::move(profiler).analyse();
}

}  // namespace syncscope::trace
