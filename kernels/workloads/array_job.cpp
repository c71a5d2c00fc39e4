#include "kernels/workloads/array_job.h"

#include <algorithm>
#include <span>

#include "core/model/errors.h"
#include "kernels/kernel_stream.h"
#include "kernels/workloads/output_check.h"

namespace syncscope {
namespace {

constexpr Size kWordBytes = sizeof(std::uint32_t);

Fill fill_of(const ArraySpec& spec, std::size_t position, const Coordinates& at) {
  const bool zeroed = at.contains("zeros") && spec.pattern != Pattern::poison;
  return {.pattern = zeroed ? Pattern::zeros : spec.pattern,
          .seed = spec.seed != 0 ? spec.seed : static_cast<std::uint32_t>(position + 1),
          .shape = spec.shape,
          .words = (spec.bytes() + Bytes{kWordBytes - 1}).count / kWordBytes,
          .stride = spec.stride().count / kWordBytes};
}

}  // namespace

ArrayJob::ArrayJob(const Recipe& recipe, Device& device, Stream& stream, BufferPool& pool,
                   const JobRequest& request)
    : recipe_(recipe),
      device_(device),
      request_(request),
      operands_{.size = size_in(request.at),
                .repeats = recipe.repeats ? recipe.repeats(device.info()) : 1,
                .block = size_in(request.at, recipe.size_is_block ? kSizeAxis : kBlockAxis),
                .sides = recipe.extent_at(request.at).sides} {
  for (const ArraySpec& spec : recipe.arrays(recipe.extent_at(request.at))) {
    const Bytes bytes = spec.stride() * request.copies;
    PlacedArray array{spec, fill_of(spec, arrays_.size(), request.at), nullptr};
    if (spec.gpu_parameter) {
      const auto gpu = static_cast<int>(size_in(request.at, spec.gpu_parameter));
      array.buffer = device.allocate_on_gpu(gpu, bytes);
    } else {
      array.buffer = pool.take(spec.memory, bytes);
    }
    // At once: the host counts pages as taken only when they are touched.
    fill(arrays_.emplace_back(std::move(array)), request.copies, stream);
  }
  use_copy(0);
}

void ArrayJob::fill(const PlacedArray& array, Size copies, Stream& stream) {
  // In pieces, so that Stop does not wait for a whole array.
  constexpr Size kPieceWords = 4 * kMi;
  const Size words = array.fill.stride * copies;
  std::unique_ptr<Buffer> staging;
  if (array.spec.memory == MemoryKind::pageable || array.spec.gpu_parameter) {
    staging =
        device_.allocate(MemoryKind::device, Bytes{kWordBytes} * std::min(words, kPieceWords));
  }
  for (Size first = 0; first < words; first += kPieceWords) {
    throw_if_stopped(request_.stop);
    const Size count = std::min(kPieceWords, words - first);
    std::byte* const place = array.buffer->data() + first * kWordBytes;
    dynamic_cast<KernelStream&>(stream).fill(staging ? staging->data() : place, array.fill, first,
                                             count);
    if (staging) stream.copy(place, staging->data(), Bytes{kWordBytes} * count);
    stream.synchronize();
  }
}

void ArrayJob::use_copy(Size copy) {
  copy_ = copy;
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    operands_.arrays.at(i) = arrays_[i].buffer->data() + copy * arrays_[i].fill.stride * kWordBytes;
  }
}

void ArrayJob::launch(Stream& stream) {
  for (std::size_t stage = 0; stage < recipe_.stages.size(); ++stage) launch_stage(stage, stream);
  if (request_.copies > 1) use_copy((copy_ + 1) % request_.copies);
}

void ArrayJob::launch_stage(std::size_t stage, Stream& stream) {
  launched_ = true;
  dynamic_cast<KernelStream&>(stream).launch(recipe_.stages.at(stage).kernel, operands_);
}

CheckResult ArrayJob::check(Stream& stream) {
  for (const PlacedArray& array : arrays_) {
    if (launched_ && array.spec.expect) fill(array, 1, stream);
  }
  use_copy(0);
  const Duration time = host_time_of(device_, [&] {
    launch(stream);
    stream.synchronize();
  });
  return {time, check_outputs(arrays_, operands_, stream, request_.stop)};
}

std::vector<std::string> ArrayJob::stages() const {
  std::vector<std::string> names;
  for (const Stage& stage : recipe_.stages) names.push_back(stage.name);
  return names;
}

std::span<std::byte> ArrayJob::output() {
  if (arrays_.empty()) return {};
  return {arrays_.back().buffer->data(), arrays_.back().spec.bytes().count};
}

}  // namespace syncscope
