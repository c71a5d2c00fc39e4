#include "core/engine/engine.h"

#include <algorithm>
#include <latch>
#include <utility>

#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

class Sweeps : public testing::Test {
 protected:
  static Plan plan_for(const std::string& sizes) {
    return {.workloads = {{"work", sizes}}, .timers = {"naive", "events"}};
  }
  RunData sweep(const std::string& sizes) { return run_to_end(backend, plan_for(sizes)); }

  static std::map<RunId, RunData> runs_until(Engine& engine, RunId last) {
    std::map<RunId, RunData> runs;
    while (runs[last].finish.outcome == Outcome::running) {
      for (auto& [id, record] : engine.take_records()) runs[id].apply(std::move(record));
      std::this_thread::yield();
    }
    return runs;
  }

  static void expect_no_time(const RunData& run, Size size, Status status,
                             const std::string& note) {
    for (const char* timer : {"naive", "events"}) {
      const Point& point = point_of(run, size, timer);
      EXPECT_EQ(point.status, status);
      EXPECT_THAT(point.note, HasSubstr(note));
      EXPECT_TRUE(!point.summary && point.samples.empty());
    }
  }

  FakeBackend backend;
  Script& script = backend.script;
};

TEST_F(Sweeps, FailedLaunchHasNoTimeAndTheSweepGoesOn) {
  script.launch_errors.emplace(20, PointError(Status::failed, "cudaErrorInvalidValue"));
  const RunData run = sweep("10,20,30");
  expect_no_time(run, 20, Status::failed, "cudaErrorInvalidValue");
  EXPECT_EQ(point_of(run, 30, "events").status, Status::ok);
  EXPECT_TRUE(run.has_failure());
  EXPECT_THAT(ids_of(run.findings), Contains("failed"));
}

TEST_F(Sweeps, ALaunchThatFailsOnlyWhileSampledHasNoTimeEither) {
  int launches = 0;
  script.on_launch = [&](Size size) {
    if (++launches == 20) script.launch_errors.emplace(size, PointError(Status::failed, "late"));
  };
  expect_no_time(sweep("10"), 10, Status::failed, "late");
}

TEST_F(Sweeps, WrongResultHasNoTime) {
  script.wrong_result_at = 20;
  const RunData run = sweep("20,30");
  expect_no_time(run, 20, Status::wrong_result, "element 0");
  EXPECT_EQ(point_of(run, 30, "events").status, Status::ok);
}

TEST_F(Sweeps, ASizeThatDoesNotFitIsNotLaunched) {
  expect_no_time(sweep("10,2M"), 2 * kMi, Status::out_of_memory, "1 GiB is available");
  EXPECT_EQ(script.largest_launched, 10U);
}

TEST_F(Sweeps, ASizePredictedToBeTooSlowIsNotLaunchedEvenIfItComesFirst) {
  script.work_time = [](Size size) { return Duration{10.0 * static_cast<double>(size)}; };
  expect_no_time(sweep("500000"), 500'000, Status::timeout, "about 5 s");
  EXPECT_LT(script.largest_launched, 10'000U);
}

TEST_F(Sweeps, OverheadAtASmallSizeDoesNotCondemnALargeOne) {
  script.work_time = [](Size size) { return Duration{1e-3 * static_cast<double>(size)}; };
  EXPECT_EQ(point_of(sweep("1,900000"), 900'000, "events").status, Status::ok);
}

TEST_F(Sweeps, ADisplayLowersTheLaunchLimitUnlessThePlanSetsIt) {
  script.conditions.drives_display = true;
  Plan plan = plan_for("500000");
  const RunData run = run_to_end(backend, plan);
  EXPECT_EQ(run.points[0].status, Status::timeout);
  EXPECT_THAT(ids_of(run.findings), Contains("display-gpu"));
  plan.launch_limit = std::chrono::seconds(1);
  EXPECT_EQ(run_to_end(backend, plan).points[0].status, Status::ok);
}

TEST_F(Sweeps, DisturbancesBecomeFindings) {
  EXPECT_THAT(ids_of(sweep("1").findings), IsEmpty());
  script.conditions = {
      .other_processes = 2, .launches_block = true, .attached_tool = "Nsight Systems"};
  script.sensors = Sensors{.sm_mhz = 1200, .throttling = {"temperature"}};
  const RunData run = sweep("1");
  EXPECT_THAT(ids_of(run.findings),
              ElementsAre("launch-blocking", "other-profiler", "shared-gpu", "throttled"));
  EXPECT_THAT(run.findings[1].observation, HasSubstr("Nsight Systems"));
  EXPECT_THAT(run.findings[3].observation, AllOf(HasSubstr("temperature"), HasSubstr("1200 MHz")));
}

TEST_F(Sweeps, AStickyErrorEndsTheRunAndKeepsItsPoints) {
  script.launch_errors.emplace(
      20, PointError(Status::failed, "cudaErrorIllegalAddress", PointError::Reach::device));
  const RunData run = sweep("10,20,30");
  EXPECT_EQ(run.finish.outcome, Outcome::failed);
  EXPECT_EQ(run.points.size(), 4U);
  EXPECT_EQ(point_of(run, 10, "events").status, Status::ok);
}

TEST_F(Sweeps, StopStartsNoFurtherLaunchWheneverItComes) {
  for (int stop_at = 1; stop_at < 400; stop_at += 3) {
    std::stop_source stop;
    int launches = 0;
    script.on_launch = [&](Size) {
      if (++launches == stop_at) stop.request_stop();
    };
    const RunData run = run_to_end(backend, plan_for("100:5000:+100"), stop.get_token());
    ASSERT_EQ(launches, stop_at);
    ASSERT_EQ(run.finish.outcome, Outcome::stopped);
    ASSERT_EQ(run.points.back().status, Status::cancelled);
    ASSERT_FALSE(run.has_failure());
  }
}

TEST_F(Sweeps, AnyDeviceCallMayFailWithoutALeakOrAFalseTime) {
  const Plan plan{.workloads = {{"work", "10"}},
                  .timers = {"naive", "synced", "events", "gated", "graph", "cupti"},
                  .sampling = {.count = 2}};
  const RunData sound = run_to_end(backend, plan);
  const int calls = script.calls;
  for (script.failing_call = 0; script.failing_call < calls; ++script.failing_call) {
    script.calls = 0;
    const RunData run = run_to_end(backend, plan);
    ASSERT_TRUE(run.has_failure()) << script.failing_call;
    ASSERT_EQ(script.live_buffers, 0);
    for (const Point& point : run.points) {
      if (point.status != Status::ok) continue;
      ASSERT_NEAR(median_at(run, 10, point.timer), median_at(sound, 10, point.timer), 1e-3)
          << script.failing_call;
    }
  }
}

TEST_F(Sweeps, ABadPlanIsRejectedBeforeAnythingRuns) {
  for (const auto& [plan, words] : std::vector<std::pair<Plan, const char*>>{
           {{}, "workloads: name at least one"},
           {{.workloads = {{"wrok", ""}}}, "mean \"work\""},
           {{.device = "cuda:7", .workloads = {{"work", ""}}}, "mean \"cuda:0\""},
           {{.workloads = {{"work", "0"}}}, "at least 1"},
           {{.workloads = {{"work", ""}}, .timers = {"event"}}, "mean \"events\""},
           {{.pitfalls = {{"cold", {}}}}, "workloads"},
           {{.task = Task::pitfalls, .pitfalls = {{"cold", {}}}}, "mean \"cold-start\""},
           {{.task = Task::pitfalls, .pitfalls = {{"cold-start", {{"side", 0}}}}},
            "side: expected"}}) {
    const RunData run = run_to_end(backend, plan);
    EXPECT_EQ(run.finish.outcome, Outcome::rejected);
    EXPECT_THAT(run.finish.error, HasSubstr(words));
  }
  EXPECT_EQ(script.calls, 0);
}

TEST_F(Sweeps, AWorkloadsOwnSizesComeBeforeThePlans) {
  const RunData run = run_to_end(
      backend, {.workloads = {{"work", "5"}, {"empty", ""}}, .sizes = "7", .timers = {"events"}});
  EXPECT_THAT(run.points, ElementsAre(Property(&Point::size, 5), Property(&Point::size, 7)));
}

TEST_F(Sweeps, ATimelineTiesWorkToItsCallWithOrWithoutAProfiler) {
  for (const bool traced : {true, false}) {
    script.has_tracer = traced;
    const RunData run =
        run_to_end(backend, {.task = Task::timeline, .workloads = {{"work", "100"}}});
    const std::vector<Span>& spans = run.timelines.at(0).spans;
    EXPECT_EQ(run.timelines[0].source, traced ? "CUPTI" : "events");
    EXPECT_EQ(std::ranges::count(spans, SpanKind::work, &Span::kind), 3);
    const Span& work = *std::ranges::find(spans, SpanKind::work, &Span::kind);
    const Span& naive = *std::ranges::find(spans, "naive", &Span::name);
    EXPECT_NEAR(work.length().count(), 100.5, 5);
    EXPECT_EQ(spans.at(static_cast<std::size_t>(work.cause)).start, naive.start);
    EXPECT_LT(naive.end, work.end - Duration{90});
  }
}

TEST_F(Sweeps, TheEngineNeverMakesItsCallerWaitAndANewRunSupersedesTheOld) {
  std::latch inside(1);
  std::latch released(1);
  std::thread::id worker;
  script.on_launch = [&](Size) {
    if (std::exchange(worker, std::this_thread::get_id()) != std::thread::id()) return;
    inside.count_down();
    released.wait();
  };
  Engine engine(backend);
  const RunId first = engine.start({plan_for("1:1000:+1")});
  inside.wait();
  const RunId second = engine.start({plan_for("7")});
  released.count_down();
  auto runs = runs_until(engine, second);
  EXPECT_NE(worker, std::this_thread::get_id());
  EXPECT_EQ(runs[first].finish.outcome, Outcome::stopped);
  EXPECT_EQ(runs[second].finish.outcome, Outcome::completed);
  EXPECT_EQ(runs[second].points.size(), 2U);
}

TEST_F(Sweeps, AfterAStickyErrorTheEngineMeasuresInAFreshProcess) {
  script.launch_errors.emplace(1, PointError(Status::failed, "sticky", PointError::Reach::device));
  script.child_command = {cli_path(), "--serve"};
  Engine engine(backend);
  const RunId first = engine.start({plan_for("1")});
  EXPECT_EQ(runs_until(engine, first)[first].finish.outcome, Outcome::failed);
  const RunId second = engine.start({Plan{.device = "cpu", .workloads = {{"copy", "8"}}}});
  EXPECT_EQ(point_of(runs_until(engine, second)[second], 8, "events").status, Status::ok);
}

TEST(LaunchLimit, OneInterruptedTrialTurnsNoSizeAway) {
  for (int interrupted = 0; interrupted < 4; ++interrupted) {
    FakeBackend backend;
    int launches = 0;
    backend.script.slowness = [&](const std::string&) {
      return launches++ == interrupted ? 300 : 1;
    };
    const RunData run = run_to_end(
        backend,
        {.workloads = {{"work", "100000"}}, .timers = {"events"}, .sampling = {.count = 1}});
    EXPECT_THAT(failures_of(run), IsEmpty()) << interrupted;
  }
}

}  // namespace
}  // namespace syncscope
