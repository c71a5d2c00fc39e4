#include "core/sources/cuda_file/own_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/device/watchdog.h"
#include "core/sources/cuda_file/output_comparison.h"

namespace syncscope {

OwnJob::OwnJob(const OwnWorkload& workload, Device& device, Stream& stream, JobRequest request)
    : workload_(workload),
      device_(device),
      request_(std::move(request)),
      launch_(workload.launch_at(request_.at)),
      kernel_(workload.load(device, request_.at)) {
  if (const Size threads = product_of(launch_.shape.block); threads > kernel_->most_threads()) {
    // In a list of block sizes, one that is too large is no mistake.
    throw PointError(request_.at.contains(kBlockAxis) ? Status::unsupported : Status::failed,
                     fmt::format("its block has {} threads, and this kernel can have at most {}",
                                 threads, kernel_->most_threads()));
  }
  kernel_->configure(launch_.shape);
  for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
    throw_if_stopped(request_.stop);
    LaunchArgument& argument = launch_.arguments[i];
    if (argument.fill) {
      buffers_.try_emplace(i, device, argument, request_.copies)
          .first->second.fill(*kernel_, stream);
      argument.value.resize(sizeof(void*));
    }
    values_.push_back(argument.value.data());
  }
  use_copy(0);
}

void OwnJob::use_copy(Size copy) {
  copy_ = copy;
  for (const auto& [index, buffer] : buffers_) {
    const std::byte* const address = buffer.data(copy);
    std::memcpy(values_[index], &address, sizeof address);
  }
}

void OwnJob::launch(Stream& stream) {
  launched_ = true;
  kernel_->launch(stream, launch_.shape, values_.data());
  if (request_.copies > 1) use_copy((copy_ + 1) % request_.copies);
}

Duration OwnJob::launch_on_fresh_inputs(Stream& stream) {
  for (auto& [index, buffer] : buffers_) {
    if (launched_) buffer.fill(*kernel_, stream);
  }
  use_copy(0);
  const Duration time = host_time_of(device_, [&] {
    const Watchdog::Watch watch(request_.watchdog);
    launch(stream);
    stream.synchronize();
  });
  if (request_.watchdog && time > request_.watchdog->limit()) throw request_.watchdog->overrun();
  check_afterwards(stream);
  return time;
}

double OwnJob::compare_with(const OwnWorkload& reference, Stream& stream) {
  const std::string& name = reference.info().name;
  JobRequest request = request_;
  request.copies = 1;
  request.at = reference.place_beside(request_.at);
  std::optional<OwnJob> right;
  try {
    right.emplace(reference, device_, stream, request).launch_on_fresh_inputs(stream);
  } catch (const PointError& error) {
    throw PointError(error.status(), fmt::format("{} (in its reference, {})", error.what(), name),
                     error.ends_run() ? PointError::Reach::device : PointError::Reach::point);
  }
  std::vector<std::pair<const GuardedBuffer*, const GuardedBuffer*>> outputs;
  for (const auto& [ours, theirs] : workload_.counterparts()) {
    const auto actual = buffers_.find(ours);
    const auto expected = right->buffers_.find(theirs);
    if (actual == buffers_.end() || expected == right->buffers_.end()) continue;
    const ElementFill a = actual->second.argument().fill.value_or(ElementFill{});
    const ElementFill b = expected->second.argument().fill.value_or(ElementFill{});
    if (a.kind != b.kind || a.value != b.value || a.scalar != b.scalar) {
      throw PointError(
          Status::failed,
          fmt::format("it cannot be compared with {}, since {} has another {} there", name,
                      actual->second.argument().key, a.scalar != b.scalar ? "type" : "fill"));
    }
    if (value_type_of(reference.instance_at(request.at).kernel.parameters[theirs]).is_const)
      continue;
    outputs.emplace_back(&actual->second, &expected->second);
  }
  const OutputComparison comparison{name, workload_.instance_at(request_.at).rule.tolerance(),
                                    request_.stop};
  double largest = 0;
  for (const auto& [actual, expected] : outputs)
    largest = std::max(largest, comparison.compare(*actual, *expected, stream));
  return largest;
}

CheckResult OwnJob::check(Stream& stream) {
  const Duration time = launch_on_fresh_inputs(stream);
  return {time, workload_.reference() ? compare_with(*workload_.reference(), stream) : 0};
}

void OwnJob::check_afterwards(Stream& stream) {
  for (const auto& [index, buffer] : buffers_) buffer.require_intact_zones(stream);
}

}  // namespace syncscope
