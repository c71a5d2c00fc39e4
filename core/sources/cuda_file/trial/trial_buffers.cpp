#include "core/sources/cuda_file/trial/trial_buffers.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/device/watchdog.h"
#include "core/sources/cuda_file/launch_setup.h"

namespace syncscope {
namespace {

/// A function's first call may start cuBLAS, which takes seconds.
constexpr Duration kCallSlack = std::chrono::seconds(20);

/// So few atomic sums may come out the same twice by chance, and a maximum hides most of its input.
constexpr Size kFewResults = 64;

/// Values that may be indices or counts stay as valid as they were.
ElementFill poison_for(const Slot& slot, bool is_strong) {
  ElementFill fill = slot.fill();
  fill.seed += 0x2000;
  if (is_strong && slot.may_hold_any_real()) {
    fill.kind = FillKind::huge;
  } else if (slot.argument.file || fill.kind == FillKind::constant || fill.kind == FillKind::ramp ||
             fill.kind == FillKind::sorted) {
    fill.value = fill.kind == FillKind::constant && fill.value == 0 ? 1 : 0;
    fill.kind = FillKind::constant;
  }
  return fill;
}

double weight_gap(const Changes& a, const Changes& b) {
  return a.weight == b.weight ? 0 : std::abs(a.weight - b.weight) / std::max(a.weight, b.weight);
}

}  // namespace

bool has_many_results(const Writes& writes) {
  return std::ranges::any_of(writes, [](const Changes& one) { return one.count > kFewResults; });
}

bool Slot::may_hold_any_real() const {
  return is_real(fill().scalar) && fill().kind == FillKind::random && !argument.file;
}

TrialBuffers::TrialBuffers(Device& device, Stream& stream, LoadedKernel& kernel,
                           const KernelLaunch& launch, std::vector<Slot> slots, JobRequest request)
    : device_(device),
      stream_(stream),
      kernel_(kernel),
      request_(std::move(request)),
      arguments_(launch.arguments),
      slots_(std::move(slots)),
      memory_(slots_.size()) {
  for (std::size_t i = 0; i < slots_.size(); ++i) allocate(i);
}

void TrialBuffers::allocate(std::size_t slot) {
  const Slot& one = slots_[slot];
  memory_[slot] = {
      device_.allocate(one.argument.is_on_host ? MemoryKind::pinned : MemoryKind::device,
                       Bytes{one.room} * size_of(one.fill().scalar) + kGuardZone * 2)};
  stream_.clear(memory_[slot].buffer->data(), kGuardZone);
  point_at(slot);
}

void TrialBuffers::point_at(std::size_t slot) {
  const std::byte* const address = memory_[slot].data();
  std::vector<std::byte>& value = arguments_[slots_[slot].parameter].value;
  value.resize(sizeof address);
  std::memcpy(value.data(), &address, sizeof address);
}

bool TrialBuffers::move_to_host(const std::byte* address) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    const std::byte* const first = memory_[i].data();
    if (slot.argument.is_on_host || address < first ||
        address >= first + slot.room * size_of(slot.fill().scalar))
      continue;
    slot.argument.is_on_host = true;
    device_.drain();
    allocate(i);
    return true;
  }
  return false;
}

void TrialBuffers::refill() {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    Memory& memory = memory_[i];
    if (!std::exchange(memory.needs_refill, false)) continue;
    kernel_.fill(stream_, memory.data(), slot.fill(), {.count = slot.room});
    if (!slot.argument.file) continue;
    fill_argument_buffer(kernel_, stream_, memory.data(), slot.argument);
    memory.file_hash = kernel_.changes_in(stream_, memory.data(), slot.fill(), slot.room).hash;
  }
  stream_.synchronize();
}

void TrialBuffers::launch(Stream& stream, const LaunchShape& shape) {
  std::vector<void*> values;
  values.reserve(arguments_.size());
  for (LaunchArgument& argument : arguments_) values.push_back(argument.value.data());
  for (std::size_t i = 0; i < slots_.size(); ++i)
    memory_[i].needs_refill = memory_[i].needs_refill || !slots_[i].is_const;
  kernel_.launch(stream, shape, values.data());
}

void TrialBuffers::set_inputs(const Variation& variation) {
  throw_if_stopped(request_.stop);
  refill();
  for (const auto& [index, first, end, is_strong, fill] : variation.poisons) {
    const Slot& slot = slots_[index];
    if (first >= end) continue;
    kernel_.fill(stream_, memory_[index].data() + first * size_of(slot.fill().scalar),
                 fill.value_or(poison_for(slot, is_strong)), {.count = end - first});
    memory_[index].needs_refill = true;
  }
  stream_.synchronize();
}

void TrialBuffers::launch_and_wait(const Variation& variation) {
  set_inputs(variation);
  const auto set_doubled = [&](int value) {
    if (variation.doubled)
      arguments_[*variation.doubled].value.front() = static_cast<std::byte>(value);
  };
  const Watchdog::Watch watch(request_.watchdog, kernel_.is_host_code() ? kCallSlack : Duration{});
  set_doubled(2);
  launch(stream_, variation.shape);
  set_doubled(1);
  stream_.synchronize();
}

Duration TrialBuffers::time(const Variation& variation) {
  constexpr Duration kLongLaunch = std::chrono::milliseconds(5);
  // A function may use any stream, and the default one waits for most.
  const auto usual = device_.default_stream();
  Stream& stream = kernel_.is_host_code() ? *usual : stream_;
  const auto start = device_.make_event();
  const auto stop = device_.make_event();
  Duration least = Duration::max();
  for (int i = 0; i < 3 && (i == 0 || least < kLongLaunch); ++i) {
    set_inputs(variation);
    const Watchdog::Watch watch(request_.watchdog,
                                kernel_.is_host_code() ? kCallSlack : Duration{});
    stream.record(*start);
    launch(stream, variation.shape);
    stream.record(*stop);
    least = std::min(least, stop->since(*start));
    stream.synchronize();
  }
  return least;
}

bool TrialBuffers::keeps_addresses(const LaunchShape& shape, const Writes& usual) {
  // Within the same memory, so that an old address does no harm.
  const auto is_alike_at = [&](Size shift) {
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      memory_[i].shift = shift;
      memory_[i].needs_refill = true;
      point_at(i);
    }
    return are_alike(run({shape}), usual);
  };
  const bool follows = is_alike_at(4 * kKi);
  return is_alike_at(0) && !follows;
}

Writes TrialBuffers::survey(const Writes* within) {
  Writes writes(slots_.size());
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    const Size count = within ? (*within)[i].end : slot.room;
    if (slot.is_const || count == 0) continue;
    writes[i] = kernel_.changes_in(stream_, memory_[i].data(), slot.fill(), count);
    if (slot.argument.file && writes[i].hash == memory_[i].file_hash) writes[i] = {};
    if (!within && writes[i].count == 0) memory_[i].needs_refill = false;
  }
  return writes;
}

Writes TrialBuffers::run(const Variation& variation) {
  for (;;) {
    try {
      launch_and_wait(variation);
      return survey(nullptr);
    } catch (const HostFault& fault) {
      if (!move_to_host(fault.address)) throw;
    }
  }
}

void TrialBuffers::learn_noise(const LaunchShape& shape, const Writes& first) {
  const Writes second = run({shape});
  is_steady_ = std::ranges::equal(first, second, {}, &Changes::hash, &Changes::hash);
  noise_ = 0;
  for (std::size_t i = 0; i < first.size(); ++i)
    noise_ = std::max(noise_, weight_gap(first[i], second[i]));
}

bool TrialBuffers::is_alike(std::size_t slot, const Changes& a, const Changes& b,
                            bool may_be_exact) const {
  const Scalar scalar = slots_[slot].fill().scalar;
  if (a.hash == b.hash) return true;
  if (may_be_exact && is_steady_ && (a.count > kFewResults || !is_real(scalar))) return false;
  return a.wild == b.wild &&
         std::max(a.count, b.count) - std::min(a.count, b.count) <= a.count / 100 &&
         weight_gap(a, b) <=
             std::max(usual_tolerance(digits_of(scalar)), std::min(20 * noise_, 0.5));
}

bool TrialBuffers::are_alike(const Writes& a, const Writes& b) const {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!is_alike(i, a[i], b[i], true)) return false;
  }
  return true;
}

bool TrialBuffers::is_affected(Variation variation, const Writes& usual) {
  const bool needs_strong_poison = !is_steady_ || !has_many_results(usual);
  for (Poison& poison : variation.poisons)
    poison.is_strong = poison.is_strong || needs_strong_poison;
  launch_and_wait(variation);
  const Writes poisoned = survey(&usual);
  bool is_plain = false;
  for (std::size_t i = 0; i < usual.size(); ++i) {
    is_plain = is_plain || !is_alike(i, usual[i], poisoned[i], false);
  }
  if (is_plain || are_alike(usual, poisoned)) return is_plain;
  // Only the last bits differ, which counts if they never do by themselves.
  launch_and_wait({variation.shape, {}, variation.doubled});
  is_steady_ = std::ranges::equal(usual, survey(&usual), {}, &Changes::hash, &Changes::hash);
  return is_steady_;
}

}  // namespace syncscope
