#include "app/audit/host_sampler.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <utility>
#include <vector>

#include "app/audit/flusher.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constinit struct {
  std::atomic<std::int64_t> quiet_since = 0;  ///< Zero inside a call.
  std::atomic<const KnownStack*> stack = nullptr;
  std::atomic<pthread_t> thread = 0;
} watched;

constinit std::atomic<bool> is_sampling = false;
constinit std::atomic<bool> is_in_sample = false;

/// Not the C library's, which a program may have replaced.
void sleep_for(std::int64_t nanoseconds) {
  const timespec length{0, nanoseconds};
  syscall(SYS_nanosleep, &length, nullptr);
}

/// The other thread may end meanwhile, and its memory with it.
template <class Value>
bool read_safely(const void* address, Value& value) {
  const iovec to{&value, sizeof(value)};
  const iovec from{const_cast<void*>(address), sizeof(value)};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof(value);
}

/// Whether a call in about the same function as `known` returns there. This is for x86.
bool is_return_near(std::uintptr_t address, std::uintptr_t known) {
  constexpr std::uintptr_t kLongestFunction = 1 << 17;
  std::array<std::uint8_t, 6> code{};
  // NOLINTBEGIN(performance-no-int-to-ptr): it was read from a stack.
  if (address - known + kLongestFunction > 2 * kLongestFunction ||
      !read_safely(reinterpret_cast<const void*>(address - code.size()), code))
    return false;
  // NOLINTEND(performance-no-int-to-ptr)
  const auto is_indirect = [&](std::size_t at) {
    return code[at] == 0xFF && (code[at + 1] & 0x38) == 0x10;
  };
  return code[1] == 0xE8 || is_indirect(0) || is_indirect(3) || is_indirect(4);
}

/// A function keeps the return address of whatever it calls in the same slot, give or take the
/// arguments that it pushes. So the outermost slot of the latest CUDA call's stack that has changed
/// shows what that function has gone on to.
std::vector<std::uintptr_t> native_sample() {
  constexpr std::ptrdiff_t kMostArguments = 12;
  KnownStack stack{};
  if (!read_safely(watched.stack, stack) || !stack.has_slots) return {};
  std::vector<std::uintptr_t> addresses;
  for (std::size_t i = std::min(stack.depth, KnownStack::kDeepest); i-- > 0;) {
    std::array<std::uintptr_t, 2 * kMostArguments + 1> words{};
    if (!read_safely(stack.slots[i] - kMostArguments, words)) return {};
    const std::ptrdiff_t frame = i + 1 < stack.depth ? stack.slots[i + 1] - stack.slots[i] : 1;
    const auto nearest =
        words.rbegin() + kMostArguments - std::clamp<std::ptrdiff_t>(frame - 1, 0, kMostArguments);
    const auto found = words[kMostArguments] == stack.addresses[i]
                           ? words.rbegin() + kMostArguments
                           : std::find_if(nearest, words.rend(), [&](std::uintptr_t word) {
                               return is_return_near(word, stack.addresses[i]);
                             });
    if (found == words.rend()) break;
    addresses.insert(addresses.begin(), *found);
    if (*found != stack.addresses[i]) break;
  }
  return addresses;
}

std::uint32_t native_site() {
  static auto* const known = new std::map<std::vector<std::uintptr_t>, std::uint32_t>;
  const std::vector<std::uintptr_t> addresses = native_sample();
  if (addresses.empty()) return 0;
  std::uint32_t& site = (*known)[addresses];
  return site != 0 ? site : site = write_stack(addresses.data(), addresses.size());
}

/// Running Python code hands its lock over only after the switch interval, by which time it may be
/// elsewhere. A shorter one changes nothing for a script with one thread. Needs the lock.
void adjust_switch_interval(const PythonApi& api, bool is_only_thread) {
  constexpr double kShortSeconds = 1.0 / 8192;
  static constinit std::optional<double> original;
  if (is_only_thread == original.has_value()) return;
  const Reference current = Reference::to(api, api.of_sys("getswitchinterval"))();
  PythonObject* const set = api.of_sys("setswitchinterval");
  if (!current.get() || !set) return;
  const double seconds = api.to_double(current.get());
  // The script may have chosen its own meanwhile.
  const double restored = seconds <= kShortSeconds ? original.value_or(seconds) : seconds;
  const Reference result(
      api, api.call_with(set, "d", is_only_thread ? std::min(kShortSeconds, seconds) : restored));
  original = is_only_thread ? std::optional(seconds) : std::nullopt;
}

wire::Moment script_sample(std::int64_t quiet_since) {
  constexpr std::int64_t kPromptly = 300'000;
  constexpr std::int64_t kUsualSwitchInterval = 5'000'000;
  const PythonApi& api = start_python();
  const std::int64_t asked = now();
  const int state = api.take_lock();
  wire::Moment sample{{.type = wire::Type::sample}, now()};
  std::size_t threads = 0;
  if (watched.quiet_since == quiet_since) sample.head.id = script_site_of(watched.thread, threads);
  const bool is_late = sample.at - asked > kPromptly;
  if (threads > 1 || (threads == 1 && is_late)) adjust_switch_interval(api, threads == 1);
  api.return_lock(state);
  static constinit wire::Moment interrupted;
  if (threads <= 1 || !is_late || sample.at - asked >= kUsualSwitchInterval) {
    interrupted = is_late ? sample : wire::Moment{};
  } else if (interrupted.at > quiet_since && interrupted.head.id != 0) {
    // The script gave the lock up by itself, so the wait belongs to the code that ran before.
    write_whole(wire::Moment{std::exchange(interrupted, {}).head, sample.at - 1});
  } else {
    sample.head.id = 0;
  }
  return sample;
}

void take_sample(std::int64_t quiet_since) {
  const Entry entry;
  if (!entry) return;
  wire::Moment sample{{.type = wire::Type::sample}, now()};
  if (runs_script()) {
    sample = script_sample(quiet_since);
  } else if (const std::uint32_t site = native_site(); watched.quiet_since == quiet_since) {
    sample.head.id = site;
  }
  if (sample.head.id != 0) write_whole(sample);
}

/// A sample holds a script up for up to 100 µs. Short pauses matter only if they recur, so they can
/// be sampled seldom, and a long pause needs few samples too.
bool is_sample_due(std::int64_t pause, std::int64_t since_sample) {
  constexpr std::int64_t kLongPause = 3'000'000;
  constexpr std::int64_t kRarely = 15'000'000;
  if (pause < wire::kHostPause) return false;
  if (pause < kLongPause) return since_sample >= (runs_script() ? kRarely : 0);
  return since_sample >= std::max(pause / 8, kLongPause);
}

void* run_sampler(void* /*unused*/) {
  constexpr std::int64_t kLongestSleep = 50'000'000;
  this_thread().depth = 1;
  std::uint32_t random = 1;
  std::int64_t sampled = 0;
  for (std::int64_t pause = 0; is_sampling;) {
    // Uneven, so as not to keep time with the steps.
    random = random * 1'664'525 + 1'013'904'223;
    sleep_for(std::min(pause / 16 + 300'000 + (random >> 13), kLongestSleep));
    const std::int64_t quiet_since = watched.quiet_since;
    const std::int64_t time = quiet_since != 0 ? now() : 0;
    pause = std::max<std::int64_t>(time - quiet_since, 0);
    if (time >= request().until) break;
    if (time < request().from || !is_sample_due(pause, time - sampled)) continue;
    is_in_sample = true;
    if (is_sampling) take_sample(quiet_since);
    is_in_sample = false;
    sampled = time;
  }
  return nullptr;
}

}  // namespace

void start_sampler() {
  if (runs_script() && !start_python().is_whole) return;
  is_sampling = true;
  pthread_atfork(nullptr, nullptr, [] { is_in_sample = false; });
  start_own_thread(run_sampler);
}

void note_call_entry() { watched.quiet_since.store(0, std::memory_order_relaxed); }

void note_call_exit(std::int64_t time, const KnownStack* stack) {
  if (stack) watched.stack.store(stack, std::memory_order_relaxed);
  watched.thread.store(pthread_self(), std::memory_order_relaxed);
  watched.quiet_since.store(time, std::memory_order_relaxed);
}

/// The hook calls it, without the interpreter's lock, before Python shuts down.
extern "C" void syncscope_audit_stop_sampler() {
  is_sampling = false;
  while (is_in_sample) sleep_for(100'000);
}

}  // namespace syncscope::recorder
