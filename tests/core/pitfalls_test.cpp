#include "core/experiments/pitfalls/pitfalls.h"

#include <algorithm>
#include <tuple>

#include "core/experiments/lab.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/cpu/cpu_stream.h"
#include "kernels/system_backend.h"
#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

Contrast contrast(double wrong, double right, double noise = 0.01) {
  return {1000, around(wrong, noise), around(right, noise)};
}

/// The first must be reproduced with this number in it, and none of the others, which must then not
/// claim its cause.
void expect_verdicts(const Finding& shown, std::string_view fact, double number,
                     const std::vector<Finding>& absent) {
  EXPECT_EQ(shown.verdict, Verdict::reproduced) << shown.observation;
  EXPECT_EQ(shown.severity, Severity::warning);
  EXPECT_NEAR(shown.number(fact).value_or(-1), number, number / 100) << fact;
  for (const Finding& finding : absent) {
    EXPECT_EQ(finding.verdict, Verdict::not_reproduced) << finding.observation;
    EXPECT_EQ(finding.severity, Severity::note);
    EXPECT_EQ(finding.variant, kPitfallNotReproduced.variant);
    EXPECT_EQ(std::tie(finding.id, finding.title), std::tie(shown.id, shown.title));
    EXPECT_NE(finding.cause, shown.cause);
  }
}

std::string text_of_fact(const Finding& finding, std::string_view name) {
  return finding.fact(name) ? finding.fact(name)->text : "";
}

TEST(Verdicts, QueueBackpressure) {
  const auto loop = [](double early, double late, double device) {
    std::vector<Duration> times(1000, Duration{late});
    std::fill_n(times.begin(), 300, Duration{early});
    return judge_queue_backpressure({64, times, around(device), around(device + 10)});
  };
  expect_verdicts(loop(20, 200, 200), "full_at", 300,
                  {loop(20, 20, 200), loop(20, 22, 21), loop(200, 200, 200)});
}

TEST(Verdicts, BlamedCopy) {
  const auto copy = [](const Contrast& times) { return judge_blamed_copy({times, {4 * kMi}}); };
  expect_verdicts(copy(contrast(28'000, 5600)), "apparent_bandwidth", 150e6,
                  {copy(contrast(5700, 5600)), copy(contrast(12'000, 5600, 0.4))});
  CopyEvidence noisy{contrast(15'200, 4760, 0.6), {64 * kMi}};
  EXPECT_EQ(judge_blamed_copy(noisy).verdict, Verdict::not_reproduced);
  noisy.kernels = Duration{10'400};
  EXPECT_EQ(judge_blamed_copy(noisy).verdict, Verdict::reproduced) << "the kernels explain it";
}

TEST(Verdicts, FailedLaunch) {
  const auto launch = [](const LaunchAttempt& large) {
    return judge_failed_launch({{contrast(6, 6)}, large});
  };
  expect_verdicts(launch({contrast(3, 9), "cudaErrorInvalidValue", 1000}), "untouched", 1000,
                  {launch({contrast(3, 9), "", 0}), launch({contrast(3, 9), "error", 10})});
  EXPECT_EQ(launch({contrast(9, 9), "error", 1000}).verdict, Verdict::reproduced)
      << "whatever the times";
}

TEST(Verdicts, ShortBurst) {
  const auto gemm = [](double sustained, double noise = 0.002) {
    return judge_short_burst(contrast(2, sustained, noise), std::nullopt);
  };
  expect_verdicts(gemm(2.5), "sustained_rate", 800e12, {gemm(2), gemm(2.02), gemm(2.5, 0.3)});
}

TEST(Verdicts, LaunchBound) {
  const auto sweep = [](double floor) {
    RunData run;
    for (Size size = 2; size <= 4096; size *= 2) {
      run.points.push_back(
          timed_point("add", size, "events", std::max(floor, static_cast<double>(size))));
    }
    return judge_launch_bound(curve_sets(run).at(0));
  };
  expect_verdicts(sweep(256), "knee_size", 256, {sweep(0), sweep(1e6)});
}

TEST(Verdicts, ColdStart) {
  const auto start = [](double context) {
    const Stages stages{
        {"Context", Duration{context}}, {"First", Duration{50}}, {"Second", Duration{50}}};
    return judge_cold_start({stages, stages, stages, stages});
  };
  expect_verdicts(start(110'000), "first_time", 110'050, {start(20)});
}

TEST(Verdicts, ColdStartHoldsWherePtxCannotBeCompiled) {
  const Stages stages{{"Context", Duration{110'000}}, {"Second", Duration{50}}};
  const Finding finding =
      judge_cold_start({stages, stages, stages, {}, "cudaErrorUnsupportedPtxVersion"});
  expect_verdicts(finding, "cubin_time", 110'000, {});
  EXPECT_EQ(text_of_fact(finding, "ptx_error"), "cudaErrorUnsupportedPtxVersion");
  EXPECT_EQ(finding.number("ptx_time"), std::nullopt);
}

TEST(Verdicts, SingleShot) {
  const KernelPair reversed{Duration{664}, Duration{47}};
  const KernelPair faithful{Duration{9}, Duration{47}};
  const auto shots = [](const std::vector<KernelPair>& first, double noise) {
    return judge_single_shot({first, {around(6, noise), around(29, noise)}, std::nullopt});
  };
  expect_verdicts(
      shots({reversed, reversed, reversed}, 0.01), "reversed", 3,
      {shots({reversed, faithful, faithful}, 0.01), shots({reversed, reversed, reversed}, 0.9)});
}

TEST(Verdicts, EventOverhead) {
  expect_verdicts(judge_event_overhead(contrast(7.65, 2.9), around(13)), "event_time", 7.65,
                  {judge_event_overhead(contrast(1006, 1001), around(1012))});
}

TEST(Verdicts, WrongStream) {
  expect_verdicts(judge_wrong_stream(contrast(5, 250)), "other_stream_time", 5,
                  {judge_wrong_stream(contrast(249, 250))});
}

TEST(Verdicts, HotCache) {
  expect_verdicts(judge_hot_cache({contrast(1, 1), contrast(4, 10), contrast(70, 70)}),
                  "hot_bandwidth", 3e9,
                  {judge_hot_cache({contrast(10, 10.5)}), judge_hot_cache({contrast(4, 10, 0.5)})});
}

TEST(Verdicts, ZeroInputs) {
  expect_verdicts(judge_zero_inputs(contrast(4, 5)), "zeros_rate", 500e12,
                  {judge_zero_inputs(contrast(4.95, 5))});
}

TEST(Verdicts, TimedAllocation) {
  expect_verdicts(judge_timed_allocation(contrast(128, 38)), "allocating_time", 128,
                  {judge_timed_allocation(contrast(40, 38))});
}

TEST(Verdicts, DeadCode) {
  expect_verdicts(judge_dead_code(contrast(1, 2300)), "stored_time", 2300,
                  {judge_dead_code(contrast(2200, 2300))});
}

TEST(Verdicts, PageableAsync) {
  const auto copy = [](double call) {
    return judge_pageable_async(
        {contrast(call, 3), contrast(33'000, 5000), contrast(38'000, 5100)});
  };
  expect_verdicts(copy(32'000), "pageable_call", 32'000, {copy(3), copy(100)});
}

TEST(Verdicts, HiddenTf32) {
  expect_verdicts(judge_hidden_tf32(contrast(5, 40), 5e-4, 6e-6), "tf32_error", 5e-4,
                  {judge_hidden_tf32(contrast(40, 40), 6e-6, 6e-6),
                   judge_hidden_tf32(contrast(5, 40), 6e-6, 6e-6)});
}

TEST(Verdicts, ARaceNeedsWrongValuesThatItsFixCures) {
  const auto race = [](std::vector<Size> racing, std::vector<Size> fixed) {
    return judge_wrong_counts(kStreamRaceShown, {100, std::move(racing), std::move(fixed)});
  };
  const Finding shown = race({100, 0, 7}, {0, 0, 0});
  const Finding lucky = race({0, 0, 0}, {0, 0, 0});
  const Finding uncured = race({100, 0, 7}, {0, 1, 0});
  expect_verdicts(shown, "wrong", 107, {lucky, uncured});
  EXPECT_THAT(shown.observation, HasSubstr("107 of 300 values came out wrong, in 2 of 3 runs"));
  EXPECT_THAT(lucky.cause, HasSubstr("still wrong"));
  EXPECT_THAT(uncured.cause, AllOf(HasSubstr("fixed code"), Not(HasSubstr("still wrong"))));
}

/// As with CUDA_LAUNCH_BLOCKING, but for copies too, so that nothing can race.
struct BlockingCpuStream : CpuStream {
  void copy(void* to, const void* from, Bytes bytes) override {
    CpuStream::copy(to, from, bytes);
    synchronize();
  }
};

struct EventIgnoringStream : CpuStream {
  void wait(Event&) override {}
};

/// The CPU queue with these streams, and a pool that always hands out the same block.
template <class StreamType>
struct OneBlockDevice : CpuDevice {
  struct Block : Buffer {
    explicit Block(std::byte* place) : start(place) {}
    std::byte* data() const override { return start; }
    std::byte* start;
  };

  std::unique_ptr<Stream> make_stream() override { return std::make_unique<StreamType>(); }
  std::unique_ptr<Buffer> allocate_async(Stream&, Bytes bytes) override {
    memory.resize(bytes.count);
    return std::make_unique<Block>(memory.data());
  }

  std::vector<std::byte> memory;
};

template <class StreamType>
RunData race_on(const Pitfall& pitfall) {
  const SystemBackend backend(cli_path());
  OneBlockDevice<StreamType> device;
  RunData run;
  Rig rig(device, backend.catalogue(), [&](Record record) { run.apply(std::move(record)); }, {});
  const LabServices services{.launch_limit = std::chrono::seconds(2)};
  Lab lab(rig, pitfall.name, {{"values", 1000}, {"microseconds", 20'000}, {"repeats", 5}},
          services);
  run.findings.push_back(pitfall.run(lab));
  return run;
}

// These race on purpose, so the tsan preset leaves them out.
TEST(RacingPitfalls, ReproduceOnlyWhereWorkIsAsynchronous) {
  for (const Pitfall& pitfall :
       {host_read_early(), host_write_early(), stream_race(), reused_while_in_use()}) {
    SCOPED_TRACE(pitfall.name);
    const RunData queued = race_on<CpuStream>(pitfall);
    const Finding blocking = race_on<BlockingCpuStream>(pitfall).findings.at(0);
    expect_verdicts(queued.findings.at(0), "values", 5000, {blocking});
    EXPECT_EQ(blocking.number("wrong"), 0);
    EXPECT_EQ(point_of(queued, 1000, "with the wait").note, "0 of 5000 values were wrong");
    const Bar& bar = queued.charts.at(0).bars.at(0);
    EXPECT_EQ(bar.row, "Without the wait");
    EXPECT_EQ(bar.to, queued.findings.at(0).number("wrong"));
  }
}

TEST(RacingPitfalls, AreNotReproducedWhereTheFixDoesNothing) {
  for (const Pitfall& pitfall : {stream_race(), reused_while_in_use()}) {
    const Finding finding = race_on<EventIgnoringStream>(pitfall).findings.at(0);
    EXPECT_EQ(finding.verdict, Verdict::not_reproduced) << pitfall.name;
    EXPECT_GT(finding.number("fixed_wrong"), 0) << pitfall.name;
  }
}

TEST(Pitfalls, AllGiveAVerdictOnTheCpuQueueAndThoseThatRanHaveAChart) {
  SystemBackend backend(cli_path());
  const RunData run =
      run_to_end(backend, {.task = Task::pitfalls, .device = "cpu", .pitfalls = {{"all", {}}}});
  EXPECT_THAT(failures_of(run), IsEmpty());
  ASSERT_EQ(run.findings.size(), pitfalls().size());
  for (const Pitfall& pitfall : pitfalls()) {
    const Finding& finding = finding_with(run.findings, pitfall.name);
    const bool ran = finding.verdict != Verdict::unsupported;
    EXPECT_EQ(finding.title, pitfall.title);
    EXPECT_EQ(finding.variant == kPitfallNotMeasured.variant, !ran) << pitfall.name;
    const auto is_its = [&](const Chart& chart) { return chart.id.starts_with(pitfall.name); };
    EXPECT_EQ(std::ranges::any_of(run.charts, is_its), ran) << pitfall.name;
    if (pitfall.name != "hot-cache") {
      EXPECT_EQ(ran, !pitfall.needs_gpu) << pitfall.name;
    }
  }
  const Finding& failed = finding_with(run.findings, kFailedLaunchPitfall.id);
  EXPECT_THAT(text_of_fact(failed, "error"), HasSubstr("1024"));
  EXPECT_EQ(failed.number("untouched"), 1e6);
}

TEST(Pitfalls, OneInterruptedLaunchDoesNotEndTheSearchForASize) {
  for (int interrupted = 0; interrupted < 4; ++interrupted) {
    FakeBackend backend;
    int launches = 0;
    backend.script.slowness = [&](const std::string&) {
      return launches++ == interrupted ? 50 : 1;
    };
    const auto device = backend.open(backend.survey().devices.front());
    Rig rig(*device, backend.catalogue(), [](const Record&) {}, {});
    const LabServices services{.launch_limit = std::chrono::seconds(2)};
    Lab lab(rig, "search", {}, services);
    const CheckedJob found = lab.grow(lab.subject("work", 100), [](const CheckedJob& checked) {
      return checked.launch_time > Duration{700};
    });
    EXPECT_EQ(found.subject.size(), 800U) << interrupted;
  }
}

TEST(Pitfalls, ColdStartOutlivesAProcessThatCannotCompilePtx) {
  FakeBackend backend;
  const auto device = backend.open(backend.survey().devices.front());
  RunData run;
  Rig rig(*device, backend.catalogue(), [&](Record record) { run.apply(std::move(record)); }, {});
  const LabServices services{
      .run_fresh = [](const Plan&, const std::vector<std::string>& environment) {
        RunData fresh;
        if (std::ranges::count(environment, "CUDA_FORCE_PTX_JIT=1") > 0) {
          fresh.finish = {Outcome::failed, "no kernel image"};
        } else {
          fresh.finish = {Outcome::completed};
          fresh.points = {timed_point("cold-start", 1, "Context", 1e5),
                          timed_point("cold-start", 1, "Second", 50)};
        }
        return fresh;
      }};
  Lab lab(rig, "cold-start", {}, services);
  const Finding finding = cold_start().run(lab);
  expect_verdicts(finding, "first_time", 1e5, {});
  EXPECT_EQ(text_of_fact(finding, "ptx_error"), "no kernel image");
  EXPECT_THAT(failures_of(run), IsEmpty());
}

}  // namespace
}  // namespace syncscope
