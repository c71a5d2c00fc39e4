#include "core/experiments/timeline_recorder.h"

#include <algorithm>
#include <utility>

#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

/// A stream on a busy host, where a wait can end long after its work.
struct SleepyStream : Stream {
  SleepyStream(Device& device, Script& owner) : real(device.make_stream()), script(owner) {}
  void record(Event& event) override { real->record(event); }
  void copy(void* to, const void* from, Bytes bytes) override { real->copy(to, from, bytes); }
  void clear(void* memory, Bytes bytes) override { real->clear(memory, bytes); }
  void synchronize() override {
    real->synchronize();
    script.now += oversleeps;
  }

  std::unique_ptr<Stream> real;
  Script& script;
  Duration oversleeps{};
};

/// The call, the wait and the work of one 10 µs copy, after the clocks were tied with these delays.
std::vector<Span> spans_of_a_copy(Duration queue_delay, Duration wake_delay) {
  FakeBackend backend;
  Script& script = backend.script;
  script.has_tracer = false;
  const std::unique_ptr<Device> device = backend.open(backend.survey().devices.at(0));
  SleepyStream stream(*device, script);
  const Duration usual = script.event_cost;
  TimelineRecorder recorder(*device, stream, [&] {
    script.event_cost += queue_delay;
    stream.oversleeps = wake_delay;
  });
  script.event_cost = usual;
  stream.oversleeps = {};
  recorder.queue("copy", stream, [&] { stream.copy(nullptr, nullptr, {}); });
  recorder.synchronize(stream);
  return recorder.finish("", "").spans;
}

TEST(TimelineRecorder, WorkLiesBetweenItsLaunchAndTheEndOfItsWaitHoweverBusyTheHostWas) {
  const double length = spans_of_a_copy({}, {}).at(2).length().count();
  EXPECT_NEAR(length, 10, 6);
  for (const auto& [queue, wake] : {std::pair{0.0, 0.0}, {4000, 0}, {0, 4000}}) {
    const std::vector<Span> spans = spans_of_a_copy(Duration{queue}, Duration{wake});
    ASSERT_THAT(spans, SizeIs(3));
    EXPECT_GE(spans[2].start.count(), spans[0].start.count()) << queue << " " << wake;
    EXPECT_LE(spans[2].end.count(), spans[1].end.count()) << queue << " " << wake;
    EXPECT_NEAR(spans[2].length().count(), length, 0.01);
  }
}

}  // namespace
}  // namespace syncscope
