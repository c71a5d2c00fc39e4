#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/sources/python/callable_job.h"

namespace syncscope {

/// Makes a fresh callable's first few calls, in which it compiles and tunes. Throws a PointError if
/// it then turns out to use another device.
void warm_up(WatchedCallable& callable, Device& device, Watchdog* watchdog);

/// Warms a fresh callable up under the profiler, and watches one more call. Unless that is a lone
/// launch, it traces another and one behind a gate. That shows what it changes and launches, where
/// to, and whether it waits. The traits have no stream.
CallableProfile probe_callable(WatchedCallable& callable, Device& device, Watchdog* watchdog);

/// The names of the work on other streams that did not lie between the first and the last work on
/// the stream `ours`.
std::vector<std::string> work_outside(std::span<const TracedWork> traced, int ours);

}  // namespace syncscope
