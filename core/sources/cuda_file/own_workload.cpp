#include "core/sources/cuda_file/own_workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/own_job.h"

namespace syncscope {
namespace {

std::vector<std::size_t> pointer_indices(const KernelInfo& kernel) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (value_type_of(kernel.parameters[i]).pointers > 0) indices.push_back(i);
  }
  return indices;
}

/// By name where one kernel has all the other's names, and otherwise in order.
std::map<std::size_t, std::size_t> pair_pointers(const KernelInfo& ours, const KernelInfo& theirs) {
  const std::vector<std::size_t> a = pointer_indices(ours);
  const std::vector<std::size_t> b = pointer_indices(theirs);
  std::map<std::size_t, std::size_t> pairs;
  for (const std::size_t i : a) {
    for (const std::size_t j : b) {
      if (argument_key(ours, i) == argument_key(theirs, j)) pairs[i] = j;
    }
  }
  if (pairs.size() == std::min(a.size(), b.size())) return pairs;
  pairs.clear();
  for (std::size_t i = 0; a.size() == b.size() && i < a.size(); ++i) pairs[a[i]] = b[i];
  return pairs;
}

}  // namespace

OwnWorkload::OwnWorkload(std::string name, KernelChoice choice,
                         std::shared_ptr<const CompiledFile> file, const KernelInfo& kernel)
    : given_(std::move(choice)),
      used_(with_guesses(given_, kernel)),
      file_(std::move(file)),
      kernel_(kernel),
      rule_(used_, kernel),
      info_{.name = name,
            .title = std::move(name),
            .family = kOwnFamily,
            .description = signature_of(kernel) + " in " + file_->listing.file,
            .size_unit = "size",
            .limit = likely_limit()} {}

Limit OwnWorkload::likely_limit() const {
  // About where a GPU's memory and its FP32 units keep pace with each other.
  constexpr double kFlopsPerByte = 16;
  const Work large = OwnWorkload::work(4096);
  if (large.bytes > 0 && large.flops < large.bytes * kFlopsPerByte) return Limit::memory;
  const auto is_other_real = [](const KernelParameter& parameter) {
    const Scalar scalar = value_type_of(parameter).scalar.value_or(Scalar::f32);
    return is_real(scalar) && scalar != Scalar::f32;
  };
  const bool is_fp32 = large.flops > 0 && std::ranges::none_of(kernel_.parameters, is_other_real);
  return is_fp32 ? Limit::fp32 : Limit::none;
}

void OwnWorkload::compare_with(const OwnWorkload& reference) {
  reference_ = &reference;
  counterparts_ = pair_pointers(kernel_, reference.kernel_);
  bool has_output = false;
  bool types_agree = true;
  for (const auto& [ours, theirs] : counterparts_) {
    const ValueType type = value_type_of(reference.kernel_.parameters[theirs]);
    has_output = has_output || !type.is_const;
    types_agree = types_agree && type.scalar == value_type_of(kernel_.parameters[ours]).scalar;
  }
  if (has_output && types_agree) return;
  throw InputError(fmt::format(
      "reference: {} and {} cannot be compared. They need pointers to the same types, with the "
      "same names or in the same order, and one that is not const.",
      signature_of(kernel_), signature_of(reference.kernel_)));
}

Work OwnWorkload::work(Size size) const {
  try {
    const OwnLaunch launch = rule_.at(size);
    Work work{launch.bytes, launch.flops};
    for (const LaunchArgument& argument : launch.arguments)
      work.footprint = work.footprint + buffer_stride(argument.bytes());
    return work;
  } catch (const InputError&) {
    return {};  // Preparing this size fails, and says why.
  }
}

std::vector<Parameters> OwnWorkload::variants(const DeviceInfo& /*device*/) const {
  std::vector<Parameters> blocks;
  for (const Size threads : rule_.blocks()) blocks.push_back({{"block", threads}});
  if (blocks.empty()) blocks.emplace_back();
  return blocks;
}

std::string OwnWorkload::unsupported_on(const DeviceInfo& device) const {
  return device.is_gpu ? "" : "a CUDA kernel needs a GPU";
}

std::unique_ptr<Job> OwnWorkload::prepare(Device& device, Stream& stream, BufferPool& /*pool*/,
                                          const JobRequest& request) const {
  return std::make_unique<OwnJob>(*this, device, stream, request);
}

std::uint32_t OwnWorkload::seed_of(std::size_t parameter) const {
  if (!reference_) return static_cast<std::uint32_t>(parameter + 1);
  const auto theirs = counterparts_.find(parameter);
  return theirs != counterparts_.end() ? reference_->seed_of(theirs->second)
                                       : static_cast<std::uint32_t>(parameter + 0x4000);
}

OwnLaunch OwnWorkload::launch_at(Size size, const Parameters& parameters) const {
  std::optional<Size> threads;
  if (const auto block = parameters.find("block"); block != parameters.end())
    threads = static_cast<Size>(block->second);
  try {
    OwnLaunch launch = rule_.at(size, threads);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      if (auto& fill = launch.arguments[i].fill) fill->seed = seed_of(i);
    }
    return launch;
  } catch (const InputError& error) {
    const std::string sentence = error.what();
    throw PointError(Status::failed, sentence.substr(0, sentence.size() - 1));
  }
}

std::unique_ptr<LoadedKernel> OwnWorkload::load(Device& device) const {
  return device.load_kernel(file_->cubin, kernel_.symbol);
}

}  // namespace syncscope
