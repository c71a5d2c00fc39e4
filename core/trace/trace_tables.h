#pragma once

#include <unordered_map>

#include "core/trace/trace_records.h"

namespace syncscope::trace {

/// From the ids in a file to the indices in its ProcessTrace.
class IdIndex {
 public:
  void add(std::uint32_t id, std::size_t index) {
    indices_[id] = static_cast<std::uint32_t>(index);
  }
  std::size_t size() const { return indices_.size(); }

  /// A file that filled up may lack an entry, which is then the empty one.
  std::uint32_t operator[](std::uint32_t id) const {
    if (id == 0) return 0;
    const auto found = indices_.find(id);
    return found == indices_.end() ? 0 : found->second;
  }

 private:
  std::unordered_map<std::uint32_t, std::uint32_t> indices_;
};

/// What a file's calls and work refer to.
struct TraceIds {
  IdIndex threads;
  IdIndex names;
  IdIndex sites;
  IdIndex origins;
  std::unordered_map<std::uint32_t, Work> configs;  ///< They lack only their times and their calls.
  std::unordered_map<std::uint64_t, std::uint32_t> nodes;
  bool has_calls = false;
};

/// Gives a function that reads all but what happened in time: the names, the sites, the notices and
/// so on. Each call reads what is new.
std::function<void(TraceChunks&)> table_reader(ProcessTrace& trace, TraceIds& ids);

}  // namespace syncscope::trace
