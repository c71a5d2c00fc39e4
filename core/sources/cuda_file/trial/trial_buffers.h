#pragma once

#include "core/device/workload.h"
#include "core/sources/cuda_file/guarded_buffer.h"

namespace syncscope {

/// A buffer with room to spare, so that a launch can go past its length and be seen to.
struct Slot {
  std::size_t parameter = 0;
  LaunchArgument argument;
  Size room = 0;         ///< In scalars, as are all lengths and offsets in a trial.
  bool is_open = false;  ///< The user left its length out.
  bool is_const = false;

  ElementFill fill() const { return argument.fill.value_or(ElementFill{}); }
  bool may_hold_any_real() const;
};

/// A stretch of a slot that holds other values than its fill.
struct Poison {
  std::size_t slot = 0;
  Size first = 0;
  Size end = 0;
  /// Huge values could derail code that does read them, so most poison is only other values.
  bool is_strong = false;
  std::optional<ElementFill> fill;  ///< These values, in place of any.
};

struct Variation {
  LaunchShape shape;
  std::vector<Poison> poisons;
  std::optional<std::size_t> doubled;  ///< An integer parameter that is 2 in place of 1.
};

/// What one launch changed in each slot.
using Writes = std::vector<Changes>;

/// So many that other inputs are sure to change some of them.
bool has_many_results(const Writes& writes);

/// One case of a user's code, to be launched in several ways on fresh inputs. It throws PointError.
class TrialBuffers {
 public:
  TrialBuffers(Device& device, Stream& stream, LoadedKernel& kernel, const KernelLaunch& launch,
               std::vector<Slot> slots, JobRequest request);

  const std::vector<Slot>& slots() const { return slots_; }
  const LoadedKernel& code() const { return kernel_; }

  Writes run(const Variation& variation);
  /// Whether poison changes what a launch leaves where it wrote `usual`.
  bool is_affected(Variation variation, const Writes& usual);
  /// Whether two launches wrote the same, as far as the code ever does.
  bool are_alike(const Writes& a, const Writes& b) const;
  /// Launches again, to learn how far the results vary by themselves, as atomic sums do.
  void learn_noise(const LaunchShape& shape, const Writes& first);

  /// The least of a few launches' times, by events.
  Duration time(const Variation& variation);
  /// Whether a function goes on using the addresses of an earlier call.
  bool keeps_addresses(const LaunchShape& shape, const Writes& usual);

  void refill();
  /// It neither fills nor waits.
  void launch(Stream& stream, const LaunchShape& shape);

 private:
  struct Memory {
    std::unique_ptr<Buffer> buffer;
    bool needs_refill = true;
    std::uint64_t file_hash = 0;

    Size shift = 0;
    std::byte* data() const { return buffer->data() + kGuardZone.count + shift; }
  };

  void allocate(std::size_t slot);
  bool move_to_host(const std::byte* address);
  void point_at(std::size_t slot);
  void set_inputs(const Variation& variation);
  void launch_and_wait(const Variation& variation);
  Writes survey(const Writes* within);
  bool is_alike(std::size_t slot, const Changes& a, const Changes& b, bool may_be_exact) const;

  Device& device_;
  Stream& stream_;
  LoadedKernel& kernel_;
  JobRequest request_;
  std::vector<LaunchArgument> arguments_;
  std::vector<Slot> slots_;
  std::vector<Memory> memory_;
  bool is_steady_ = true;
  double noise_ = 0;
};

}  // namespace syncscope
