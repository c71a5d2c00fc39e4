#pragma once

#include <functional>
#include <memory>

#include "core/timers/event_pair.h"

namespace syncscope {

/// Two events that wait behind a gate with the work, so that no host delay falls between them.
class GatedEvents {
 public:
  explicit GatedEvents(Device& device) : gate_(device.make_gate()), events_(device) {}

  /// The work must have run before: loading a kernel lazily waits for the device, and the gate
  /// holds it. Throws `unsupported` for work that keeps the gate from being opened.
  Duration time(Stream& stream, const std::function<void()>& enqueue, Duration linger = {});

 private:
  std::unique_ptr<Gate> gate_;
  EventPair events_;
};

}  // namespace syncscope
