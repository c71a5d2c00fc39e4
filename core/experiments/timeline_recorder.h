#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/device/device.h"
#include "core/model/timeline.h"

namespace syncscope {

/// Notes what the host does, and finds when the device did the work: from the profiler where there
/// is one, and otherwise from events around each call.
class TimelineRecorder {
 public:
  using Action = std::function<void()>;

  /// `warm_up` queues the work on `stream` off the record: the profiler's first sight of a kernel
  /// costs far more than later ones.
  TimelineRecorder(Device& device, Stream& stream, const Action& warm_up);

  /// A call that puts work on a stream.
  void queue(const std::string& name, Stream& stream, const Action& call);
  /// A call that puts work on a stream and waits for it.
  void queue_and_wait(const std::string& name, Stream& stream, const Action& call);
  void synchronize(Stream& stream);
  /// Brackets what a host timer around `timed` reads.
  void host_timer(const std::string& name, const Action& timed);
  /// Brackets what two events on `stream`, around `timed`, read.
  void event_timer(const std::string& name, Stream& stream, const Action& timed);

  /// Every stream that was used must be idle.
  Timeline finish(const std::string& id, const std::string& title);

 private:
  /// A span whose ends are events that have yet to be read.
  struct Pending {
    Span span;
    std::unique_ptr<Event> start;
    std::unique_ptr<Event> end;
    const Stream* stream = nullptr;
    Duration queued{};
  };
  struct Wait {
    const Stream* stream = nullptr;
    std::size_t events_before = 0;  ///< How many spans were pending.
    Duration end{};
  };

  void host_span(SpanKind kind, const std::string& name, const Action& action);
  void event_span(Span span, Stream& stream, const Action& action);
  void call_with_work(SpanKind kind, const std::string& name, Stream& stream, const Action& call,
                      const Action& then);
  void wait_for(Stream& stream);
  void add_traced_work();
  Duration time_of_origin() const;
  void mark_slow_calls();

  Device& device_;
  std::unique_ptr<Tracer> tracer_;
  std::unique_ptr<Event> origin_;
  Duration origin_time_{};
  std::vector<Span> spans_;
  std::vector<Pending> pending_;
  std::vector<Wait> waits_;
  std::vector<const Stream*> streams_;
};

}  // namespace syncscope
