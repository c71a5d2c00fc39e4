#include <cstdlib>

#include "core/analysis/call_time.h"
#include "core/analysis/ranking.h"
#include "core/device/interpreter.h"
#include "core/findings/user_call_kinds.h"
#include "core/io/text_report.h"
#include "core/os/environment.h"
#include "core/report/jobs/call.h"
#include "core/sources/python/callable_probe.h"
#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"

namespace syncscope {
namespace {

/// Factory functions whose callables put work on the fake GPU.
struct FakePython : Interpreter {
  struct Made : Callable {
    Made(std::function<void()> body, Placement where, int& count)
        : work(std::move(body)), place(where), live(count) {
      ++live;
    }
    ~Made() override { --live; }
    void call() override { work(); }
    void settle() override {}
    Placement placement() override { return place; }
    void run(std::optional<std::uint32_t> /*seed*/) override { work(); }
    std::size_t count_arrays() override { return 0; }
    Array open(std::size_t /*index*/) override { return {}; }
    std::function<void()> work;
    Placement place;
    int& live;
  };

  std::vector<KernelParameter> parameters_of(const Factory& /*factory*/) override {
    on_import();
    return {};
  }
  std::unique_ptr<Callable> make(const Factory& factory, const MakeRequest& /*request*/) override {
    most_live = std::max(most_live, live + 1);
    return std::make_unique<Made>(bodies.at(factory.name), placement, live);
  }

  std::map<std::string, std::function<void()>> bodies;
  std::function<void()> on_import = [] {};
  Placement placement{.stream = 5};
  int live = 0;
  int most_live = 0;
};

class Callables : public testing::Test {
 protected:
  static constexpr std::uintptr_t kCallers = 5;
  static constexpr std::uintptr_t kSide = 6;

  void SetUp() override { gpu.script.interpreter = &python; }

  void add(const std::string& name, std::function<void()> body) {
    python.bodies[name] = std::move(body);
    plan.kernels.push_back({.source = {kCallersFile}, .name = name, .is_call = true});
  }
  CallTime time(std::function<void()> body) {
    add("f", std::move(body));
    run = run_to_end(gpu, plan);
    EXPECT_EQ(run.finish.error, "");
    EXPECT_EQ(python.live, 0);
    const std::vector<CallTime> times = call_times(run, "f");
    return times.empty() ? CallTime{} : times.front();
  }
  static double median(const Point* point) {
    return point->summary.value_or(Summary{}).median.count();
  }
  std::vector<std::string> unusual_findings() const {
    std::vector<std::string> ids = ids_of(run.findings);
    for (const char* usual : {"naive-timer", "call-launches"}) std::erase(ids, usual);
    return ids;
  }
  void launch(std::uintptr_t stream, double length) const {
    gpu.launch_on(stream, Duration{length});
  }

  FakePython python;
  FakeBackend gpu;
  Plan plan{.timers = {"naive", "calibrated"}, .sampling = {.count = 20}};
  RunData run;
};

TEST_F(Callables, AnHonestOneIsTimedBehindAGateOnItsOwnStream) {
  const CallTime read = time([&] { launch(kCallers, 339); });
  EXPECT_EQ(read.truth->timer, "calibrated");
  EXPECT_NEAR(median(read.truth), 339, 0.1);
  EXPECT_EQ(median(read.host), 4);
  EXPECT_EQ(read.limit, Bottleneck::gpu);
  EXPECT_THAT(unusual_findings(), IsEmpty());
  EXPECT_THAT(format_text(call_report(run, read)),
              AllOf(HasSubstr("339 µs"), HasSubstr("calibrated")));
}

TEST_F(Callables, TheHostsTimeStaysOutOfTheGpusAndIsNamedAsTheLimit) {
  const CallTime read = time([&] {
    launch(kCallers, 2);
    gpu.script.now += Duration{200};
    launch(kCallers, 3);
  });
  EXPECT_NEAR(median(read.truth), 5, 0.1);
  EXPECT_EQ(read.limit, Bottleneck::host);
  EXPECT_EQ(finding_with(run.findings, "host-bound").number("host_time"), median(read.host));
  EXPECT_THAT(unusual_findings(), ElementsAre("host-bound"));
}

TEST_F(Callables, WorkOnASideStreamIsFoundAndTimedWhole) {
  const CallTime read = time([&] { launch(kSide, 339); });
  EXPECT_EQ(read.truth->timer, "cupti");
  EXPECT_NEAR(median(read.truth), 339, 0.01);
  EXPECT_THAT(unusual_findings(), ElementsAre("work-on-other-stream"));
  EXPECT_THAT(finding_with(run.findings, "work-on-other-stream").fact("work"),
              testing::Pointee(Field(&Fact::text, "kernel")));
  EXPECT_EQ(point_of(run, 0, "calibrated").status, Status::unsupported);
}

TEST_F(Callables, AShortPieceOnASideStreamCannotHideBehindALongOne) {
  time([&] {
    launch(kCallers, 500);
    launch(kSide, 1);
  });
  EXPECT_THAT(unusual_findings(), ElementsAre("work-on-other-stream"));
}

TEST_F(Callables, AFrameworkThatShowsNoStreamIsTimedByTheProfilerAndNotBlamed) {
  python.placement.stream.reset();
  const CallTime read = time([&] { launch(kSide, 45); });
  EXPECT_EQ(read.truth->timer, "cupti");
  EXPECT_NEAR(median(read.truth), 45, 0.01);
  EXPECT_THAT(unusual_findings(), IsEmpty());
}

TEST(CallableStreams, WorkThatIsForkedAndJoinedLiesInside) {
  const auto outside = [](double start, double end) {
    const std::vector<TracedWork> traced{{"marker", Duration{0}, Duration{10}, 1},
                                         {"side", Duration{start}, Duration{end}, 2},
                                         {"marker", Duration{100}, Duration{101}, 1}};
    return work_outside(traced, 1);
  };
  EXPECT_THAT(outside(12, 98), IsEmpty());
  EXPECT_THAT(outside(2, 8), ElementsAre("side"));
  EXPECT_THAT(outside(12, 140), ElementsAre("side"));
}

TEST_F(Callables, OneThatWaitsGetsTheProfilersTime) {
  const CallTime read = time([&] {
    launch(kCallers, 90);
    gpu.wait_for(kCallers);
  });
  EXPECT_EQ(read.truth->timer, "cupti");
  EXPECT_NEAR(median(read.truth), 90, 0.01);
  EXPECT_EQ(read.limit, Bottleneck::gpu);
  EXPECT_THAT(unusual_findings(), ElementsAre("call-waits"));
}

TEST_F(Callables, OneThatOutlastsTheGateIsNotSaidToWait) {
  const CallTime read = time([&] {
    gpu.script.now += Duration{80'000};
    launch(kCallers, 90);
  });
  EXPECT_NEAR(median(read.truth), 90, 0.01);
  EXPECT_THAT(unusual_findings(), ElementsAre("host-bound"));
}

TEST_F(Callables, OneWithNoWorkHasOnlyTheHostsTime) {
  const CallTime read = time([&] { gpu.script.now += Duration{7}; });
  EXPECT_EQ(read.truth, nullptr);
  EXPECT_EQ(median(read.host), 7);
  EXPECT_TRUE(finding_with(run.findings, "no-gpu-work").is(kCallableHasNoGpuWork));
}

TEST_F(Callables, OneThatWorksOnlyAtFirstIsToldSo) {
  int calls = 0;
  EXPECT_EQ(time([&] {
              if (calls++ == 0) launch(kCallers, 90);
            }).truth,
            nullptr);
  EXPECT_TRUE(finding_with(run.findings, "no-gpu-work").is(kCallableCachesResult));
}

TEST_F(Callables, CompilingAndTuningStayOutside) {
  int calls = 0;
  const CallTime read = time([&] {
    if (calls++ < 2) {
      gpu.script.now += std::chrono::milliseconds(900);
      launch(kSide, 5000);
      gpu.wait_for(kSide);
    }
    launch(kCallers, 50);
  });
  EXPECT_NEAR(median(read.truth), 50, 0.1);
  EXPECT_THAT(unusual_findings(), IsEmpty());
}

TEST_F(Callables, WithNoProfilerTheHostWaitsForAllStreamsAndSaysSo) {
  gpu.script.has_tracer = false;
  const CallTime read = time([&] { launch(kSide, 339); });
  EXPECT_EQ(read.truth->timer, "synced");
  EXPECT_GE(median(read.truth), 339);
  EXPECT_EQ(read.limit, Bottleneck::unknown);
  EXPECT_THAT(unusual_findings(), ElementsAre("no-profiler"));
}

TEST_F(Callables, WhereTheProfilerLosesRecordsTheHostTimesIt) {
  gpu.script.loses_records = true;
  const CallTime read = time([&] { launch(kSide, 339); });
  ASSERT_TRUE(read.truth);
  EXPECT_EQ(read.truth->timer, "synced");
  EXPECT_GE(median(read.truth), 339);
}

TEST_F(Callables, OneOnAnotherGpuHasNoTime) {
  python.placement.gpu = 1;
  EXPECT_EQ(time([] {}).host, nullptr);
  EXPECT_THAT(run.points.front().note, HasSubstr("cuda:1"));
}

TEST_F(Callables, AnImportThatChoosesAnotherGpuIsRefused) {
  constexpr const char* kVisible = "CUDA_VISIBLE_DEVICES";
  const std::string before = environment_text(kVisible);
  const bool was_set = std::getenv(kVisible) != nullptr;
  add("f", [&] { launch(kCallers, 20); });
  const auto error_after_choosing = [&](const char* gpus) {
    unsetenv(kVisible);
    python.on_import = [=] { setenv(kVisible, gpus, 1); };
    return run_to_end(gpu, plan).finish.error;
  };
  EXPECT_THAT(error_after_choosing("1"), HasSubstr("CUDA_VISIBLE_DEVICES"));
  EXPECT_EQ(error_after_choosing("0,1"), "");
  was_set ? setenv(kVisible, before.c_str(), 1) : unsetenv(kVisible);
}

TEST_F(Callables, AnExceptionBehindTheGateFailsOnlyItsOwnPoint) {
  plan.timers = {"calibrated"};
  int calls = 0;
  add("bad", [&] {
    if (++calls > 9) throw PointError(Status::failed, "ValueError: late");
    launch(kCallers, 10);
  });
  EXPECT_NEAR(median(time([&] { launch(kCallers, 20); }).truth), 20, 0.1);
  EXPECT_THAT(failures_of(run),
              ElementsAre("bad 0 calibrated: ValueError: late", "bad 0 loop: ValueError: late"));
}

TEST_F(Callables, CandidatesShareTheTimerThatSuitsThemAll) {
  add("side", [&] { launch(kSide, 300); });
  time([&] { launch(kCallers, 100); });
  const Ranking ranking = rank(run);
  ASSERT_NE(ranking.featured().winner(), nullptr);
  EXPECT_EQ(ranking.featured().winner()->candidate.workload, "f");
  EXPECT_EQ(ranking.featured().winner()->point->timer, "cupti");
}

TEST_F(Callables, RotatingMakesEnoughOfThemToOutgrowTheCache) {
  add("f", [&] { launch(kCallers, 20); });
  plan.cache = CacheMode::rotate;
  EXPECT_THAT(run_to_end(gpu, plan).finish.error, AllOf(StartsWith("cache:"), HasSubstr("bytes")));
  plan.kernels[0].bytes = "512*1024";
  EXPECT_THAT(failures_of(run_to_end(gpu, plan)), IsEmpty());
  EXPECT_EQ(python.most_live, 8);
}

TEST_F(Callables, AGraphIsNeverCapturedOfOne) {
  plan.timers = {"graph"};
  EXPECT_EQ(time([&] { launch(kCallers, 20); }).truth, nullptr);
  EXPECT_EQ(run.points.front().status, Status::unsupported);
}

}  // namespace

}  // namespace syncscope
