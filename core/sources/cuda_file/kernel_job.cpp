#include "core/sources/cuda_file/kernel_job.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <span>
#include <utility>

#include "core/device/watchdog.h"
#include "core/sources/cuda_file/launch_setup.h"

namespace syncscope {

KernelJob::KernelJob(const KernelWorkload& workload, const Site& site, std::uint32_t seed)
    : workload_(workload),
      site_(site),
      launch_(workload.launch_at(site.request.at)),
      kernel_(workload.load(site.device, site.request.at)) {
  const JobRequest& request = site.request;
  prepare_launch(*kernel_, site.stream, launch_, request.at);
  if (const TestedLaunch* const tested = workload.tested_launch_at(request.at);
      tested && kernel_->is_host_code()) {
    if (launch_.shape.route != Route::given_stream) default_stream_ = site.device.default_stream();
    traits_ = {default_stream_.get(), tested->seen.waits, tested->pieces};
  }
  traits_.works_in_place = std::ranges::any_of(launch_.arguments, &LaunchArgument::is_restored);
  for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
    throw_if_stopped(request.stop);
    LaunchArgument& argument = launch_.arguments[i];
    if (argument.fill) {
      argument.fill->seed += seed * 0x1000;
      buffers_.try_emplace(i, site.device, argument, request.copies)
          .first->second.fill(*kernel_, site.stream);
      argument.value.resize(sizeof(void*));
    }
    values_.push_back(argument.value.data());
  }
  use_copy(0);
}

void KernelJob::use_copy(Size copy) {
  copy_ = copy;
  for (const auto& [index, buffer] : buffers_) {
    const std::byte* const address = buffer.data(copy);
    std::memcpy(values_[index], &address, sizeof address);
  }
}

void KernelJob::launch(Stream& stream) {
  kernel_->launch(stream, launch_.shape, values_.data());
  last_copy_ = copy_;
  if (traits_.works_in_place) overwritten_copies_.insert(copy_);
  if (site_.request.copies > 1) use_copy((copy_ + 1) % site_.request.copies);
}

void KernelJob::refill(Stream& stream, Size copy) {
  for (const auto& [index, buffer] : buffers_) {
    if (!buffer.argument().is_restored) continue;
    if (const auto kept = kept_.find(index); kept != kept_.end()) {
      stream.copy(buffer.data(copy), kept->second.view.data, kept->second.bytes());
    } else {
      fill_argument_buffer(*kernel_, stream, buffer.data(copy), buffer.argument());
    }
  }
}

void KernelJob::restore(Stream& stream) {
  if (overwritten_copies_.empty()) return;
  // The copies just used, and not the next, which would then be in the cache.
  for (const Size copy : std::exchange(overwritten_copies_, {})) refill(stream, copy);
  stream.synchronize();
}

void KernelJob::keep_values() {
  ArrayTools tools(site_.device, site_.stream);
  for (const auto& [index, buffer] : buffers_) {
    const Array first = open(buffer_index(launch_, index));
    if (buffer.argument().is_restored) kept_[index] = tools.copy_of(first);
    for (Size copy = 1; copy < site_.request.copies; ++copy)
      site_.stream.copy(buffer.data(copy), first.view.data, first.bytes());
  }
  tools.wait();
}

std::optional<GridSize> KernelJob::grid_size() const {
  if (kernel_->is_host_code()) return std::nullopt;
  const LaunchShape& shape = launch_.shape;
  return GridSize{product_of(shape.grid), product_of(shape.block), kernel_->resident_blocks(shape)};
}

Array KernelJob::open(std::size_t index) {
  const auto& [parameter, buffer] =
      *std::next(buffers_.begin(), static_cast<std::ptrdiff_t>(index));
  const LaunchArgument& argument = buffer.argument();
  const Scalar scalar = argument.fill.value_or(ElementFill{}).scalar;
  const TestedLaunch* const tested = workload_.tested_launch_at(site_.request.at);
  return {.name = argument.key,
          .view = {scalar, buffer.data(), argument.count},
          .is_on_device = true,
          .digits = digits_of(scalar),
          .lanes = argument.lanes,
          .is_output = tested && tested->written.at(parameter) > 0 && !argument.is_restored};
}

Duration KernelJob::launch_and_wait(Stream& stream) {
  use_copy(0);
  const Duration time = launch_within_limit(site_, stream);
  check_afterwards(stream);
  return time;
}

void KernelJob::run(std::optional<std::uint32_t> /*seed*/) {
  launch_and_wait(stream_or(site_.stream));
}

CheckResult KernelJob::check(Stream& stream) {
  restore(stream);
  return {launch_and_wait(stream)};
}

void KernelJob::check_afterwards(Stream& stream) {
  for (const auto& [index, buffer] : buffers_) buffer.require_intact_zones(stream);
}

std::size_t buffer_index(const KernelLaunch& launch, std::size_t parameter) {
  return static_cast<std::size_t>(
      std::ranges::count_if(std::span(launch.arguments).first(parameter),
                            [](const LaunchArgument& one) { return one.fill.has_value(); }));
}

}  // namespace syncscope
