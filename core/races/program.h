#pragma once

#include <span>

#include "core/races/ordering.h"
#include "core/trace/trace.h"

namespace syncscope::races {

struct ProgramAction : Action {
  /// As it was recorded, which for a graph's node was at its capture. Null for a clock read.
  const trace::Operation* source = nullptr;
  std::span<const wire::Access> accesses;
  /// For a host's access or the end of a watch: the copy, or the last action of its graph's launch.
  std::size_t copy = 0;
  const trace::Read* read = nullptr;  ///< It is only this read of a clock.
  bool is_node = false;               ///< Of a graph.
  /// The host may use what it does with no access that is recorded, and so learn that it has run.
  bool is_seen_by_host = false;

  bool has(std::uint32_t flag) const {
    return kind != wire::OpKind::new_stream && (flags & flag) != 0;
  }
  Mark mark() const { return {stream, count}; }
  /// A call whose only purpose is to wait.
  bool is_explicit_wait() const {
    using enum wire::OpKind;
    return (kind == wait_event || kind == wait_stream || kind == wait_context) &&
           !has(wire::kIsQuery | wire::kIsImplicit);
  }
};

/// A process's operations, ready to be put in order. It refers to the trace.
class Program {
 public:
  explicit Program(const trace::ProcessTrace& process);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const std::vector<ProgramAction>& actions() const { return actions_; }
  const trace::ProcessTrace& process() const { return process_; }
  /// Null if the trace has none.
  const trace::Call* call_of(const ProgramAction& action) const;
  const trace::Work* work_of(const ProgramAction& action) const;
  trace::SiteId site_of(const ProgramAction& action) const;
  /// Null for an unknown block.
  const trace::Operation* allocation_of(std::uint32_t block) const;
  trace::SiteId site_of(const trace::Operation& operation) const;

  /// Where the part ends that a kernel's pointer stands for: at the last byte of its block that is
  /// ever written, or at the next place in it that this kernel is ever pointed at.
  std::uint64_t end_of_pointer(const ProgramAction& kernel, const wire::Access& access) const;
  /// Whether it is the first to touch that block, which then holds nothing to read.
  bool is_first_use(const ProgramAction& action, const wire::Access& access) const;
  /// Whether some write to its block lies wholly outside it.
  bool is_one_of_several_parts(const wire::Access& write) const;

 private:
  class Builder;
  struct BlockUse {
    const trace::Operation* allocation = nullptr;
    const trace::Operation* first_use = nullptr;
    std::uint64_t first_end = UINT64_MAX;  ///< Of its known writes, as the next two are.
    std::uint64_t last_begin = 0;
    std::uint64_t last_end = 0;
  };

  void note_blocks(const trace::Operation& operation);
  bool is_seen_by_host(const ProgramAction& action) const;

  const trace::ProcessTrace& process_;
  std::vector<ProgramAction> actions_;
  std::unordered_map<std::uint32_t, const trace::Call*> calls_;
  std::unordered_multimap<std::uint32_t, const trace::Work*> work_;
  std::unordered_map<std::uint32_t, BlockUse> blocks_;
  /// A kernel, a block and an address inside that.
  std::set<std::tuple<std::uint64_t, std::uint32_t, std::uint64_t>> inner_pointers_;
};

constexpr bool is_known_write(wire::Use use) {
  return use == wire::Use::write || use == wire::Use::changed || use == wire::Use::changed_some;
}

}  // namespace syncscope::races
