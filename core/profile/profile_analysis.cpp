#include "core/profile/profile_analysis.h"

#include "core/os/memory_reuse.h"
#include "core/profile/profiler.h"

namespace syncscope::trace {

Analysis profile_trace(const Trace& trace, std::optional<StepRange> steps) {
  Profiler profiler(trace, steps);
  for (std::size_t number = 0; number < trace.processes.size(); ++number) {
    const ProcessTrace& process = trace.processes[number];
    if (!process.read_part) {
      profiler.add_part(number, process);
      continue;
    }
    std::optional<MemoryReuse> reuse;
    ProcessTrace part = process;
    for (bool has_more = true; has_more;) {
      has_more = part.read_part(part);
      if (has_more && !reuse) reuse.emplace();
      profiler.add_part(number, part);
    }
  }
  return std::move(profiler).analyse();
}

}  // namespace syncscope::trace
