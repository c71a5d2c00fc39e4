#include "core/profile/step_markers.h"

#include <algorithm>
#include <utility>

#include "core/model/names.h"
#include "core/trace/hashing.h"
#include "core/trace/range_names.h"

namespace syncscope::trace {
namespace {

MarkerKind kind_of_range(const std::string& name) {
  if (name.starts_with("ProfilerStep")) return MarkerKind::profiler;
  if (name.starts_with("Optimizer.step")) return MarkerKind::optimizer;
  // An operator's or a compiler's range may hold such a word too.
  if (name.find(':') != name.npos && name.find(": ") == name.npos) return MarkerKind::recurring;
  std::string words = lower_case(name);
  std::ranges::replace_if(
      words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const auto names_a_step = [](std::string_view word) {
    return word == "step" || word == "iter" || word == "iteration";
  };
  return std::ranges::any_of(split(words, ' '), names_a_step) ? MarkerKind::named
                                                              : MarkerKind::recurring;
}

/// An optimizer's step ends the program's. So each starts where the one before ended.
void start_after_ends(Marker& marker) {
  std::vector<std::uint32_t>& ends = marker.ends;
  if (ends.size() < 2) return marker.at.clear();
  const std::uint32_t length = ends.back() - ends[ends.size() - 2];
  marker.at = {ends[0] - std::min(ends[0], length)};
  marker.at.insert(marker.at.end(), ends.begin(), ends.end() - 1);
  marker.at.erase(std::unique(marker.at.begin(), marker.at.end()), marker.at.end());
  if (marker.at.back() == ends.back()) marker.at.pop_back();
}

std::size_t depth_of(const ProcessTrace& process, RangeId range) {
  std::size_t depth = 0;
  for (; range != 0; range = process.ranges[range].parent) ++depth;
  return depth;
}

}  // namespace

StepEvents StepSymbols::events_of(const ProcessTrace& process, const CallSequence& sequence,
                                  HostPlaces& places) {
  StepEvents events;
  events.calls.reserve(sequence.size());
  events.symbols.reserve(sequence.size());
  for (CallIndex index = 0; index < sequence.size(); ++index) {
    const SequencedCall& one = sequence.calls[index];
    const Call& call = *one.call;
    // Whether a query finds its work done is a matter of luck.
    const bool is_wait =
        call.kind == CallKind::wait && !process.names[call.name].ends_with("Query");
    if (one.lane != 0 || (one.pieces == 0 && !is_wait) || places.is_compiling(one.site)) continue;
    const NameId work = one.pieces == 1 ? sequence.pieces[one.first_piece]->name : 0;
    const std::uint64_t graph =
        call.kind == CallKind::launch ? process.operands[call.operands].first : 0;
    const auto [known, is_new] =
        calls_.try_emplace(mixed({call.name, work, one.site, process.origins[one.origin].module,
                                  one.site == 0 ? graph : 0}),
                           count_);
    if (is_new) ++count_;
    if (known->second >= events.markers.size()) events.markers.resize(count_);
    events.markers[known->second].at.push_back(static_cast<std::uint32_t>(events.calls.size()));
    events.calls.push_back(index);
    events.symbols.push_back(known->second);
  }
  if (!events.calls.empty()) add_ranges(process, sequence, events);
  for (std::uint32_t symbol = 0; Marker & marker : events.markers) {
    marker.symbol = symbol++;
    if (marker.kind == MarkerKind::optimizer) start_after_ends(marker);
  }
  return events;
}

void StepSymbols::add_ranges(const ProcessTrace& process, const CallSequence& sequence,
                             StepEvents& events) {
  std::unordered_map<RangeId, std::uint32_t> symbols;
  std::uint32_t position = 0;
  RangeId open = 0;
  for (const RangeChange& change : process.threads[sequence.main_thread].ranges) {
    while (position < events.calls.size() &&
           sequence.calls[events.calls[position]].call->start < change.at)
      ++position;
    const RangeId closed = std::exchange(open, change.range);
    if (!change.opens) {
      if (symbols.contains(closed)) events.markers[symbols.at(closed)].ends.push_back(position);
      continue;
    }
    const auto [known, is_new] = symbols.try_emplace(open);
    if (is_new) {
      const std::pair key(with_numbers_masked(process.names[process.ranges[open].name]),
                          depth_of(process, open));
      known->second = ranges_.try_emplace(key, count_).first->second;
      if (known->second == count_) ++count_;
      events.markers.resize(count_);
      Marker& marker = events.markers[known->second];
      std::tie(marker.range, marker.depth) = key;
      marker.kind = kind_of_range(marker.range);
    }
    std::vector<std::uint32_t>& at = events.markers[known->second].at;
    if (position < events.calls.size() && (at.empty() || at.back() != position))
      at.push_back(position);
  }
}

}  // namespace syncscope::trace
