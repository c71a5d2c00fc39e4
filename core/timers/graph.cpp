#include <algorithm>

#include "core/model/errors.h"
#include "core/timers/gated_events.h"
#include "core/timers/timer.h"

namespace syncscope {
namespace {

class GraphTimer : public Timer {
 public:
  explicit GraphTimer(const Bench& bench)
      : bench_(bench),
        // Enough launches to dilute the graph's own cost, and few enough to stop promptly.
        launches_(static_cast<int>(std::clamp(Duration{10'000} / bench.launch_time, 1.0, 100.0))),
        events_(bench.device) {
    if (!bench.job.traits().can_be_captured) {
      throw PointError(Status::unsupported,
                       "only the framework can capture its calls, because its allocator must take "
                       "part; capture a graph with the framework and time the replay");
    }
    if (bench.cache == CacheMode::cold) {
      throw PointError(
          Status::unsupported,
          "the cache cannot be flushed between a graph's launches; use the cache mode rotate");
    }
  }

  Duration sample() override {
    // A graph replays the addresses that it captured, so rotating needs a new one each time.
    if (!graph_ || bench_.cache == CacheMode::rotate) {
      capture();
    }
    const Duration restoring = restores_ ? time_of(*restores_) : Duration{};
    return std::max(time_of(*graph_) - restoring, Duration{}) / launches_;
  }
  Duration tick() const override { return bench_.clock.tick() / launches_; }

 private:
  Duration time_of(Graph& graph) {
    return events_.time(
        bench_.stream, [&] { graph.launch(bench_.stream); }, bench_.clock.dither());
  }

  void capture() {
    const LaunchTraits traits = bench_.job.traits();
    // The default stream cannot capture.
    const auto other = traits.stream ? bench_.device.make_stream() : nullptr;
    Stream& stream = other ? *other : bench_.stream;
    graph_ = bench_.device.capture(stream, [&] {
      for (int i = 0; i < launches_; ++i) {
        if (bench_.between) bench_.between(stream);
        bench_.job.launch(stream);
      }
    });
    if (bench_.between) {
      restores_ = bench_.device.capture(stream, [&] {
        for (int i = 0; i < launches_; ++i) bench_.between(stream);
      });
    }
    const std::size_t nodes = graph_->nodes() - (restores_ ? restores_->nodes() : 0);
    if (nodes >= traits.pieces * static_cast<std::size_t>(launches_)) return;
    throw PointError(
        Status::unsupported,
        "some of its work does not go to the capturing stream, so a graph would miss it");
  }

  Bench bench_;
  int launches_;
  GatedEvents events_;
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<Graph> restores_;  ///< The same without the launches, for work in place.
};

}  // namespace

TimerKind graph_timer() {
  return {.name = "graph",
          .title = "Graph",
          .description =
              "Times many launches in one CUDA graph, and divides by their number. This is the "
              "time of the work when it runs back to back.",
          .color = Color::purple,
          .trust = 4,
          .holds_stream = true,
          .reads_events = true,
          .needs_gpu = true,
          .drift = kDeviceDrift,
          .make = make_timer<GraphTimer>};
}

}  // namespace syncscope
