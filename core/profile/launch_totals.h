#pragma once

#include <deque>
#include <unordered_map>

#include "core/profile/trace_part.h"
#include "core/trace/kernel_rows.h"

namespace syncscope::trace {

/// Where a scope's steps stand among a profile's loops, and how many they are.
struct ScopeSteps {
  Scope scope = kWholeRun;
  std::size_t loop = 0;
  std::size_t count = 1;
};

/// Stands for pieces of work that are alike, and take about the same time.
using BinId = std::uint32_t;
inline constexpr BinId kNoBin = UINT32_MAX;

/// Where a bin was counted.
struct BinHome {
  std::size_t path = 0;
  std::optional<std::size_t> group;  ///< See KernelRows::add.
};

/// Adds up a process's work by what it is and where it came from.
class LaunchTotals {
 public:
  /// Work whose call was not recorded counts if it starts in one of the windows.
  /// Gives the bin of each piece of the process's work.
  std::vector<BinId> add(const TracePart& part, std::span<const Window> windows);

  /// The profile's new paths have their kernels' full names. Gives the home of each bin.
  std::vector<BinHome> finish(const ProcessTrace& process, HostPlaces& places,
                              std::span<const ScopeSteps> scopes, KernelRows& rows,
                              ProgramProfile& profile) const;

 private:
  struct Caller {
    SiteId site = 0;
    OriginId origin = 0;
    RangeId range = 0;
    NameId captured_range = 0;
    bool has_shapes = true;
  };
  struct Tally {
    std::size_t count = 0;
    Time total{};
  };
  /// Times within about a fifth of each other.
  struct Bin {
    int index = 0;
    BinId id = 0;
    Time shortest = Time::max();
    Time longest{};
    std::vector<Tally> scopes;  ///< Each has only what is of exactly that scope.

    Tally tally_for(Scope wanted) const;
  };
  struct Leaf {
    NameId name = 0;
    WorkKind kind = WorkKind::kernel;
    std::optional<std::uint32_t> shape;
    Caller caller;
    std::uint64_t context = 0;  ///< Stands for all but its shape.
    std::vector<Bin> bins;      ///< In order.
    ThinnedSamples samples;
  };

  static std::vector<std::span<const Bin>> problems_of(const Leaf& leaf);
  static void add_bin(const Bin& bin, std::span<const ScopeSteps> scopes, CallPath& path,
                      LaunchGroup& group);
  BinId add_work(const ProcessTrace& process, const Work& work, Caller caller, Scope scope);
  Leaf& leaf_of(const Work& work, const Caller& caller);
  void fold_numbered_ranges(const ProcessTrace& process);
  CallPath path_of(const ProcessTrace& process, HostPlaces& places, const Leaf& leaf) const;

  std::deque<Leaf> leaves_;
  std::unordered_map<std::uint64_t, std::size_t> by_key_;
  BinId bins_ = 0;
  std::unordered_map<std::uint64_t, std::size_t> shape_counts_;  ///< By context.
  /// For each of the process's ranges, an index into the paths of names.
  std::vector<std::uint32_t> folded_;
  std::vector<std::vector<std::string>> range_paths_{{}};
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> range_ids_;
  std::set<std::string> counters_;  ///< Names that count something, with their numbers masked.
};

}  // namespace syncscope::trace
