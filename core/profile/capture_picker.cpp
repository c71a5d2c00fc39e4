#include "core/profile/capture_picker.h"

#include <bit>

#include "core/device/loaded_kernel.h"
#include "core/model/kernel_names.h"
#include "core/model/symbols.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostCaptureAttempts = 8;

/// A report's name, such as "scale [float]", exists only afterwards. Here its start stands for it.
bool may_pick(const std::vector<std::string>& patterns, const std::string& full_name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const bool is_shortened = pattern.find(" [") != pattern.npos || pattern.ends_with("…>");
    return kernel_matches(pattern, full_name) ||
           (is_shortened &&
            kernel_matches(pattern.substr(0, pattern.find_first_of(" <")), full_name));
  });
}

/// 1 to 8, and then 12, 16, 24, 32 and so on.
bool is_sampled_count(std::size_t count) {
  return count <= 8 || std::has_single_bit(count) ||
         (count % 3 == 0 && std::has_single_bit(count / 3));
}

}  // namespace

CapturePicker::CapturePicker(const Plan& plan)
    : saved_(plan.audit.capture),
      // Among all of a program's kernels, most of it would go to those that do not matter.
      extra_time_(
          std::chrono::milliseconds(plan.replays() && plan.audit.replayed.empty() ? 250 : 2000)) {
  if (plan.replays()) replayed_ = plan.audit.replayed;
}

std::size_t CapturePicker::id_of(const std::string& symbol) {
  const auto [known, is_new] = ids_.emplace(symbol, kernels_.size());
  if (!is_new) return known->second;
  const std::string name = demangled(symbol.c_str());
  Kernel& kernel = kernels_.emplace_back();
  if (is_collective(name)) return known->second;
  kernel.is_saved = may_pick(saved_.patterns, name);
  kernel.is_replayed = replayed_ && (replayed_->empty() || may_pick(*replayed_, name));
  return known->second;
}

bool CapturePicker::needs_site(std::size_t kernel) const {
  return kernels_[kernel].is_saved && !saved_.line.empty();
}

/// Whether the kernel's latest launch is the one with the index or of the step that was asked for.
bool CapturePicker::is_named(std::size_t id) {
  Kernel& kernel = kernels_[id];
  if (saved_.step == 0) return kernel.count == saved_.launch;
  // A step's length is not sure until the end, so each estimate of it gets a capture.
  return kernel.count == (saved_.step - 1) * steps_.launches_of(id) + 1 &&
         kernel.step_attempts++ < kMostCaptureAttempts;
}

/// A kernel may have a new shape at each launch. Beyond the first few, only those count that are
/// larger or that recur.
bool CapturePicker::admits_group(Kernel& kernel, const Group& group, const Shape& shape) {
  constexpr std::size_t kFirstGroups = 16;
  constexpr std::size_t kMostGroups = 64;
  const Size blocks = product_of(shape.grid);
  if (kernel.groups_taken >= kFirstGroups && blocks < kernel.most_blocks / 2 * 3 &&
      (group.count < 8 || kernel.groups_taken >= kMostGroups))
    return false;
  ++kernel.groups_taken;
  kernel.most_blocks = std::max(kernel.most_blocks, blocks);
  return true;
}

std::optional<CapturePicker::Pick> CapturePicker::count(std::size_t id, const Shape& shape,
                                                        std::uint32_t site) {
  Kernel& kernel = kernels_[id];
  if (saved_.step > 0) steps_.add(id);
  ++kernel.count;
  Pick pick{id, {shape, site}, kernel.count};
  const bool has_number = saved_.launch > 0 || saved_.step > 0;
  if (kernel.is_saved && has_number && is_named(id)) return pick;
  const bool is_saved = kernel.is_saved && !has_number &&
                        (saved_.grid.empty() || saved_.grid == format_extents(shape.grid, "x"));
  if (!is_saved && !kernel.is_replayed) return std::nullopt;

  Group& group = kernel.groups[pick.group];
  ++group.count;
  pick.is_extra = group.is_taken;
  if (group.failures >= kMostCaptureAttempts ||
      (pick.is_extra ? !is_sampled_count(group.count) || !has_time_for(pick)
                     : !admits_group(kernel, group, shape)))
    return std::nullopt;
  group.is_taken = true;
  return pick;
}

void CapturePicker::note_pause(const Pick& pick, Duration length) {
  if (pick.is_extra) extra_time_ -= length;
}

void CapturePicker::try_again(const Pick& pick) {
  Kernel& kernel = kernels_[pick.kernel];
  Group& group = kernel.groups[pick.group];
  ++group.failures;
  if (!pick.is_extra && std::exchange(group.is_taken, false)) --kernel.groups_taken;
}

}  // namespace syncscope::trace
