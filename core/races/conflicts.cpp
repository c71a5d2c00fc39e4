#include "core/races/conflicts.h"

#include <bit>

namespace syncscope::races {
namespace {

using wire::Access;
using wire::MemoryKind;

constexpr Access kAllMemory{.end = std::uint64_t{1} << 61, .use = wire::Use::possible};
/// Stands for all __device__ and __constant__ data.
constexpr Access kVariables{.end = 1, .use = wire::Use::possible};

bool is_solid(const Access& access) { return access.use <= wire::Use::changed; }

bool is_on_host(const Use& use) { return use.action->stream == kHost; }

/// A probe compares samples, so the ends of what it saw are a little short.
bool spans(const Access& outer, std::uint64_t begin, std::uint64_t end) {
  constexpr std::uint64_t kOneValue = 16;
  constexpr std::uint64_t kShareBetweenSamples = 64;
  const bool is_exact = outer.use <= wire::Use::write;
  const std::uint64_t slack = std::max(kOneValue, (end - begin) / kShareBetweenSamples);
  return outer.begin <= begin + (is_exact ? 0 : kOneValue) &&
         outer.end + (is_exact ? 0 : slack) >= end;
}

/// A pointer alone does not say which bytes a kernel uses. It may be given a whole buffer and an
/// offset, and keep to the part that the other stream leaves alone.
Evidence weigh_pointer(const Program& program, const Use& pointer, const Access& other) {
  const Access& range = pointer.access;
  if (!is_known_write(other.use)) return Evidence::possible;
  const bool spans_it = spans(other, range.begin, program.end_of_pointer(*pointer.action, range));
  if (spans_it && is_solid(other)) return Evidence::certain;
  return program.is_one_of_several_parts(other) ? Evidence::possible : Evidence::suspected;
}

/// No probe sees zeros written over zeros. But the first kernel to be given a buffer fills it, and
/// surely so if it has no other.
Evidence weigh_pointers(const Program& program, const Use& earlier, const Use& later) {
  const bool fills_it = program.is_first_use(*earlier.action, earlier.access) &&
                        earlier.access.begin == later.access.begin &&
                        earlier.action->handle != later.action->handle;
  if (!fills_it) return Evidence::possible;
  return earlier.action->accesses.size() == 1 ? Evidence::certain
         : std::ranges::any_of(earlier.action->accesses, is_known_write, &Access::use)
             ? Evidence::possible
             : Evidence::suspected;
}

Evidence weigh_bytes(const Program& program, const Use& a, const Use& b) {
  if (a.access.use == wire::Use::pointed_at && b.access.use == a.access.use)
    return weigh_pointers(program, a, b);
  if (a.access.use > b.access.use) return weigh_bytes(program, b, a);
  if (b.access.use == wire::Use::pointed_at) return weigh_pointer(program, b, a.access);
  if ((a.access.lanes & b.access.lanes) == 0) return Evidence::possible;
  if (is_solid(b.access) || a.access.begin == b.access.begin) return Evidence::certain;
  const auto holds = [&](std::uint64_t address) {
    return address >= a.access.begin && address < a.access.end;
  };
  return is_solid(a.access) && (holds(b.access.begin) || holds(b.access.end - 1))
             ? Evidence::certain
             : Evidence::possible;
}

}  // namespace

bool Conflict::is_reuse() const {
  return later.action->kind == wire::OpKind::free || earlier.action->kind == wire::OpKind::free ||
         (earlier.access.block != later.access.block && earlier.access.block != 0 &&
          later.access.block != 0);
}

Evidence weigh(const Program& program, const Use& earlier, const Use& later) {
  const Access& first = earlier.access;
  const Access& second = later.access;
  if (first.begin >= second.end || second.begin >= first.end ||
      (first.use == wire::Use::read && second.use == wire::Use::read))
    return Evidence::none;
  // A pageable source is usually staged in its call. A pageable destination may be any variable
  // later.
  if (first.memory == MemoryKind::pageable || second.memory == MemoryKind::pageable) {
    if (!is_on_host(later) ||
        (first.use == wire::Use::read && !earlier.action->has(wire::kReadsLate)))
      return Evidence::none;
  }
  if (first.block != second.block && first.block != 0 && second.block != 0) {
    // CUDA orders the reuse of its own allocations.
    const trace::Operation* const allocation = program.allocation_of(second.block);
    if (!allocation || (allocation->flags & wire::kFromPool) == 0) return Evidence::none;
  }
  if (first.use == wire::Use::possible || second.use == wire::Use::possible ||
      earlier.action->has(wire::kIsGated) || later.action->has(wire::kIsGated))
    return Evidence::possible;
  if (Conflict{earlier, later}.is_reuse()) return Evidence::certain;
  if (earlier.action->has(wire::kHasAtomics) && later.action->has(wire::kHasAtomics))
    return Evidence::possible;
  const Evidence evidence = weigh_bytes(program, earlier, later);
  return earlier.action->has(wire::kIsStaged) ? std::min(evidence, Evidence::suspected) : evidence;
}

AccessHistory::AccessHistory(const Program& program, bool wants_possible)
    : program_(program), wants_possible_(wants_possible) {
  StreamId first = kHost;
  for (const ProgramAction& action : program.actions()) {
    if (action.count != 0 && first == kHost) first = action.stream;
    has_several_streams_ =
        has_several_streams_ || (action.count != 0 && action.stream != first) ||
        (action.kind == wire::OpKind::free && action.stream == kHost &&
         std::ranges::count(action.accesses, MemoryKind::device, &Access::memory) > 0);
  }
}

void AccessHistory::visit_accesses(const ProgramAction& action, const auto& visit) const {
  bool has_variables = action.has(wire::kHasVariables);
  for (const Access& access : action.accesses) {
    has_variables = has_variables || (access.block == 0 && access.memory == MemoryKind::device);
    if ((has_several_streams_ || access.memory != MemoryKind::device) &&
        (wants_possible_ || access.use != wire::Use::possible))
      visit(access);
  }
  if (!wants_possible_ || !has_several_streams_ || action.count == 0) return;
  if (has_variables) visit(kVariables);
  if (action.has(wire::kReachesFurther) || action.kind == wire::OpKind::opaque) visit(kAllMemory);
}

void AccessHistory::visit_overlaps(Shapes& shapes, const Access& access, const auto& keeps) {
  for (auto at = shapes.begin(); at != shapes.end();) {
    const int size = std::get<0>(at->first);
    const std::uint64_t reach = std::min(access.begin, std::uint64_t{1} << size);
    at = shapes.lower_bound({size, access.begin - reach, 0, {}, 0, 0});
    while (at != shapes.end() && std::get<0>(at->first) == size &&
           at->second.access.begin < access.end)
      at = keeps(at->second) ? std::next(at) : shapes.erase(at);
    at = shapes.lower_bound({size + 1, 0, 0, {}, 0, 0});
  }
}

void AccessHistory::find_conflicts(const ProgramAction& action, const Ordering& ordering,
                                   const std::function<void(const Conflict&)>& found) {
  if (action.kind == wire::OpKind::unwatched) return;
  for (const StreamId stream : ordering.busy_streams()) {
    if (stream >= streams_.size() ||
        ordering.known(stream, stream) <= ordering.known(stream, action.stream))
      continue;
    visit_accesses(action, [&](const Access& access) {
      visit_overlaps(streams_[stream], access, [&](const Use& earlier) {
        const Mark mark = earlier.action->mark();
        if (ordering.is_before(mark, action.stream)) return !ordering.is_before(mark, kHost);
        const Use later{&action, access};
        if (const Evidence evidence = weigh(program_, earlier, later); evidence != Evidence::none)
          found({earlier, later, evidence});
        return true;
      });
    });
  }
}

void AccessHistory::add(const ProgramAction& action) {
  if (action.count == 0) return;
  if (action.stream >= streams_.size()) streams_.resize(action.stream + 1);
  constexpr std::uint32_t kWeighed = wire::kHasAtomics | wire::kIsStaged | wire::kIsGated;
  visit_accesses(action, [&](const Access& access) {
    const auto size = static_cast<int>(std::bit_width(access.end - access.begin));
    streams_[action.stream][{size, access.begin, access.end, access.use, access.lanes,
                             action.flags & kWeighed}] = {&action, access};
  });
}

}  // namespace syncscope::races
