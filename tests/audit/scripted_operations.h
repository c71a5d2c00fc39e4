#pragma once

#include <algorithm>

#include "core/races/race_search.h"
#include "core/races/wait_needs.h"

namespace syncscope::races {

/// Makes a process's operations. Each is known by its index.
struct ScriptedOperations {
  std::size_t add(wire::Op op, std::vector<wire::Access> accesses = {}, std::size_t thread = 0) {
    op.sequence = process.operations.size() + 1;
    op.at = static_cast<std::int64_t>(1000 * op.sequence);
    process.operations.push_back({op, 0, thread, std::move(accesses)});
    return process.operations.size() - 1;
  }

  std::size_t on(std::uint32_t stream, wire::OpKind kind, std::vector<wire::Access> accesses = {},
                 std::uint32_t flags = 0, std::uint64_t handle = 0) {
    return add({.handle = handle, .stream = stream, .flags = flags, .kind = kind},
               std::move(accesses));
  }

  std::size_t index_of(const ProgramAction& action) const {
    return static_cast<std::size_t>(action.source - process.operations.data());
  }

  /// The waits at these indices, each in a group of its own.
  std::vector<std::vector<const ProgramAction*>> waits_of(
      const Program& program, const std::vector<std::size_t>& indices) const {
    std::vector<std::vector<const ProgramAction*>> groups;
    groups.reserve(indices.size());
    for (const std::size_t index : indices)
      groups.push_back({&*std::ranges::find(program.actions(), &process.operations[index],
                                            &ProgramAction::source)});
    return groups;
  }

  trace::ProcessTrace process;
};

}  // namespace syncscope::races
