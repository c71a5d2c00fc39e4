#include "core/sources/cuda_file/kernel_workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/axis_use.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/kernel_job.h"
#include "core/sources/cuda_file/launch_findings.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

/// The buffers that it only reads and that hold zeros, if they are most of what it reads.
std::vector<std::string> zero_inputs_of(const TestedLaunch& tested) {
  std::vector<std::string> names;
  Bytes zeros;
  Bytes all;
  for (const auto& [index, written] : tested.written) {
    const LaunchArgument& argument = tested.launch.arguments[index];
    const ElementFill fill = argument.fill.value_or(ElementFill{});
    if (written > 0 || !is_real(fill.scalar)) continue;
    all = all + argument.bytes();
    if (argument.file || fill.kind != FillKind::constant || fill.value != 0) continue;
    zeros = zeros + argument.bytes();
    names.push_back(argument.key);
  }
  return zeros * 2 >= all ? names : std::vector<std::string>();
}

}  // namespace

KernelInstance::KernelInstance(const KernelChoice& given,
                               std::shared_ptr<const CompiledFile> compiled, KernelInfo found,
                               const Vocabulary& axes)
    : file(std::move(compiled)),
      kernel(std::move(found)),
      used(with_guesses(given, kernel, axes)),
      rule(used, kernel, axes) {}

KernelWorkload::KernelWorkload(WorkloadInfo info, KernelChoice choice, KernelInstances instances,
                               const Space& space, int multiprocessors)
    : info_(std::move(info)),
      given_(std::move(choice)),
      instances_(std::move(instances)),
      example_(example_of(space.vocabulary())),
      multiprocessors_(multiprocessors) {
  info_.family = kUserCodeFamily;
  info_.size_unit = "size";
  const KernelInstance* const first = first_instance();
  const LaunchRule::Reads reads = first ? first->rule.reads() : LaunchRule::Reads();
  roles_ = roles_of(reads, instances_.axes, space);
  if (!first) return;
  for (const auto& [axis, value] : instances_.built.begin()->first) example_[axis] = value;
  example_.erase(kBlockAxis);
  sizes_ = first->used.sizes;
  doubt_ = doubt_about(given_, roles_, instances_.axes, space);
  info_.description = signature_of(first->kernel) + " in " + first->file->listing.file;
  info_.limit = likely_limit();
  // A grid that counts its blocks by their size suits any block.
  const bool guesses_block =
      trimmed(given_.block + given_.blocks).empty() && !space.has(kBlockAxis) &&
      std::ranges::none_of(reads.grid,
                           [](const std::string& name) { return name.starts_with("block"); });
  if (!given_.is_call && (trimmed(given_.grid).empty() || guesses_block))
    info_.launch = doubt_.empty() ? Launch::guessed : Launch::doubtful;
}

void KernelWorkload::copy_axes_of(const KernelWorkload& other) {
  sizes_ = other.sizes_;
  for (const auto& [axis, role] : other.roles_) {
    if (role != Role::tuning) roles_.emplace(axis, role);
  }
}

const KernelInstance* KernelWorkload::first_instance() const {
  return instances_.built.empty() ? nullptr : &instances_.built.begin()->second;
}

Coordinates KernelWorkload::compiled_part_of(Coordinates at) const {
  std::erase_if(at, [&](const auto& entry) { return !instances_.axes.contains(entry.first); });
  return at;
}

const KernelInstance& KernelWorkload::instance_at(const Coordinates& at) const {
  const Coordinates compiled = compiled_part_of(at);
  if (const auto found = instances_.built.find(compiled); found != instances_.built.end())
    return found->second;
  const auto failure = instances_.failures.find(compiled);
  throw PointError(Status::failed, failure != instances_.failures.end()
                                       ? failure->second
                                       : "it was not compiled for " + format_coordinates(compiled));
}

Limit KernelWorkload::likely_limit() const {
  // About where a GPU's memory and its FP32 units keep pace with each other.
  constexpr double kFlopsPerByte = 16;
  Coordinates at = example_;
  for (const auto& [axis, role] : roles_) {
    if (role != Role::tuning && at[axis].is_size() && !instances_.axes.contains(axis))
      at[axis] = 4096;
  }
  const Work large = KernelWorkload::work(at);
  if (large.bytes > 0 && large.flops < large.bytes * kFlopsPerByte) return Limit::memory;
  for (const auto& [where, instance] : instances_.built) {
    for (const KernelParameter& parameter : instance.kernel.parameters) {
      const Scalar scalar = value_type_of(parameter).scalar.value_or(Scalar::f32);
      if (is_real(scalar) && scalar != Scalar::f32) return Limit::none;
    }
  }
  return large.flops > 0 ? Limit::fp32 : Limit::none;
}

Coordinates KernelWorkload::case_matching(const Coordinates& theirs) const {
  Coordinates at = example_;
  for (const auto& [axis, value] : theirs) {
    if (roles_.contains(axis) || (axis == kBlockAxis && !given_.blocks.empty())) at[axis] = value;
  }
  return at;
}

AxisRoles KernelWorkload::axes_in(const Space& space) const {
  space.require_sizes(kBlockAxis, 1, kMostBlockThreads, "a block");
  if (given_.is_call && space.has(kBlockAxis) && first_instance() &&
      !first_instance()->rule.reads().block.contains(kBlockAxis)) {
    AxisRoles others = roles_;
    others.erase(kBlockAxis);
    return others;
  }
  if (trimmed(given_.blocks).empty()) return roles_;
  if (space.has(kBlockAxis))
    throw InputError("axis block: it is given twice, as an axis and as blocks.");
  AxisRoles roles = roles_;
  roles[kBlockAxis] = Role::tuning;
  return roles;
}

std::vector<AxisGroup> KernelWorkload::built_in_axes(const DeviceInfo& /*device*/) const {
  if (trimmed(given_.blocks).empty()) return {};
  return {axis_of_sizes(kBlockAxis, parse_sizes(given_.blocks, "blocks"))};
}

Work KernelWorkload::work(const Coordinates& at) const {
  try {
    const KernelLaunch launch = launch_at(at);
    Work work{launch.bytes, launch.flops};
    for (const LaunchArgument& argument : launch.arguments)
      work.footprint = work.footprint + buffer_stride(argument.bytes());
    return work;
  } catch (const PointError&) {
    return {};  // Preparing this case fails, and says why.
  }
}

Bytes KernelWorkload::device_memory(const Coordinates& at) const {
  // A guess at a function's lengths may be far too long.
  return given_.is_call && !tested_launch_at(at) ? Bytes{} : work(at).footprint;
}

const TestedLaunch* KernelWorkload::tested_launch_at(const Coordinates& at) const {
  const auto found = tested_.find(at);
  return found != tested_.end() ? &found->second : nullptr;
}

Launch KernelWorkload::launch_of(const Coordinates& at) const {
  return tested_launch_at(at) ? tested_launch_at(at)->seen.launch : info_.launch;
}

/// The file's own launch if there is a way to it, and else this one with what it lacks.
std::string KernelWorkload::suggested_command(const KernelInstance& instance,
                                              const std::string& lacking) const {
  const std::string flags = flags_for_real_launch(instance.kernel, instance.file->listing);
  return flags.empty() ? lacking : "run `" + sweep_command(given_.source, flags) + "`";
}

const TrialResult* KernelWorkload::run_test_launches(Device& device, Stream& stream,
                                                     const JobRequest& request) const try {
  if (const TestedLaunch* const known = tested_launch_at(request.at)) return &known->seen;
  const KernelInstance& instance = instance_at(request.at);
  const auto loaded = load(device, request.at);
  Coordinates shape = request.at;
  std::erase_if(shape, [&](const auto& axis) {
    return !roles_.contains(axis.first) || roles_.at(axis.first) != Role::shape;
  });
  std::map<std::string, std::string>& lengths = last_lengths_[shape];
  TestedLaunch start;
  start.launch = launch_at(request.at);
  start.seen.launch = info_.launch;
  start.seen.doubt = doubt_;
  start.seen.lengths = lengths;
  TestedLaunch tested =
      run_trial({given_, instance.used, instance.kernel, *loaded, start}, device, stream, request);
  TrialResult& seen = tested.seen;
  seen.zeros = zero_inputs_of(tested);
  for (const auto& [index, written] : tested.written) {
    const LaunchArgument& argument = tested.launch.arguments[index];
    // A callable that is its reference gives it its own.
    if ((written == 0 || argument.is_restored) && !argument.file &&
        !(reference() && is_python(reference()->given())))
      seen.made_up.push_back(argument.key);
  }
  if (!seen.doubt.empty()) seen.command = suggested_command(instance, seen.command);
  // A length that was only just passed is searched for again, so that each case says so.
  lengths = seen.lengths;
  if (!seen.overruns.empty()) lengths.clear();
  return &tested_.emplace(request.at, std::move(tested)).first->second.seen;
} catch (const PointError& error) {
  const KernelInstance& instance = instance_at(request.at);
  const std::string flags = flags_for_real_launch(instance.kernel, instance.file->listing);
  if ((info_.launch == Launch::given && !given_.is_call) || flags.empty() ||
      error.status() != Status::failed)
    throw;
  throw error.with_note(
      fmt::format("{}; its {}, so try {} to launch it as the file does", error.what(),
                  given_.is_call ? "inputs were made up" : "launch was guessed", flags));
}

void KernelWorkload::introduce(Device& device, const std::vector<Coordinates>& cases,
                               const Emit& emit) const {
  if (!first_instance()) return;
  emit(*instances_.listing);
  for (Finding& finding : launch_findings(*this, device, cases)) emit(std::move(finding));
}

std::string KernelWorkload::unsupported_on(const DeviceInfo& device) const {
  return device.is_gpu ? "" : "a CUDA kernel needs a GPU";
}

std::unique_ptr<UserJob> KernelWorkload::make_job(const Site& site) const {
  if (const TestedLaunch* const tested = tested_launch_at(site.request.at);
      tested && tested->seen.is_idle)
    throw PointError(Status::failed, kNoGpuWork);
  return std::make_unique<KernelJob>(*this, site);
}

std::unique_ptr<Instance> KernelWorkload::instantiate(const Site& site, std::uint32_t seed) const {
  run_test_launches(site.device, site.stream, site.request);
  return std::make_unique<KernelJob>(*this, site, seed);
}

bool KernelWorkload::does_whole_work(const Site& site) const {
  return run_test_launches(site.device, site.stream, site.request)->launch != Launch::doubtful;
}

std::optional<double> KernelWorkload::tolerance_at(const Coordinates& at) const {
  return instance_at(at).rule.tolerance();
}

KernelLaunch KernelWorkload::launch_at(const Coordinates& at) const {
  if (const TestedLaunch* const tested = tested_launch_at(at)) return tested->launch;
  try {
    Coordinates values = at;
    for (const char* name : kMultiprocessorNames) values.try_emplace(name, multiprocessors_);
    KernelLaunch launch = instance_at(at).rule.at(values);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      if (auto& fill = launch.arguments[i].fill) fill->seed = seed_of(i);
    }
    return launch;
  } catch (const InputError& error) {
    throw as_point_failure(error);
  }
}

std::unique_ptr<LoadedKernel> KernelWorkload::load(Device& device, const Coordinates& at) const {
  const KernelInstance& instance = instance_at(at);
  if (given_.is_call) return device.load_function(instance.file->cubin, instance.kernel.symbol);
  return device.load_kernel(instance.file->cubin, instance.kernel.symbol);
}

}  // namespace syncscope
