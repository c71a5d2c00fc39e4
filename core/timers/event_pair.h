#pragma once

#include <memory>

#include "core/device/device.h"

namespace syncscope {

class EventPair {
 public:
  explicit EventPair(Device& device) : start_(device.make_event()), stop_(device.make_event()) {}

  /// Queues whatever `enqueue` queues between the two events.
  template <class Enqueue>
  void bracket(Stream& stream, Enqueue&& enqueue) {
    stream.record(*start_);
    enqueue();
    stream.record(*stop_);
  }

  Duration wait_for_elapsed() { return stop_->since(*start_); }

  template <class Enqueue>
  Duration time(Stream& stream, Enqueue&& enqueue) {
    bracket(stream, enqueue);
    return wait_for_elapsed();
  }

 private:
  std::unique_ptr<Event> start_;
  std::unique_ptr<Event> stop_;
};

}  // namespace syncscope
