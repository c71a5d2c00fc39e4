#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "core/profile/call_sequence.h"
#include "core/profile/host_places.h"

namespace syncscope::trace {

/// How surely a marker starts a step, the surest last.
enum class MarkerKind { recurring, optimizer, named, profiler, earlier_part };

/// Something that happens again and again: a kernel from one line, a wait, or the start of a range.
struct Marker {
  std::uint32_t symbol = 0;
  MarkerKind kind = MarkerKind::recurring;
  std::string range;
  std::size_t depth = 0;            ///< Of that range.
  std::vector<std::uint32_t> at;    ///< Positions among the events.
  std::vector<std::uint32_t> ends;  ///< Of that range.

  std::uint32_t last_end() const { return ends.empty() ? 0 : ends.back(); }
};

/// What the main lane of a sequence does, in order. What a compiler launches is left out.
struct StepEvents {
  std::vector<CallIndex> calls;
  std::vector<std::uint32_t> symbols;
  std::vector<Marker> markers;  ///< By symbol.
};

/// Gives the same thing the same symbol in each part of a process.
class StepSymbols {
 public:
  StepEvents events_of(const ProcessTrace& process, const CallSequence& sequence,
                       HostPlaces& places);

 private:
  void add_ranges(const ProcessTrace& process, const CallSequence& sequence, StepEvents& events);

  std::unordered_map<std::uint64_t, std::uint32_t> calls_;
  std::map<std::pair<std::string, std::size_t>, std::uint32_t> ranges_;
  std::uint32_t count_ = 0;
};

}  // namespace syncscope::trace
