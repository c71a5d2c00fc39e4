#include <algorithm>

#include "core/experiments/pitfall.h"
#include "core/timers/rig.h"
#include "kernels/system_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    const Survey survey = backend.survey();
    info = survey.devices.front();
    if (!info.is_gpu) GTEST_SKIP() << survey.notice;
  }

  Plan all_workloads(const std::string& sizes, std::vector<std::string> timers) const {
    Plan plan{.sizes = sizes,
              .timers = std::move(timers),
              .sampling = {.count = 2, .time_limit = Duration{1}}};
    for (const Workload* workload : backend.catalogue().listed())
      plan.workloads.push_back({workload->info().name, ""});
    return plan;
  }

  SystemBackend backend{cli_path()};
  DeviceInfo info;
};

TEST_F(Gpu, EveryWorkloadPassesItsCheckAtAwkwardSizes) {
  const RunData run = run_to_end(backend, all_workloads("1,2,31,132,1025", {"events"}));
  EXPECT_THAT(failures_of(run), IsEmpty());
  EXPECT_GE(std::ranges::count(run.points, Status::ok, &Point::status),
            (backend.catalogue().listed().size() - 1) * 5)
      << "all but peer";
}

TEST_F(Gpu, EveryWorkloadPassesItsCheckAtItsDefaultSizes) {
  const RunData run = run_to_end(backend, all_workloads("", {"events"}));
  EXPECT_THAT(failures_of(run), IsEmpty());
  EXPECT_GT(run.points.size(), 300U);
}

TEST_F(Gpu, MatrixWorkPassesItsCheckWithUnequalSides) {
  Plan plan = all_workloads("", {"events"});
  std::erase_if(plan.workloads, [&](const WorkloadChoice& one) {
    return backend.catalogue().find(one.name).info().axes.empty();
  });
  plan.axes = {{"M,N,K", "1x2x3,130x7x1025,5x260x12,257x132x130,4096x3072x768"}};
  const RunData run = run_to_end(backend, plan);
  EXPECT_THAT(failures_of(run), IsEmpty());
  EXPECT_EQ(run.points.size(), plan.workloads.size() * 5);
}

TEST_F(Gpu, EveryTimerWorksInEveryCacheModeOrSaysWhyNot) {
  Plan plan =
      all_workloads("100", {"naive", "synced", "events", "gated", "calibrated", "graph", "cupti"});
  std::erase(plan.workloads, WorkloadChoice{"peer", ""});
  for (const CacheMode cache : {CacheMode::hot, CacheMode::cold, CacheMode::rotate}) {
    plan.cache = cache;
    const RunData run = run_to_end(backend, plan);
    EXPECT_EQ(run.points.size(), 7 * plan.workloads.size());
    for (const Point& point : run.points) {
      const bool excused =
          (run.workload(point.workload).blocks_host && find_timer(point.timer).holds_stream) ||
          (point.timer == "graph" && cache == CacheMode::cold);
      EXPECT_EQ(point.status, excused ? Status::unsupported : Status::ok)
          << point.workload << ' ' << point.timer << ' ' << point.note;
    }
  }
}

TEST_F(Gpu, EventsSeeASpinAndTheNaiveTimerDoesNot) {
  const RunData run = run_to_end(
      backend, {.workloads = {{"spin", "1000"}}, .timers = {"naive", "events", "calibrated"}});
  EXPECT_GE(median_at(run, 1000, "calibrated"), 999);
  EXPECT_GT(median_at(run, 1000, "events"), median_at(run, 1000, "calibrated"));
  EXPECT_LT(median_at(run, 1000, "naive"), 500);
}

TEST_F(Gpu, ARefusedLaunchHasItsErrorsNameAndTheNextOneRuns) {
  const RunData run = run_to_end(
      backend, {.workloads = {{"vector-add-one-block", "2000"}, {"copy", "8,1e13"}, {"saxpy", "9"}},
                .timers = {"events"}});
  EXPECT_THAT(point_of(run, 2000, "events").note, StartsWith("cudaErrorInvalid"));
  EXPECT_EQ(point_of(run, 8, "events").status, Status::ok);
  EXPECT_EQ(point_of(run, 10'000'000'000'000, "events").status, Status::out_of_memory);
  EXPECT_EQ(point_of(run, 9, "events").status, Status::ok);
}

TEST_F(Gpu, IndexesPastTwoToThe32) {
  if (info.memory < Bytes{60 * kGi}) GTEST_SKIP() << "It needs 60 GiB.";
  const RunData run = run_to_end(backend, {.workloads = {{"vector-add", ""},
                                                         {"vector-add-scalar", ""},
                                                         {"reduce", ""},
                                                         {"transpose", "65539"}},
                                           .sizes = "4294967301",
                                           .timers = {"events"},
                                           .sampling = {.count = 1}});
  EXPECT_THAT(run.points, AllOf(testing::SizeIs(4), Each(Field(&Point::status, Status::ok))));
}

TEST_F(Gpu, ThePeerCopyChecksOutWithinOneCard) {
  const auto device = backend.open(info);
  BufferPool pool(*device);
  const auto stream = device->make_stream();
  const auto job = backend.catalogue().find("peer").prepare(
      *device, *stream, pool, {.at = {{"n", 20 * kMi + 1}, {"from", 0}, {"to", 0}}});
  EXPECT_EQ(job->check(*stream).relative_error, 0);
}

TEST_F(Gpu, AGateThatIsNeverOpenedGivesUp) {
  const auto device = backend.open(info);
  const auto stream = device->make_stream();
  const auto gate = device->make_gate();
  gate->close(*stream, {});
  stream->synchronize();
  EXPECT_TRUE(gate->timed_out());
}

TEST_F(Gpu, WorkThatCannotBeCapturedLeavesTheStreamUsable) {
  const auto device = backend.open(info);
  const auto stream = device->make_stream();
  EXPECT_THROW(device->capture(*stream, [&] { stream->synchronize(); }), PointError);
  EXPECT_NO_THROW(stream->synchronize());
}

TEST_F(Gpu, BlockingLaunchesAreReportedAndNotGated) {
  const Printed printed = Scratch().shell(
      "CUDA_LAUNCH_BLOCKING=1 $cli sweep spin --sizes 10 --timers events,calibrated --json");
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.out, AllOf(HasSubstr("\"launch-blocking\""), HasSubstr("\"unsupported\"")));
}

TEST_F(Gpu, AnotherProfilerIsReported) {
  EXPECT_THAT(Scratch().shell("NSYS_PROFILING_SESSION_ID=1 $cli sweep empty --json").out,
              AllOf(HasSubstr("\"other-profiler\""), HasSubstr("Nsight Systems")));
  EXPECT_THAT(Scratch().shell("$cli sweep empty --json").out, Not(HasSubstr("\"other-profiler\"")));
}

TEST_F(Gpu, AnotherProcessOnTheGpuIsReported) {
  const auto device = backend.open(info);
  EXPECT_THAT(Scratch().shell("$cli sweep empty --json").out, HasSubstr("\"shared-gpu\""));
}

TEST_F(Gpu, PointsCarrySensorsAndTimelinesComeFromTheProfiler) {
  const RunData sweep = run_to_end(backend, {.workloads = {{"empty", ""}}});
  EXPECT_GT(sweep.points.at(0).sensors.value_or(Sensors{}).sm_mhz, 0);
  const RunData traced =
      run_to_end(backend, {.task = Task::timeline, .workloads = {{"spin", "500"}}});
  const Timeline& timeline = traced.timelines.at(0);
  EXPECT_EQ(timeline.source, "CUPTI");
  EXPECT_EQ(std::ranges::count(timeline.spans, "spin_kernel", &Span::name), 3);
  for (const Span& span : timeline.spans) {
    if (span.kind != SpanKind::work) continue;
    EXPECT_EQ(timeline.spans.at(static_cast<std::size_t>(span.cause)).name, "spin");
  }
}

TEST_F(Gpu, EveryPitfallIsMeasuredAndTheClassicsReproduce) {
  const RunData run = run_to_end(backend, {.task = Task::pitfalls, .pitfalls = {{"all", {}}}});
  EXPECT_THAT(failures_of(run), IsEmpty());
  EXPECT_THAT(run.findings, AllOf(testing::SizeIs(pitfalls().size()),
                                  Each(Field(&Finding::verdict, Not(Verdict::unsupported)))));
  for (std::size_t classic = 0; classic < kClassicPitfalls; ++classic) {
    const Finding& finding = finding_with(run.findings, pitfalls()[classic].name);
    EXPECT_EQ(finding.verdict, Verdict::reproduced) << finding.id << ": " << finding.observation;
  }
}

TEST_F(Gpu, EachRaceGivesWrongValuesAndItsFixNone) {
  for (const char* name :
       {"host-read-early", "host-write-early", "stream-race", "reused-while-in-use"}) {
    const RunData run = run_to_end(backend, {.task = Task::pitfalls, .pitfalls = {{name, {}}}});
    EXPECT_THAT(failures_of(run), IsEmpty());
    const Finding& finding = finding_with(run.findings, name);
    EXPECT_EQ(finding.verdict, Verdict::reproduced) << name << ": " << finding.observation;
  }
}

}  // namespace
}  // namespace syncscope
