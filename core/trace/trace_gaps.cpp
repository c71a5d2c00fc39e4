#include "core/trace/trace_gaps.h"

#include <algorithm>
#include <system_error>

#include "core/findings/make_finding.h"
#include "core/findings/recording_gap_kinds.h"

namespace syncscope::trace {
namespace {

/// None where the program's clock is not ours.
std::optional<Duration> time_into_run(const Trace& trace, Time time) {
  if (time < trace.began || time > trace.ended) return {};
  return time - trace.began;
}

Time first_unrecorded(std::span<const ThreadQueue> queues) {
  Time first = Time::max();
  for (const ThreadQueue& queue : queues) {
    if (!queue.unrecorded().empty()) first = std::min(first, queue.unrecorded().front());
  }
  return first;
}

}  // namespace

std::vector<Finding> missing_processes(const Trace& trace) {
  if (!trace.problems.empty()) return {make_finding(kTraceNotRead, "error"_is(trace.problems[0]))};
  const auto seen =
      static_cast<std::size_t>(std::ranges::count_if(trace.processes, [](const ProcessTrace& one) {
        return one.notices.contains(Notice::process);
      }));
  if (seen >= trace.cuda_starts) return {};
  return {make_finding(kTraceNotWritten, "processes"_is(trace.cuda_starts),
                       "missing"_is(trace.cuda_starts - seen))};
}

std::vector<Finding> gaps_in(const Trace& trace, const ProcessTrace& process,
                             std::span<const ThreadQueue> queues) {
  std::vector<Finding> gaps;
  std::size_t untimed = 0;
  for (const ThreadQueue& queue : queues) untimed += queue.unrecorded().size();
  const auto from = [&](Time time) { return "from"_is(time_into_run(trace, time)); };
  const auto run = "run"_is(Duration(trace.ended - trace.began));
  const Time first = first_unrecorded(queues);
  if (!process.tracing_error.empty()) {
    gaps.push_back(make_finding(kCuptiUnavailable, "error"_is(process.tracing_error)));
  } else if (process.is_cut_short() && process.cut_error == 0) {
    gaps.push_back(make_finding(kTraceTooLarge, "limit"_is(Bytes{wire::kLargestFile}),
                                from(std::min(process.cut_at, first)), run));
  } else if (process.is_cut_short()) {
    gaps.push_back(make_finding(kTraceCannotGrow,
                                "error"_is(std::generic_category().message(process.cut_error)),
                                from(std::min(process.cut_at, first)), run));
  } else if (untimed > 0 || process.notices.contains(Notice::work_lost)) {
    gaps.push_back(make_finding(kWorkWithoutTimes, "calls"_is(only_if(untimed > 0, untimed)),
                                "unfinished"_is(!process.notices.contains(Notice::finished)),
                                from(first), run));
  }
  if (process.device_launches_from != Time::max())
    gaps.push_back(make_finding(kDeviceLaunches, from(process.device_launches_from), run));
  return gaps;
}

Time recorded_until(const ProcessTrace& process, std::span<const ThreadQueue> queues) {
  return std::min({process.is_cut_short() ? process.cut_at : Time::max(), first_unrecorded(queues),
                   process.device_launches_from});
}

}  // namespace syncscope::trace
