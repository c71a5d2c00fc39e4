#pragma once

#include <functional>

#include "core/races/program.h"

namespace syncscope::races {

/// How sure it is that two accesses touch the same bytes, and that one of them writes.
enum class Evidence { none, possible, suspected, certain };

struct Use {
  const ProgramAction* action = nullptr;
  wire::Access access;
};

/// Two accesses that nothing orders. The later one is the later to be queued.
struct Conflict {
  Use earlier;
  Use later;
  Evidence evidence = Evidence::none;

  /// The memory was freed or handed out again between the two.
  bool is_reuse() const;
};

Evidence weigh(const Program& program, const Use& earlier, const Use& later);

/// The latest access of each shape on each stream. An older one is before it, so whatever races
/// with that races with this too.
class AccessHistory {
 public:
  /// Without `wants_possible`, it keeps no access that can only be a possible conflict.
  AccessHistory(const Program& program, bool wants_possible);

  /// For the action that was last added to the ordering.
  void find_conflicts(const ProgramAction& action, const Ordering& ordering,
                      const std::function<void(const Conflict&)>& found);
  void add(const ProgramAction& action);

 private:
  /// The binary logarithm of the length comes first, so that overlaps can be found by the start.
  using Shape =
      std::tuple<int, std::uint64_t, std::uint64_t, wire::Use, std::uint16_t, std::uint32_t>;
  using Shapes = std::map<Shape, Use>;

  void visit_accesses(const ProgramAction& action, const auto& visit) const;
  static void visit_overlaps(Shapes& shapes, const wire::Access& access, const auto& keeps);

  const Program& program_;
  bool wants_possible_;
  bool has_several_streams_ = false;
  std::vector<Shapes> streams_;
};

}  // namespace syncscope::races
