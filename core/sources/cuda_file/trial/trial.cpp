#include "core/sources/cuda_file/trial/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/device/watchdog.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/launch_setup.h"
#include "core/sources/cuda_file/parameter_names.h"
#include "core/sources/cuda_file/trial/call_probe.h"
#include "core/sources/cuda_file/trial/grid_trial.h"
#include "core/sources/cuda_file/trial/sensitivity.h"

namespace syncscope {
namespace {

class CaseTrial {
 public:
  CaseTrial(const TrialSubject& subject, Device& device, Stream& stream, const JobRequest& request)
      : subject_(subject),
        kernel_(subject.kernel),
        device_(device),
        stream_(stream),
        request_(request),
        tested_(subject.start),
        launch_(tested_.launch),
        seen_(tested_.seen) {
    for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
      const LaunchArgument& argument = launch_.arguments[i];
      // Sides that are all n cannot be told apart.
      const bool is_size = subject.used.arguments.at(argument.key) == kSizeAxis;
      if (is_count(i) && argument.number > 1)
        counts_.emplace(is_size ? kSizeAxis : argument.key, static_cast<Size>(argument.number));
    }
    likely_ = likely_lengths(counts_);
  }

  TestedLaunch run() {
    prepare_launch(subject_.loaded, stream_, launch_, request_.at);
    TrialBuffers trial_buffers(device_, stream_, subject_.loaded, launch_, make_slots(), request_);
    const Writes usual = choose_shape(trial_buffers);
    LengthTrial trial(trial_buffers, {launch_.shape, usual, likely_, kernel_.is_host}, seen_);
    const std::vector<Size> lengths = trial.run();
    try_unset_counts(trial);
    for (std::size_t i = 0; i < lengths.size(); ++i)
      size_buffer(trial_buffers, i, lengths[i], usual);
    if (kernel_.is_host) {
      require_fresh_addresses(trial_buffers, usual);
      choose_route(trial_buffers);
    }
    // Only a GPU's times are steady enough to tell, and a case that is only checked has none.
    if (seen_.doubt.empty() && request_.is_timed && device_.resident_threads() > 0 &&
        request_.watchdog)
      request_.watchdog->try_optional([&] { try_other_guesses(trial_buffers, usual); });
    if (!seen_.doubt.empty()) {
      seen_.launch = Launch::doubtful;
      launch_.bytes = launch_.flops = 0;
    }
    return tested_;
  }

 private:
  bool is_count(std::size_t parameter) const {
    const ValueType type = value_type_of(kernel_.parameters[parameter]);
    const std::string name = name_in_words(kernel_.parameters[parameter].name);
    return type.pointers == 0 && type.is_integer() && type.lanes == 1 && !names_a_tuning(name) &&
           !names_a_setting(name);
  }

  /// Nothing is known of a function's buffers, so they get room for the likely products.
  Size room_for(const Slot& slot) const {
    constexpr Size kModestRoom = 64 * kMi;
    const Size length = slot.argument.count;
    if (!slot.is_open && seen_.launch == Launch::given) return capped_product(length, 2) + 64 * kKi;
    Size room = capped_product(length, 4) + kMi;
    if (!slot.is_open || !kernel_.is_host) return room;
    for (const LikelyLength& candidate : likely_) {
      const auto earlier = seen_.lengths.find(slot.argument.key);
      const bool was_it = earlier != seen_.lengths.end() && earlier->second == candidate.text;
      const Size scalars = capped_product(candidate.value, slot.argument.lanes);
      if (was_it) return capped_product(scalars, 4) + kMi;
      if (scalars <= kModestRoom) room = std::max(room, scalars + scalars / 8 + kMi);
    }
    return counts_.empty() ? kModestRoom : room;
  }

  std::vector<Slot> make_slots() const {
    std::vector<Slot> slots;
    double bytes = 0;
    for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
      if (!launch_.arguments[i].fill) continue;
      Slot& slot = slots.emplace_back(Slot{i, launch_.arguments[i], 0,
                                           has_open_length(subject_.given, kernel_, i),
                                           value_type_of(kernel_.parameters[i]).is_const});
      slot.room = room_for(slot);
      bytes += static_cast<double>(slot.room) * static_cast<double>(size_of(slot.fill().scalar));
    }
    if (bytes < 256 * kMi) return slots;
    const double share =
        std::min(1.0, std::min(device_.free_memory().value() / 2, 16.0 * kGi) / bytes);
    for (Slot& slot : slots) {
      const Size least = slot.is_open && kernel_.is_host ? 0 : slot.argument.count;
      slot.room =
          std::max(static_cast<Size>(static_cast<double>(slot.room) * share), least + 64 * kKi);
    }
    return slots;
  }

  Writes choose_shape(TrialBuffers& trial_buffers) {
    LaunchShape& shape = launch_.shape;
    if (seen_.launch == Launch::given) {
      require_resident(subject_.loaded, shape, Status::failed);
      Writes writes = trial_buffers.run({shape});
      trial_buffers.learn_noise(shape, writes);
      return writes;
    }
    GridRequest grid_request{shape, kernel_, likely_, trimmed(subject_.given.grid).empty()};
    Extents& grid = grid_request.shape.grid;
    for (std::size_t axis = 0; grid_request.may_fix && axis < grid.size(); ++axis)
      grid.at(axis) = (grid.at(axis) + shape.cluster.at(axis) - 1) / shape.cluster.at(axis) *
                      shape.cluster.at(axis);
    if (shape.is_cooperative && grid_request.may_fix) {
      grid_request.most_blocks = subject_.loaded.resident_blocks(shape);
      grid[0] = static_cast<unsigned>(
          std::clamp<Size>(grid_request.most_blocks / grid[1] / grid[2], 1, grid[0]));
    }
    require_resident(subject_.loaded, grid_request.shape, Status::failed);
    const GridResult result = try_grid(trial_buffers, grid_request);
    const bool was_cut = shape.is_cooperative && grid[0] < shape.grid[0];
    const bool is_whole =
        result.doubt.empty() &&
        (result.writes.empty() || std::ranges::max(result.writes, {}, &Changes::end).end !=
                                      product_of(grid) * product_of(shape.block));
    // Fewer blocks do for a kernel that strides, and for no other.
    if (was_cut && !is_whole) require_resident(subject_.loaded, shape, Status::unsupported);
    shape = result.shape;
    if (seen_.doubt.empty()) seen_.doubt = result.doubt;
    seen_.fix = result.fix;
    return result.writes;
  }

  void try_unset_counts(LengthTrial& trial) {
    std::vector<std::string> unset;
    for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
      const std::string& key = launch_.arguments[i].key;
      const std::string name = name_in_words(key);
      // A count of blocks is tuning, but one block may do only part of the work.
      const bool counts = is_count(i) || (has_any_word(name, {"block"}) &&
                                          value_type_of(kernel_.parameters[i]).is_integer());
      if (counts && !names_a_pitch(name) && subject_.used.arguments.at(key) == "1" &&
          given_text(subject_.given, kernel_, i).empty() && trial.goes_further_with(i))
        unset.push_back(key);
    }
    if (unset.empty()) return;
    seen_.doubt = join(
        {fmt::format("{} {} not given and defaulted to 1, but the amount of work depends on {}.",
                     format_list(unset), unset.size() == 1 ? "was" : "were",
                     unset.size() == 1 ? "it" : "them"),
         seen_.doubt},
        " ");
    seen_.command = fmt::format("give {} with --axis or --arg", format_list(unset));
  }

  void require_fresh_addresses(TrialBuffers& trial_buffers, const Writes& usual) const {
    if (!trial_buffers.keeps_addresses(launch_.shape, usual)) return;
    // What it kept is about to be freed, so this process cannot call it again.
    throw PointError(Status::failed,
                     "it keeps an address from an earlier call, as a tensor map, a plan or a graph "
                     "does, so it cannot be given other buffers; capture its kernel instead",
                     PointError::Reach::device);
  }

  void try_other_guesses(TrialBuffers& trial_buffers, const Writes& usual) {
    const LaunchProbe probe{
        launch_.shape, trial_buffers.time({launch_.shape}),
        [&](const Variation& variation) { return trial_buffers.time(variation); },
        [&](const LaunchShape& shape) {
          // A few may have the value that they had.
          return std::ranges::equal(
              trial_buffers.run({shape}), usual, [](const Changes& a, const Changes& b) {
                return std::min(a.count, b.count) >= std::max(a.count, b.count) / 10 * 9;
              });
        }};
    std::vector<std::pair<std::size_t, Size>> made_up;
    for (std::size_t i = 0; i < trial_buffers.slots().size(); ++i) {
      const std::size_t parameter = trial_buffers.slots()[i].parameter;
      const LaunchArgument& argument = launch_.arguments[parameter];
      if ((usual[i].end == 0 || argument.is_restored) && !argument.is_on_host &&
          split_buffer_text(given_text(subject_.given, kernel_, parameter)).fill.empty())
        made_up.emplace_back(i, argument.count);
    }
    if (const ValueDoubt doubt = doubt_of_values(probe, trial_buffers.slots(), made_up);
        !doubt.evidence.empty()) {
      seen_.doubt = doubt.evidence;
      seen_.command = fmt::format(
          "capture it, or give {} a fill with --arg, such as index(n), sorted, offsets(32) or a "
          ".npy file",
          doubt.buffer);
      return;
    }
    const LaunchShape& shape = launch_.shape;
    if (seen_.launch == Launch::given ||
        !trimmed(subject_.given.block + subject_.given.blocks).empty() ||
        request_.at.contains(kBlockAxis) || shape.is_cooperative || product_of(shape.cluster) > 1)
      return;
    // A larger block could overrun shared memory that was sized for this one.
    const bool has_shared = kernel_.shared.count + shape.shared.count > 0;
    seen_.doubt = doubt_of_block(
        probe, has_shared ? product_of(shape.block) : subject_.loaded.most_threads());
  }

  void size_buffer(TrialBuffers& trial_buffers, std::size_t index, Size length,
                   const Writes& usual) {
    const Slot& slot = trial_buffers.slots()[index];
    LaunchArgument& argument = launch_.arguments[slot.parameter];
    const Size written = tested_.written[slot.parameter] = usual[index].end;
    argument.count = length;
    argument.is_on_host = slot.argument.is_on_host;
    argument.is_restored =
        written > 0 && trial_buffers.is_affected({launch_.shape, {{index, 0, written}}}, usual);
    if (argument.is_on_host) seen_.on_host.push_back(argument.key);
    if (argument.is_restored) seen_.restored.push_back(argument.key);
  }

  void choose_route(TrialBuffers& trial_buffers) {
    const bool takes_stream = std::ranges::any_of(
        kernel_.parameters,
        [](const KernelParameter& one) { return value_type_of(one).is_handle; });
    const Watchdog::Watch watch(request_.watchdog, std::chrono::seconds(30));
    const CallRouting routing = probe_call(trial_buffers, device_, stream_, takes_stream, seen_);
    launch_.shape.route = routing.route;
    tested_.pieces = routing.pieces;
  }

  const TrialSubject& subject_;
  const KernelInfo& kernel_;
  Device& device_;
  Stream& stream_;
  const JobRequest& request_;
  TestedLaunch tested_;
  KernelLaunch& launch_;
  TrialResult& seen_;
  std::multimap<std::string, Size> counts_;
  std::vector<LikelyLength> likely_;
};

}  // namespace

TestedLaunch run_trial(const TrialSubject& subject, Device& device, Stream& stream,
                       const JobRequest& request) {
  return CaseTrial(subject, device, stream, request).run();
}

}  // namespace syncscope
