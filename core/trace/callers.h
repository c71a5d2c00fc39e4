#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "core/model/location.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

inline constexpr const char* kUnknownLocation = "an unknown location";

/// The frames of a clock read that are the program's own. Empty if a library read the clock for
/// its own ends.
Site clock_read_frames(const ProcessTrace& process, SiteId site);

/// The same for the call that recorded an event.
Site recording_frames(const ProcessTrace& process, const Call& record);

/// Whether a compiled library recorded an event on its own, and not as a script's binding.
bool is_recorded_by_library(const ProcessTrace& process, const Call& record);

/// Without those of libraries.
Site own_frames_of(const ProcessTrace& process, std::span<const Frame> frames);

/// Those of a CUDA call, without the runtime's and the stubs'.
Site calling_frames(const ProcessTrace& process, SiteId site);

/// The frames inside the innermost one that is the program's own, the outermost of them last.
std::span<const Frame> library_frames(const ProcessTrace& process, SiteId site);

/// The same for the copies of a site that a compiler makes when it unrolls or peels a loop.
Site source_lines_of(Site frames);

/// Where the program made its CUDA calls, past the runtime, its stubs and any framework.
class CallingLocations {
 public:
  explicit CallingLocations(const ProcessTrace& process) : process_(process) {}

  const Location& of(SiteId site);
  /// For a site whose frames were not kept.
  void assume(SiteId site, const Location& location) {
    known_[site] = location.text.empty() ? Location{kUnknownLocation} : location;
  }

 private:
  const ProcessTrace& process_;
  std::map<SiteId, Location> known_;
};

Location location_of(const ProcessTrace& process, const Frame& frame);

/// The files of the program's own frames, as its debug information or its interpreter names them.
std::set<std::string> own_sources(const ProcessTrace& process);

}  // namespace syncscope::trace
