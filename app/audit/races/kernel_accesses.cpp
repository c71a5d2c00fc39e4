#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/races/kernel_accesses.h"

#include <mutex>
#include <set>
#include <unordered_map>

#include "app/audit/call_arguments.h"
#include "app/audit/launch_arguments.h"
#include "app/audit/races/memory_map.h"
#include "app/audit/races/operation_log.h"
#include "app/audit/races/write_probe.h"
#include "core/os/cubin_uses.h"
#include "core/trace/hashing.h"

namespace syncscope::recorder {
namespace {

using wire::Access;
using wire::Use;

/// What the probes of launches have shown that differ only in their buffers' addresses.
struct Findings {
  static constexpr int kEnough = 2;

  int probes = 0;
  std::set<std::uint32_t> streams;
  /// For each range, from its start: the solid write that all probes saw, or else an empty one.
  std::vector<Access> writes;
};

struct KnownKernel {
  std::optional<KernelUses> uses;
  bool follows_pointers = false;

  bool may_poll() const { return !uses || uses->may_poll(); }
};

struct Kernels {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, KnownKernel> by_symbol;
  std::unordered_map<std::uint64_t, int> probes_by_grid;
  std::unordered_map<std::uint64_t, Findings> by_launch;
};

/// Never freed: the program's threads may run on while it exits.
Kernels& known_kernels() {
  static auto* const all = new Kernels;
  return *all;
}

struct OpenLaunch {
  std::uint64_t symbol = 0;
  std::uint64_t key = 0;
  /// From each pointer to the end of its block, in the order of the addresses.
  std::vector<Access> ranges;
  std::vector<std::pair<std::size_t, std::uint64_t>> pointers;  ///< By their words.
  bool has_arguments = false;
  bool is_probed = false;
};

OpenLaunch& open_launch() {
  // Never freed, since a thread may launch while it ends.
  static thread_local auto* const launch = new OpenLaunch;
  return *launch;
}

std::uint64_t hash_of_symbol(std::string_view symbol) {
  return std::hash<std::string_view>()(symbol);
}

void find_pointers(std::string_view arguments, OpenLaunch& launch) {
  constexpr std::uint64_t kHighestAddress = std::uint64_t{1} << 48;
  for (std::size_t word = 0; 8 * word < arguments.size(); ++word) {
    std::uint64_t value = 0;
    arguments.copy(reinterpret_cast<char*>(&value), sizeof(value), 8 * word);
    const auto block = value < kHighestAddress ? block_at(value) : std::nullopt;
    if (block && !block->holds_pool) {
      launch.pointers.emplace_back(word, value);
      if (std::ranges::count(launch.ranges, value, &Access::begin) == 0)
        launch.ranges.push_back(block->access(Use::possible, value, block->end));
      value = trace::mixed({value - block->begin, block->end - block->begin, launch.ranges.size()});
    } else if (value >> 44 != 0 && value < kHighestAddress) {
      // The host's addresses are left over in padding, and differ from launch to launch.
      value = 0;
    }
    launch.key = trace::mixed({launch.key, value});
  }
}

/// Each range ends where the next begins, so that a change is seen once.
std::vector<Access> ranges_to_probe(const std::vector<Access>& all) {
  std::vector<Access> ranges = all;
  for (Access& range : ranges) {
    for (const Access& other : all) {
      if (other.begin > range.begin) range.end = std::min(range.end, other.begin);
    }
    if (range.memory != wire::MemoryKind::device) return {};
  }
  return ranges;
}

bool wants_probe(const OpenLaunch& launch, std::uint64_t grid, std::uint32_t stream) {
  constexpr int kMostOfAGrid = 64;
  if (launch.ranges.empty() || launch.ranges.size() > kMostProbedRanges) return false;
  Kernels& kernels = known_kernels();
  const std::lock_guard lock(kernels.mutex);
  const auto known = kernels.by_launch.find(launch.key);
  if (known != kernels.by_launch.end() && known->second.probes >= Findings::kEnough &&
      known->second.streams.contains(stream))
    return false;
  int& tries = kernels.probes_by_grid[grid];
  return tries < kMostOfAGrid && ++tries > 0;
}

void learn(Findings& findings, const OpenLaunch& launch, const ProbeResult& result) {
  constexpr std::uint64_t kFirstValue = 16;
  findings.writes.resize(launch.ranges.size());
  for (std::size_t i = 0; i < launch.ranges.size(); ++i) {
    Access write = result.changes[i].value_or(Access{});
    const std::uint64_t pointer = launch.ranges[i].begin;
    const bool is_solid = write.use == Use::changed && write.begin < pointer + kFirstValue;
    write =
        is_solid ? Access{write.begin - pointer, write.end - pointer, 0, write.lanes} : Access{};
    findings.writes[i] = findings.probes == 0 || findings.writes[i] == write ? write : Access{};
  }
  ++findings.probes;
}

std::optional<Access> learnt_write(const Findings* findings, std::size_t index, Access range) {
  if (!findings || findings->probes < Findings::kEnough || index >= findings->writes.size())
    return {};
  const Access& write = findings->writes[index];
  if (write.end == 0) return {};
  return Access{range.begin + write.begin, range.begin + write.end, range.block, write.lanes,
                Use::changed};
}

}  // namespace

void note_kernel_code(std::string_view cubin) {
  if (has_managed_variables(ElfView(cubin))) write_operation({.kind = wire::OpKind::shares_memory});
  const auto loaded = kernel_uses(ElfView(cubin));
  const std::lock_guard lock(known_kernels().mutex);
  for (const auto& [symbol, uses] : loaded) {
    // Triton gives all variants of a kernel one name, so only what all of them load counts.
    std::optional<KernelUses>& known = known_kernels().by_symbol[hash_of_symbol(symbol)].uses;
    const KernelUses old = known.value_or(uses);
    known = {old.loaded & uses.loaded, old.has_atomics || uses.has_atomics,
             old.has_variables || uses.has_variables, old.has_calls || uses.has_calls,
             old.has_volatile_loads || uses.has_volatile_loads};
  }
}

void begin_launch(Signature signature, const CUpti_CallbackData& data, const wire::Op& op) {
  OpenLaunch& launch = open_launch();
  const LaunchArguments given = launch_arguments(signature, data.functionParams);
  launch.symbol = hash_of_symbol(data.symbolName ? data.symbolName : "");
  const std::uint64_t grid =
      trace::mixed({launch.symbol, given.grid[0], given.grid[1], given.grid[2]});
  launch.key = grid;
  launch.ranges.clear();
  launch.pointers.clear();
  launch.has_arguments = given.are_known;
  find_pointers(given.bytes, launch);
  launch.is_probed = false;
  if (is_any_capturing() || !wants_probe(launch, grid, op.stream)) return;
  const std::vector<Access> ranges = ranges_to_probe(launch.ranges);
  launch.is_probed = !ranges.empty() && begin_probe(data.context, ranges);
}

std::vector<Access> end_launch(const CUpti_CallbackData& data, wire::Op& op) {
  OpenLaunch& launch = open_launch();
  Kernels& kernels = known_kernels();
  if (const std::lock_guard lock(kernels.mutex); kernels.by_symbol[launch.symbol].may_poll())
    note_work_that_may_poll();
  const auto result =
      std::exchange(launch.is_probed, false) ? end_probe(data.context) : std::nullopt;
  const std::lock_guard lock(kernels.mutex);
  KnownKernel& kernel = kernels.by_symbol[launch.symbol];
  if (result) {
    learn(kernels.by_launch[launch.key], launch, *result);
    kernels.by_launch[launch.key].streams.insert(op.stream);
  }
  kernel.follows_pointers = kernel.follows_pointers || (result && result->holds_pointers);
  const auto known = kernels.by_launch.find(launch.key);
  const Findings* const findings = known != kernels.by_launch.end() ? &known->second : nullptr;

  std::vector<Access> accesses;
  for (std::size_t i = 0; i < launch.ranges.size(); ++i) {
    Access range = launch.ranges[i];
    const auto write = result ? result->changes[i] : learnt_write(findings, i, range);
    const bool is_loaded = std::ranges::any_of(launch.pointers, [&](const auto& pointer) {
      return pointer.second == range.begin && kernel.uses && kernel.uses->loads(pointer.first);
    });
    // One that it writes through may serve for nothing else.
    if (is_loaded && !write) range.use = Use::pointed_at;
    accesses.push_back(range);
    if (write) accesses.push_back(*write);
  }
  op.handle = launch.symbol;
  if (findings || launch.ranges.empty()) op.flags |= wire::kWasProbed;
  if (!kernel.uses || kernel.uses->has_atomics) op.flags |= wire::kHasAtomics;
  if (kernel.uses && kernel.uses->has_variables) op.flags |= wire::kHasVariables;
  if (!kernel.uses || kernel.follows_pointers || !launch.has_arguments ||
      accesses.size() > wire::kMostAccesses)
    op.flags |= wire::kReachesFurther;
  return accesses;
}

}  // namespace syncscope::recorder

#endif
