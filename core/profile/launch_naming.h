#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "core/profile/call_sequence.h"

namespace syncscope::trace {

/// Only some of a script's launches are annotated. Each of the others gets the site and the origin
/// of the annotated one that stands in the longest matching run of kernels.
class LaunchNamer {
 public:
  /// It remembers the annotated launches for the later parts of the process.
  void name(const ProcessTrace& process, CallSequence& sequence);

 private:
  struct Launch {
    std::uint64_t kind = 0;  ///< Its call and its kernel. Zero parts two runs.
    std::uint32_t shape = 0;
    SequencedCall* call = nullptr;
  };
  struct Annotated {
    std::uint64_t kind = 0;
    std::uint32_t shape = 0;
    SiteId site = 0;
    OriginId origin = 0;

    bool operator==(const Annotated&) const = default;
  };
  struct Match {
    std::size_t start = 0;
    std::size_t length = 0;
  };

  void learn(std::span<const Launch> launches);
  void end_run();
  void name_thread(std::span<const Launch> launches);
  Match best_match(std::span<const Launch> launches, std::size_t at) const;
  std::size_t length_from(std::size_t start, std::span<const Launch> launches) const;

  std::vector<Annotated> annotated_{Annotated{}};
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_kind_;
  /// What matched the last time, by the end of the match before it and its first launch.
  std::map<std::tuple<std::size_t, std::uint64_t, SiteId>, Match> successors_;
};

}  // namespace syncscope::trace
