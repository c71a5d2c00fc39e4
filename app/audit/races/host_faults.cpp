#include "app/audit/races/host_faults.h"

#include <sys/syscall.h>
#include <ucontext.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "app/audit/races/memory_map.h"
#include "app/audit/races/program_signals.h"
#include "app/audit/races/x86_operand.h"
#include "app/audit/trace_writer.h"
#include "core/trace/hashing.h"

namespace syncscope::recorder {

#ifdef __x86_64__

namespace {

constexpr greg_t kTrapFlag = 0x100;

/// A side of a copy that shares its pages with anything, as a local variable does.
struct SteppedSide {
  HostSide side;  ///< With no copy, the slot is free.
  std::uint32_t stream = 0;
  bool is_new = false;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local struct {
  /// What the instruction that faulted has been let through, and where it faulted.
  std::array<std::pair<Opening, std::uint64_t>, 4> faults;
  std::size_t fault_count;
  std::uintptr_t faulting;
  std::uint64_t changes_seen;

  std::array<SteppedSide, 4> sides;
  std::optional<MemoryOperand> operand;  ///< Of the instruction that is being stepped.
  std::uint8_t byte_before;
  std::int64_t resumed;
  std::int64_t time_left;
  bool is_stepping;
  bool has_trapped;
} tracing{};

/// A step takes microseconds, so only the first copies of each line are followed, and not for long.
constexpr std::int64_t kLongestStepping = 200'000'000;
constinit std::atomic<std::int64_t> stepping_left = 10 * kLongestStepping;

bool may_step_after(std::uint32_t site) {
  constexpr std::uint32_t kCopiesOfALine = 3;
  static constinit std::array<std::atomic<std::uint32_t>, 1024> counts{};
  return stepping_left > 0 && counts[trace::mixed({site}) % counts.size()]++ < kCopiesOfALine;
}

void give_up_stepping(const auto& is_lost) {
  for (SteppedSide& one : tracing.sides) {
    if (one.side.copy != 0 && is_lost(one)) write_unwatched(std::exchange(one, {}).side);
  }
}

bool has_stepped_sides() {
  return std::ranges::any_of(tracing.sides,
                             [](const SteppedSide& one) { return one.side.copy != 0; });
}

SteppedSide* stepped_side_at(std::uint64_t address) {
  auto* const found = std::ranges::find_if(
      tracing.sides, [&](const SteppedSide& one) { return one.side.bytes().holds(address); });
  return found != tracing.sides.end() ? found : nullptr;
}

// NOLINTBEGIN(performance-no-int-to-ptr): addresses come from registers.
std::uint8_t byte_at(std::uint64_t address) { return *reinterpret_cast<std::uint8_t*>(address); }

/// Others could block the trap, which would end the process, or hand the flag to a new thread.
bool may_step_over(const greg_t* registers) {
  const auto* const code = reinterpret_cast<const std::uint8_t*>(registers[REG_RIP]);
  if (code[0] != 0x0F || code[1] != 0x05) return true;
  return std::ranges::count(std::array{SYS_futex, SYS_brk, SYS_mmap, SYS_write, SYS_clock_gettime,
                                       SYS_getpid, SYS_gettid, SYS_sched_yield},
                            registers[REG_RAX]) > 0;
}

void decode_next(const greg_t* registers) {
  constexpr std::array kOrder{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                              REG_R12, REG_R13, REG_R14, REG_R15};
  X86Registers values{};
  std::ranges::transform(kOrder, values.begin(),
                         [&](int index) { return static_cast<std::uint64_t>(registers[index]); });
  tracing.operand =
      memory_operand(reinterpret_cast<const std::uint8_t*>(registers[REG_RIP]), values);
  if (tracing.operand && stepped_side_at(tracing.operand->address))
    tracing.byte_before = byte_at(tracing.operand->address);
}
// NOLINTEND(performance-no-int-to-ptr)

/// The next instruction's address stands for this one's, as a return address does for a call's.
Caller caller_in(const greg_t* registers) {
  return {static_cast<std::uintptr_t>(registers[REG_RIP]),
          static_cast<std::uintptr_t>(registers[REG_RSP])};
}

/// At the first instruction of free.
void note_free(const greg_t* registers) {
  SteppedSide* const freed = stepped_side_at(static_cast<std::uint64_t>(registers[REG_RDI]));
  if (!freed) return;
  const HostSide side = std::exchange(*freed, {}).side;
  write_host_access({.bytes = side.bytes(), .is_write = true, .frees = true}, side,
                    caller_in(registers));
}

void look_at_step(const greg_t* registers) {
  const Entry entry;
  const Caller caller = caller_in(registers);
  const std::optional<MemoryOperand> operand = std::exchange(tracing.operand, {});
  if (entry && operand) {
    const std::uint64_t address =
        operand->address + (operand->is_after_instruction ? caller.address : 0);
    if (SteppedSide* const hit = stepped_side_at(address)) {
      const bool is_write =
          !operand->is_after_instruction && byte_at(address) != tracing.byte_before;
      if (is_write || hit->side.access.use == wire::Use::write)
        write_host_access({{address, address + 1}, is_write}, std::exchange(*hit, {}).side, caller);
    }
  }
  if (entry && caller.address == reinterpret_cast<std::uintptr_t>(&std::free)) note_free(registers);
  if (!has_stepped_sides() || !may_step_over(registers) ||
      now() - tracing.resumed > tracing.time_left) {
    pause_stepping();
    tracing.time_left = 0;
    if (entry) give_up_stepping([](const SteppedSide&) { return true; });
  } else {
    decode_next(registers);
  }
}

void finish_faults(const greg_t* registers) {
  const auto faults = tracing.faults;
  const std::size_t count = std::exchange(tracing.fault_count, 0);
  if (count == 0) return;
  // The last fault of an instruction that writes is for that write.
  const auto& [last, address] = faults[count - 1];
  note_host_access({{address, address + 1}, last.allows_writes, tracing.faulting},
                   caller_in(registers));
  for (std::size_t i = 0; i < count; ++i) close_pages(faults[i].first);
}

void on_trap(int number, siginfo_t* info, void* context) {
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  if (!tracing.has_trapped || (registers[REG_EFL] & kTrapFlag) == 0 || info->si_code <= 0)
    return pass_signal_on(number, info, context);
  const int error = errno;
  finish_faults(registers);
  if (tracing.is_stepping) look_at_step(registers);
  if (!tracing.is_stepping) registers[REG_EFL] &= ~kTrapFlag;
  errno = error;
}

/// Not every kernel says whether a fault was a write. So reads are let through first, and a second
/// fault shows a write.
void on_fault(int number, siginfo_t* info, void* context) {
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
  const AddressRange page = pages_around({address, address + 1});
  if (info->si_code <= 0) return pass_signal_on(number, info, context);
  if (!is_watched(page)) {
    // Another thread may just have ended the watch, so the instruction is tried again.
    if (std::exchange(tracing.changes_seen, protection_changes()) == tracing.changes_seen)
      pass_signal_on(number, info, context);
    return;
  }
  const int error = errno;
  const std::span faults(tracing.faults.data(), tracing.fault_count);
  const Opening opening{
      page, std::ranges::any_of(faults, [&](const auto& one) { return one.first.pages == page; })};
  if (faults.size() == tracing.faults.size()) {
    const Entry entry;
    abandon_watches(page);
  } else {
    tracing.faults[tracing.fault_count++] = {opening, address};
    open_pages(opening);
  }
  tracing.faulting = caller_in(registers).address;
  tracing.has_trapped = true;
  registers[REG_EFL] |= kTrapFlag;
  errno = error;
}

}  // namespace

void watch_host_side(const HostSide& side, std::uint32_t stream) {
  static const bool has_signals = take_signals(on_fault, on_trap);
  const std::optional<Block> block = block_at(side.access.begin);
  AddressRange pages;
  const AddressRange around = pages_around(side.bytes());
  if (block && block->memory == wire::MemoryKind::pinned && !block->has_own_protection) {
    const AddressRange whole{block->begin, block->end};
    const AddressRange allowed = block->is_registered ? pages_within(whole) : pages_around(whole);
    pages = {std::max(around.begin, allowed.begin), std::min(around.end, allowed.end)};
  }
  if (!has_signals) return write_unwatched(side);
  if (pages.begin < pages.end) watch_pages(side, pages);
  if (pages == around) return;
  auto* const slot =
      std::ranges::find(tracing.sides, 0U, [](const SteppedSide& one) { return one.side.copy; });
  if (slot == tracing.sides.end()) return write_unwatched(side);
  *slot = {side, stream, true};
}

void pause_stepping() {
  if (!std::exchange(tracing.is_stepping, false)) return;
  const std::int64_t spent = now() - tracing.resumed;
  tracing.time_left -= spent;
  stepping_left -= spent;
}

void resume_stepping(std::uint32_t site) {
  give_up_stepping([&](SteppedSide& one) {
    if (!std::exchange(one.is_new, false)) return tracing.time_left <= 0;
    if (!may_step_after(site)) return true;
    tracing.time_left = kLongestStepping;
    return false;
  });
  if (!has_stepped_sides()) return;
  tracing.operand.reset();
  tracing.resumed = now();
  tracing.is_stepping = tracing.has_trapped = true;
  // The 128 bytes below the stack pointer may be in use.
  __asm__ volatile("add $-128, %%rsp; pushfq; orq $0x100, (%%rsp); popfq; sub $-128, %%rsp" ::
                       : "cc", "memory");
}

void end_stepping(std::optional<std::uint32_t> stream) {
  give_up_stepping(
      [&](const SteppedSide& one) { return stream.value_or(one.stream) == one.stream; });
}

#else

void watch_host_side(const HostSide& side, std::uint32_t /*stream*/) { write_unwatched(side); }
void pause_stepping() {}
void resume_stepping(std::uint32_t /*site*/) {}
void end_stepping(std::optional<std::uint32_t> /*stream*/) {}

#endif

}  // namespace syncscope::recorder
