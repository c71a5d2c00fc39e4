#include "core/sources/capture/capture_job.h"

#include <bit>
#include <cstring>

#include "core/device/watchdog.h"

namespace syncscope {

CaptureJob::CaptureJob(std::shared_ptr<LoadedCapture> capture, BoundLaunch launch, const Site& site)
    : capture_(std::move(capture)),
      launch_(std::move(launch)),
      site_(site),
      works_in_place_(!capture_->restored_arrays().empty()) {
  for (const CapturedArray& array : capture_->arrays()) uses_.each.push_back(array.use);
  for (std::string& value : launch_.values) values_.push_back(value.data());
  const std::span<std::byte> block = capture_->memory().block();
  if (block.empty()) site_.request.copies = 1;
  if (site_.request.copies == 1) return;

  for (const std::size_t array : capture_->restored_arrays()) {
    if (capture_->arrays()[array].holds_pointers)
      throw PointError(Status::unsupported,
                       "it updates memory that holds pointers, which cannot be rotated; use the "
                       "cache mode cold");
  }
  copies_ = capture_->memory().make_copies(site_.request.copies - 1);
  std::uintptr_t word = 0;
  for (std::string& value : launch_.values) {
    for (std::size_t at = 0; at + sizeof word <= value.size(); at += sizeof word) {
      std::memcpy(&word, &value[at], sizeof word);
      if (word - std::bit_cast<std::uintptr_t>(block.data()) < block.size())
        pointers_.push_back(&value[at]);
    }
  }
}

std::ptrdiff_t CaptureJob::shift_of(Size copy) const {
  const std::span<std::byte> block = capture_->memory().block();
  return copy == 0
             ? 0
             : CaptureMemory::first_copy_in(*copies_) + (copy - 1) * block.size() - block.data();
}

void CaptureJob::use_copy(Size copy) {
  const std::ptrdiff_t step = shift_of(copy) - shift_of(std::exchange(copy_, copy));
  for (char* const word : pointers_) {
    std::byte* pointer = nullptr;
    std::memcpy(&pointer, word, sizeof pointer);
    pointer += step;
    std::memcpy(word, &pointer, sizeof pointer);
  }
}

void CaptureJob::launch(Stream& stream) {
  launch_.kernel->launch(stream, launch_.shape, values_.data());
  last_copy_ = copy_;
  if (works_in_place_) used_copies_.insert(copy_);
  if (copy_ == 0) capture_->is_dirty = true;
  if (copies_) use_copy((copy_ + 1) % site_.request.copies);
}

void CaptureJob::queue_restore(Stream& stream) {
  capture_->queue_restore(stream, launch_.places, shift_of(last_copy_));
}

void CaptureJob::restore(Stream& stream) {
  // Another job's launches leave their outputs in the same memory.
  if (std::exchange(capture_->is_dirty, false) && works_in_place_) used_copies_.insert(0);
  if (used_copies_.empty()) return;
  for (const Size copy : std::exchange(used_copies_, {}))
    capture_->queue_restore(stream, launch_.places, shift_of(copy));
  stream.synchronize();
}

std::optional<GridSize> CaptureJob::grid_size() const {
  const LaunchShape& shape = launch_.shape;
  return GridSize{product_of(shape.grid), product_of(shape.block),
                  launch_.kernel->resident_blocks(shape)};
}

Array CaptureJob::open(std::size_t index) {
  const CapturedArray& captured = capture_->arrays()[index];
  Array array = captured.at(launch_.places);
  array.name = captured.name(capture_->file().launch(), launch_.names);
  return array;
}

Duration CaptureJob::launch_and_wait(Stream& stream) {
  use_copy(0);
  return launch_within_limit(site_, stream);
}

CheckResult CaptureJob::check(Stream& stream) {
  restore(stream);
  const Duration time = launch_and_wait(stream);
  if (launch_.kernel == capture_->original().kernel) return {time};
  if (const std::string change = capture_->reset(launch_.names); !change.empty())
    throw PointError(Status::wrong_result, change);
  return {time};
}

}  // namespace syncscope
