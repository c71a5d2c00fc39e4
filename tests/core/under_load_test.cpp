#include "core/analysis/under_load.h"

#include "core/analysis/ranking.h"
#include "core/io/recording_file.h"
#include "core/report/load_report.h"
#include "core/report/report.h"
#include "core/timers/sustained.h"
#include "tests/core/callables_fixture.h"

namespace syncscope {
namespace {

using std::chrono::milliseconds;

Sensors cool_sensors() { return {.sm_mhz = 1980, .watts = 300, .cap_watts = 700}; }
Sensors capped_sensors() {
  return {.sm_mhz = 1400, .watts = 700, .throttling = {"the power cap"}, .cap_watts = 700};
}

/// The seconds of load after which the clock has enough of readings 25 ms apart.
double seconds_soaked(SoakClock& clock, const std::function<double(double)>& time_at,
                      const Sensors& sensors) {
  for (int reading = 1;; ++reading) {
    const double seconds = reading * 0.025;
    if (clock.take(milliseconds(25) * reading, Duration{time_at(seconds)}, sensors)) return seconds;
  }
}

TEST(SoakClock, ABriefOneEndsAtOnceClearOfTheCap) {
  SoakClock clear(std::nullopt);
  EXPECT_NEAR(seconds_soaked(
                  clear, [](double) { return 100; }, cool_sensors()),
              0.25, 0.03);
  SoakClock capped(std::nullopt);
  const auto slows = [](double seconds) { return seconds < 0.3 ? 100 : 120; };
  EXPECT_NEAR(seconds_soaked(capped, slows, capped_sensors()), 1.5, 0.06);
  EXPECT_THAT(capped.samples().values, ElementsAre(Duration{120}));
}

TEST(SoakClock, AFullOneWaitsUntilTheTimeSettlesOrSaysThatItDidNot) {
  SoakClock settling(Sampling{});
  const auto levels_off = [](double seconds) { return 100 + 10 * std::min(seconds, 3.0); };
  EXPECT_GT(seconds_soaked(settling, levels_off, capped_sensors()), 5);
  EXPECT_TRUE(settling.samples().settled);
  EXPECT_NEAR(settling.samples().values.back().count(), 130, 0.01);

  SoakClock climbing(Sampling{});
  EXPECT_NEAR(seconds_soaked(
                  climbing, [](double seconds) { return 10 + 10 * seconds; }, capped_sensors()),
              10.5, 0.6);
  EXPECT_FALSE(climbing.samples().settled);
}

class UnderLoad : public Callables {
 protected:
  void SetUp() override {
    Callables::SetUp();
    gpu.script.sensors = cool_sensors();
    python.on_make = [this] {
      started_ = gpu.script.now;
      gpu.script.sensors = cool_sensors();
    };
  }

  /// It reaches the power cap after 200 ms, and is then as slow as `at_cap`.
  std::function<void()> heavy(double burst, double at_cap) {
    return [=, this] {
      const bool is_capped = gpu.script.now - started_ > milliseconds(200);
      if (is_capped) gpu.script.sensors = capped_sensors();
      launch(kCallers, is_capped ? at_cap : burst);
    };
  }
  std::function<void()> light(double on_gpu, double on_host = 0) {
    return [=, this] {
      gpu.script.now += Duration{on_host};
      launch(kCallers, on_gpu);
    };
  }

  /// Of "rival" and "f". Empty for none.
  std::string winner_of(std::function<void()> rival, std::function<void()> f) {
    plan.kernels.clear();
    add("rival", std::move(rival));
    time(std::move(f));
    const Ranking ranking = rank(run);
    const RankedCase* const winner = ranking.featured().winner();
    return winner ? winner->candidate.workload : "";
  }
  std::string headline() const { return report_of(run).headline; }

 private:
  Duration started_{};
};

TEST_F(UnderLoad, TheLoopRunsAtThePaceOfTheSlowerOfHostAndGpu) {
  plan.timers = {"loop"};
  time(light(50));
  EXPECT_NEAR(median_at(run, 0, "loop"), 50, 0.5);
  plan.kernels.clear();
  time(light(5, 36));
  EXPECT_NEAR(median_at(run, 0, "loop"), 40, 0.5);
}

TEST_F(UnderLoad, AWinnerMustWinOnTheGpuAndInALoop) {
  EXPECT_EQ(winner_of(light(20), light(8)), "f");
  EXPECT_THAT(ids_of(run.findings), Not(Contains("winner-depends")));

  EXPECT_EQ(winner_of(light(20), light(8, 56)), "");
  EXPECT_EQ(finding_with(run.findings, "winner-depends").severity, Severity::warning);
  EXPECT_THAT(headline(), AllOf(HasSubstr("f is 2.5"), HasSubstr("rival is 3")));
}

TEST_F(UnderLoad, RankByChoosesBetweenTheTwoAnswers) {
  plan.rank_by = "loop";
  EXPECT_EQ(winner_of(light(20), light(8, 56)), "rival");
  plan.rank_by = "calibrated";
  EXPECT_EQ(winner_of(light(20), light(8, 56)), "f");
  plan.rank_by = "naive";
  EXPECT_THAT(run_to_end(gpu, plan).finish.error, HasSubstr("naive"));
}

TEST_F(UnderLoad, ABurstDoesNotPassForTheSteadyTime) {
  EXPECT_NEAR(median(time(heavy(500, 600)).truth), 500, 1);
  EXPECT_NEAR(finding_with(run.findings, "sustained-slower").number("sustained_time").value_or(0),
              600, 1);
  EXPECT_THAT(headline(), AllOf(HasSubstr("500 µs"), HasSubstr("600 µs")));
  EXPECT_THAT(soak_charts(run), SizeIs(3));
  EXPECT_EQ(parse_recording(format_recording({{run}})).runs.at(0).soaks, run.soaks);
}

TEST_F(UnderLoad, WorkThatKeepsItsSpeedGetsNoWarning) {
  for (const auto& body : {light(500), heavy(500, 505)}) {
    plan.kernels.clear();
    time(body);
    EXPECT_THAT(run.soaks, SizeIs(1));
    EXPECT_THAT(slowdowns_of(run), IsEmpty());
    EXPECT_THAT(soak_charts(run), IsEmpty());
  }
}

TEST_F(UnderLoad, WorkThatCannotReachTheCapIsNotSoaked) {
  for (const auto& body : {light(5), light(50, 400)}) {
    plan.kernels.clear();
    time(body);
    EXPECT_THAT(run.soaks, IsEmpty());
  }
  EXPECT_THAT(run_to_end(gpu, {.workloads = {{"work", "500"}}}).soaks, IsEmpty());
}

TEST_F(UnderLoad, OneThatIsOvertakenAtTheCapIsNoWinner) {
  EXPECT_EQ(winner_of(light(700), heavy(500, 600)), "f");
  EXPECT_THAT(run.soaks, SizeIs(1)) << "the rival cannot catch up";
  EXPECT_EQ(winner_of(light(560), heavy(500, 660)), "");
  EXPECT_THAT(ids_of(run.findings), Contains("winner-depends"));
  plan.rank_by = "sustained";
  EXPECT_EQ(winner_of(light(560), heavy(500, 660)), "rival");
}

TEST_F(UnderLoad, TheSustainedTimerGivesTheClockAndTheEnergy) {
  plan = {.timers = {"sustained"}};
  time(heavy(500, 600));
  const Point& point = point_of(run, 0, "sustained");
  EXPECT_NEAR(median(&point), 600, 1);
  EXPECT_EQ(point.sensors.value_or(Sensors{}).sm_mhz, 1400);
  EXPECT_NEAR(point.joules.value_or(0), 700 * 600e-6, 1e-3);
}

}  // namespace
}  // namespace syncscope
