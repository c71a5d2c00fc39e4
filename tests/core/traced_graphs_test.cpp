#include <deque>

#include "core/sources/call_trace.h"
#include "core/timers/rig.h"
#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

struct ScriptedTracer : Tracer {
  std::vector<TracedWork> collect() override { return work; }
  std::vector<Duration> unexplained_waits_in(const std::function<void()>& action) override {
    const int flushes = script->flushes;
    action();
    if (script->flushes > flushes) return {usual_wait};
    const Duration wait = launch_waits.front();
    if (launch_waits.size() > 1) launch_waits.pop_front();
    return {Duration{2}, wait};
  }

  Script* script = nullptr;
  std::vector<TracedWork> work{{.start = Duration{0}, .end = Duration{100}, .is_in_graph = true}};
  Duration usual_wait{8};
  std::deque<Duration> launch_waits;  ///< The last one repeats.
};

class TracedGraphs : public testing::Test {
 protected:
  std::string reading_with(std::deque<Duration> waits) try {
    tracer.script = &backend.script;
    tracer.launch_waits = std::move(waits);
    const auto device = backend.open(backend.survey().devices.front());
    Rig rig(*device, backend.catalogue(), [](const Record&) {}, {});
    const CheckedJob job = rig.prepare_and_check({backend.catalogue().find("work"), at_size(100)});
    const Point point = rig.measure(job, find_timer("cupti"), {.count = 1}, &tracer);
    return std::to_string(point.samples.at(0).count());
  } catch (const PointError& error) {
    return error.what();
  }

  FakeBackend backend;
  ScriptedTracer tracer;
};

TEST_F(TracedGraphs, AGraphWithUnrecordedWorkGetsNoTime) {
  EXPECT_THAT(reading_with({Duration{900}}), HasSubstr("CUPTI misses some of its graph's work"));
}

TEST_F(TracedGraphs, AGraphThatIsAllRecordedKeepsItsTimeOnANoisyOrSlowSystem) {
  EXPECT_THAT(reading_with({Duration{9}}), StartsWith("100.0"));
  EXPECT_THAT(reading_with({Duration{900}, Duration{900}, Duration{9}}), StartsWith("100.0"));
  tracer.usual_wait = Duration{150};
  EXPECT_THAT(reading_with({Duration{200}}), StartsWith("100.0"));
}

TEST_F(TracedGraphs, AConditionalBodyKeepsToTheStreamOfItsGraph) {
  tracer.work = {{.stream = 13, .issued = Duration{1}, .is_in_graph = true}, {.stream = 17}};
  EXPECT_TRUE(collect_call(tracer, 13).keeps_to_stream);
  tracer.work[1].issued = Duration{1};
  EXPECT_TRUE(collect_call(tracer, 13).keeps_to_stream);
  tracer.work[1].issued = Duration{2};
  EXPECT_FALSE(collect_call(tracer, 13).keeps_to_stream);
  tracer.work = {{.stream = 13}, {.stream = 17}};
  EXPECT_FALSE(collect_call(tracer, 13).keeps_to_stream);
}

}  // namespace
}  // namespace syncscope
