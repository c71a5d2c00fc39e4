#include "core/sources/check/array_tools.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/model/errors.h"

namespace syncscope {

void ArrayTools::wait() {
  device_.drain();
  stream_.synchronize();
}

ArrayStats ArrayTools::survey(const Array& array) {
  wait();
  return kernels_for(array).survey(array.view);
}

Difference ArrayTools::compare(const Array& actual, const Array& expected,
                               const ComparisonRule& rule) {
  wait();
  if (actual.is_on_device == expected.is_on_device)
    return kernels_for(actual).compare(actual.view, expected.view, rule);
  return compare(actual.is_on_device ? copy_to(actual, false) : actual,
                 expected.is_on_device ? copy_to(expected, false) : expected, rule);
}

void ArrayTools::transform(const Array& from, const Array& to, const Transform& how) {
  wait();
  if (from.is_on_device == to.is_on_device)
    return kernels_for(to).transform(from.view, to.view, how);
  const Array staged = copy_to(to, from.is_on_device);
  transform(from, staged, how);
  queue_copy(stream_, staged, to);
  stream_.synchronize();
}

void ArrayTools::poison(const Array& array) {
  wait();
  kernels_for(array).poison(array.view);
}

double ArrayTools::value_at(const Array& array, Size index) {
  Array one = array;
  one.view.data = static_cast<std::byte*>(array.view.data) + index * size_of(array.view.scalar);
  one.view.count = 1;
  return load_element(copy_to(one, false).view.data, one.view.scalar, 0).value;
}

Array ArrayTools::copy_of(const Array& array) {
  // The user's code needs room too. Asking takes longer than a small copy does.
  const bool has_room =
      array.is_on_device && (array.bytes() < Bytes{256 * kMi} || spare(array.bytes()) ||
                             array.bytes() * 4 < device_.free_memory());
  try {
    return copy_to(array, has_room);
  } catch (const PointError& error) {
    if (!has_room || error.status() != Status::out_of_memory) throw;
    return copy_to(array, false);
  }
}

std::shared_ptr<Buffer> ArrayTools::spare(Bytes bytes) const {
  for (const auto& [size, buffer] : kept_) {
    if (size == bytes && buffer.use_count() == 1) return buffer;
  }
  return nullptr;
}

/// Allocating and freeing a large buffer takes far longer than copying it.
std::shared_ptr<Buffer> ArrayTools::take_buffer(Bytes bytes) {
  std::shared_ptr<Buffer> buffer = spare(bytes);
  if (buffer) return buffer;
  buffer = device_.allocate(MemoryKind::device, bytes);
  Bytes all = bytes;
  for (const auto& one : kept_) all = all + one.first;
  if (all * 32 <= device_.info().memory) kept_.emplace_back(bytes, buffer);
  return buffer;
}

Array ArrayTools::copy_to(const Array& array, bool is_on_device) {
  Array copy = array;
  copy.is_on_device = is_on_device;
  const Bytes bytes = std::max(array.bytes(), Bytes{1});
  if (array.is_on_device || is_on_device) {
    const std::shared_ptr<Buffer> buffer =
        is_on_device ? take_buffer(bytes) : device_.allocate(MemoryKind::pageable, bytes);
    copy.view.data = buffer->data();
    copy.owner = buffer;
  } else {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes.count);
    copy.view.data = memory->data();
    copy.owner = memory;
  }
  wait();
  queue_copy(stream_, array, copy);
  stream_.synchronize();
  return copy;
}

void ArrayTools::queue_copy(Stream& stream, const Array& from, const Array& to) {
  if (from.view.count == 0) return;
  if (from.is_on_device || to.is_on_device)
    return stream.copy(to.view.data, from.view.data, from.bytes());
  std::memcpy(to.view.data, from.view.data, from.bytes().count);
}

}  // namespace syncscope
