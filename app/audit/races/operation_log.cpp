#include "app/audit/races/operation_log.h"

#include <algorithm>
#include <atomic>

#include "app/audit/torch_operators.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {

std::uint64_t write_operation(wire::Op op, std::span<const wire::Access> accesses,
                              std::uint32_t site) {
  static constinit std::atomic<std::uint64_t> sequence = 0;
  op.sequence = ++sequence;
  op.at = now();
  struct {
    wire::Op op;
    std::array<std::byte, wire::kMostAccesses * sizeof(wire::Access)> accesses;
  } tail;  // NOLINT(*-member-init): only written.
  const auto bytes = std::as_bytes(accesses.first(std::min(accesses.size(), wire::kMostAccesses)));
  tail.op = op;
  std::ranges::copy(bytes, tail.accesses.begin());
  write_record({.type = wire::Type::operation, .id = site}, &tail, sizeof(op) + bytes.size());
  return op.sequence;
}

std::uint32_t exact_site(Caller caller) {
  if (const std::uint32_t site = runs_script() ? running_operator().place.site : 0) return site;
  const KnownStack* const stack = whole_stack_of(caller);
  return stack ? stack->site.id : 0;
}

}  // namespace syncscope::recorder
