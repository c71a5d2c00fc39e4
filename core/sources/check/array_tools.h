#pragma once

#include <memory>

#include "core/device/array_kernels.h"
#include "core/device/instance.h"

namespace syncscope {

/// Surveys, compares and copies arrays, in the host's memory or the device's. Each call first waits
/// for all the device's work, and then for its own.
class ArrayTools {
 public:
  /// `stream` is one that the device made.
  ArrayTools(Device& device, Stream& stream)
      : device_(device), stream_(stream), on_device_(device.make_array_kernels(stream)) {}

  Device& device() const { return device_; }
  void wait();

  ArrayStats survey(const Array& array);
  Difference compare(const Array& actual, const Array& expected, const ComparisonRule& rule);
  void transform(const Array& from, const Array& to, const Transform& how = {});
  void poison(const Array& array);
  double value_at(const Array& array, Size index);

  /// It lies beside the original if there is room, and otherwise on the host.
  Array copy_of(const Array& array);
  /// Between two of one type and length. On a device it is only queued.
  static void queue_copy(Stream& stream, const Array& from, const Array& to);

 private:
  std::shared_ptr<Buffer> spare(Bytes bytes) const;
  std::shared_ptr<Buffer> take_buffer(Bytes bytes);
  ArrayKernels& kernels_for(const Array& array) {
    return array.is_on_device ? *on_device_ : on_host_;
  }
  Array copy_to(const Array& array, bool is_on_device);

  Device& device_;
  Stream& stream_;
  std::vector<std::pair<Bytes, std::shared_ptr<Buffer>>> kept_;
  std::unique_ptr<ArrayKernels> on_device_;
  ArrayKernels on_host_;
};

}  // namespace syncscope
