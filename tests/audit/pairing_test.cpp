// Which clock reads are a timer, and what the program makes of them, by its output.

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "core/audit/number_spelling.h"
#include "core/model/safe_text.h"
#include "tests/audit/scripted_audit.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

class PrintedTimes : public AuditRules {
 protected:
  /// A sound timer at line 1, around so many launches. It gives milliseconds.
  double time(int microseconds, int launches = 1, std::uint32_t line = 1) {
    program.read(line);
    for (int i = 0; i < launches; ++i) program.launch(microseconds);
    return program.wait().read(line + 1).microseconds_between(line, line + 1) / 1000;
  }

  /// Ten that differ.
  std::vector<double> times(std::uint32_t line = 1) {
    std::vector<double> all;
    for (const int length : {9000, 1210, 1130, 1470, 1090, 1350, 1180, 1620, 1030, 1260})
      all.push_back(time(length * static_cast<int>(line), 1, line));
    return all;
  }

  static double mean(std::span<const double> all) {
    return std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
  }

  /// "1: mean of 10" for a time of the timer at line 1.
  std::vector<std::string> matches() const {
    std::vector<std::string> lines;
    for (const PrintedTime& printed : analysis().report.printed)
      lines.push_back(printed.is_matched()
                          ? fmt::format("{}: {}", printed.location.line, printed.arithmetic)
                          : "none");
    return lines;
  }

  /// For a program that prints the time of twenty launches, divided by a count.
  std::vector<std::string> outcome_of(const char* format, double divisor) {
    program = {};
    program.prints(fmt::format(fmt::runtime(format), time(1237, 20) / divisor) + '\n');
    return outcome();
  }
};

TEST_F(PrintedTimes, OneReadCanStopATimerAndStartTheNext) {
  program.read(1).copy(10).stop(2).launch(1000).stop(3).copy(10).stop(4);
  EXPECT_THAT(outcome(), ElementsAre("1 sound", "2 wrong", "3 wrong", "timer-stopped-early",
                                     "copy-billed-for-kernel"));
}

TEST_F(PrintedTimes, OnlyThePairsThatArePrintedAreTimers) {
  program.read(1).copy(10).stop(2).launch(1000).read(3).copy(10).stop(4);
  EXPECT_THAT(outcome(), ElementsAre("1 sound", "3 wrong", "copy-billed-for-kernel"));
  program = {};
  program.read(1).launch(50).read(2).launch(5000).wait().stop(3, 1);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(PrintedTimes, TheFindingQuotesTheProgramBesideTheTrueTime) {
  program.read(1).launch(20'000).stop(2, 1, "step 3, backward");
  EXPECT_THAT(analysis().findings.at(0).observation,
              StartsWith("The program prints \"backward 6.000 us\"; the work takes 20 ms."));
}

TEST_F(PrintedTimes, ALoopsFirstTurnMayStartBeforeIt) {
  program.read(1);
  double total = 0;
  for (std::uint32_t start = 1; const int length : {700, 900, 800, 1100}) {
    total += program.launch(length).wait().read(2).microseconds_between(std::exchange(start, 3), 2);
    program.host(50).read(3);
  }
  program.prints(fmt::format("total {:.2f} us\n", total));
  EXPECT_THAT(matches(), ElementsAre("3: sum of 4"));
}

TEST_F(PrintedTimes, APairThatIsOnlyInferredSaysSoAndIsNeverSound) {
  program.read(1).launch(1000).wait().read(2);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful"));
  EXPECT_EQ(analysis().report.timers.at(0).pairing, PairedBy::inference);
  program.read(3).launch(1000).read(4).print();
  EXPECT_THAT(analysis().findings.at(0).observation, HasSubstr("inferred"));
}

TEST_F(PrintedTimes, ReadsThatPairInNoSureWayAreNamedAndNotJudged) {
  program.read(1).launch(1000).read(2).launch(1000).read(3);
  EXPECT_THAT(outcome(), IsEmpty());
  EXPECT_THAT(analysis().report.notes, Contains(HasSubstr("main.cu:2 and main.cu:3")));
  program = {};
  for (int i = 0; i < 3; ++i) program.read(1).print().launch(1000).read(2).print();
  EXPECT_THAT(outcome(), IsEmpty());
}

TEST_F(PrintedTimes, TheStopOfATimerClassStartsNothing) {
  program.read(10, 1).copy(10).read(20, 2).launch(1000).read(10, 3).copy(10).read(20, 4);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful", "3 wrong", "copy-billed-for-kernel"));
}

TEST_F(PrintedTimes, ALaunchMayBeTimedApartFromItsWait) {
  program.read(1).launch(1000).stop(2).wait().stop(3);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful"));
  program = {};
  program.read(1).launch(1000).stop(2, 1, "launch overhead").wait();
  program.read(3).launch(1000).stop(4, 3, "time per launch");
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful", "3 wrong", "timer-stopped-early"));
}

TEST_F(PrintedTimes, StatisticsAreKnownByTheirDigits) {
  std::vector<double> all = times();
  const double warm = mean(std::span(all).subspan(2));
  std::ranges::sort(all);
  program.prints(fmt::format("a {:.4f} ms, b {:.4f} ms, c {:.4f} ms, d {:.1f} us, e {:.6f} s\n",
                             mean(all), (all[4] + all[5]) / 2, all[0], 1000 * warm,
                             mean(all) / 100));
  EXPECT_THAT(matches(), ElementsAre("1: mean of 10", "1: median of 10", "1: minimum of 10",
                                     "1: mean of 8", "1: sum of 10"));
}

TEST_F(PrintedTimes, ARunningMeanMayStartAgain) {
  for (int epoch = 0; epoch < 2; ++epoch) {
    std::vector<double> all;
    for (const int length : {1210, 1930, 1470, 1090}) {
      all.push_back(time(length + 333 * epoch));
      program.prints(fmt::format("Time {:.4f} ({:.4f})\n", all.back(), mean(all)));
    }
  }
  const std::vector<PrintedTime> printed = analysis().report.printed;
  EXPECT_THAT(printed, AllOf(SizeIs(2), Each(Field(&PrintedTime::count, 8))));
  EXPECT_THAT(matches(), ElementsAre("1: one", "1: mean of 4"));
}

TEST_F(PrintedTimes, ATableAtTheEndHasItsUnitsInItsHeadings) {
  const std::vector<double> copy = times(1);
  const std::vector<double> scale = times(3);
  program.prints("Function  Min (sec)  Average\n--------\n");
  for (const auto& [name, all] : {std::pair{"Copy", copy}, {"Scale", scale}})
    program.prints(
        fmt::format("{:8}  {:.5f} {:.5f}\n", name, std::ranges::min(all) / 1000, mean(all) / 1000));
  EXPECT_THAT(matches(), ElementsAre("1: minimum of 10", "1: mean of 10", "3: minimum of 10",
                                     "3: mean of 10"));
  EXPECT_EQ(analysis().report.printed.at(1).typical.quote(), "Copy Average: 0.00204");
}

TEST_F(PrintedTimes, RowsWithTwoDigitsAreNeverGivenToAnotherRowsTimer) {
  const std::array kNames{"Copy", "Mul", "Add", "Triad", "Dot"};
  const std::array kLengths{196, 201, 268, 267, 188};
  std::mt19937 random(4);
  std::array<std::vector<double>, 5> all;
  for (int turn = 0; turn < 20; ++turn) {
    for (std::uint32_t i = 0; i < all.size(); ++i)
      all.at(i).push_back(
          time(kLengths.at(i) + static_cast<int>(turn == 0 ? 100 : random() % 12), 1, 2 * i + 1) /
          1000);
  }
  program.prints("Function  Min (sec)  Max  Average\n");
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::span warm = std::span(all.at(i)).subspan(1);
    program.prints(fmt::format("{}  {:.5f}  {:.5f}  {:.5f}\n", kNames.at(i), std::ranges::min(warm),
                               std::ranges::max(warm), mean(warm)));
  }
  const std::vector<PrintedTime> printed = analysis().report.printed;
  ASSERT_THAT(printed, SizeIs(15));
  for (int i = 0; const PrintedTime& one : printed)
    EXPECT_THAT(one.location.line, testing::AnyOf(0, i++ / 3 * 2 + 1)) << one.typical.quote();
  EXPECT_GE(std::ranges::count_if(printed, &PrintedTime::is_matched), 10);
}

TEST_F(PrintedTimes, ALineMayComeInPiecesAndInColour) {
  const std::string number = fmt::format("{:.3f}", time(1234));
  program.prints("\x1b[1mkernel\x1b[0m: ").prints(number).prints(" ms").prints("\r");
  EXPECT_EQ(analysis().report.printed.at(0).typical.quote(), "kernel: " + number + " ms");
}

TEST_F(PrintedTimes, AColdMeasurementIsABugOnlyWhereItIsInAPrintedMean) {
  program.read(1).call(CallKind::load, 5000).launch(100).wait().read(2);
  std::vector<double> all{program.microseconds_between(1, 2) / 1000};
  for (int i = 0; i < 9; ++i) all.push_back(time(100 + i * i));
  const auto outcome_with = [&, before = program](double printed) {
    program = before;
    program.prints(fmt::format("mean loss 0.6931, kernel {:.4f} ms\n", printed));
    return outcome();
  };
  EXPECT_THAT(outcome_with(mean(all)), ElementsAre("1 wrong", "first-call-timed"));
  EXPECT_THAT(outcome_with(mean(std::span(all).subspan(1))), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_with(std::ranges::min(all)), ElementsAre("1 doubtful"));
}

TEST_F(PrintedTimes, AWrongUnitIsFoundUnlessItIsATimeForEachItem) {
  EXPECT_THAT(outcome_of("all: {:.3f} ms", 1), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_of("all: {:.3f} us", 1), ElementsAre("1 wrong", "wrong-unit"));
  EXPECT_NEAR(analysis().report.printed.at(0).typical.truth.value_or(Duration{}).count(), 24'740,
              1);
  EXPECT_THAT(outcome_of("each (s): {:.3f}", 20), ElementsAre("1 wrong", "wrong-unit"));
  EXPECT_THAT(outcome_of("{:.5f} ms/image", 1000), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_of("time: {:.5f}", 1000), ElementsAre("1 sound"));
}

TEST_F(PrintedTimes, AThousandTurnsInsideAKernelAreNoWrongUnitBesideARightTotal) {
  EXPECT_THAT(outcome_of("{:.4f} us per iteration", 20), ElementsAre("1 wrong", "wrong-unit"));
  program.prints(fmt::format("total {:.2f} us\n", program.microseconds_between(1, 2)));
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(PrintedTimes, TheTimeOfDayMayHaveLostDigitsInADouble) {
  const double milliseconds = time(1234);
  for (Read& read : program.process.threads[0].reads) read.clock = wire::Clock::wall;
  program.prints(fmt::format("{:f} ms\n", milliseconds + 0.000238));
  EXPECT_THAT(matches(), ElementsAre("1: one"));
}

TEST_F(PrintedTimes, AWrongCountIsFoundWhereNothingElseExplainsIt) {
  EXPECT_THAT(outcome_of("average {:.4f} ms", 20), ElementsAre("1 sound"));
  for (const double count : {15, 25, 100})
    EXPECT_THAT(outcome_of("average {:.4f} ms", count), ElementsAre("1 wrong", "wrong-count"))
        << count;
  EXPECT_NEAR(analysis().report.printed.at(0).typical.truth.value_or(Duration{}).count(), 1237, 1);
  EXPECT_THAT(outcome_of("{:.4f} ms per launch", 10), ElementsAre("1 wrong", "wrong-count"));
  EXPECT_THAT(outcome_of("frame {:.4f} ms", 10), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_of("{:.5f} ms per token", 25), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_of("result {:.6f} ms", 640), ElementsAre("1 doubtful"));
}

TEST_F(PrintedTimes, LaunchesOfAFirstCallAreNotCounted) {
  program.read(1).call(CallKind::load, 90'000);
  for (int i = 0; i < 23; ++i) program.launch(117);
  program.prints(
      fmt::format("each {:.4f} ms\n", program.wait().read(2).microseconds_between(1, 2) / 20'000));
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "first-call-timed"));
}

TEST_F(PrintedTimes, StagesOfNearlyOneLengthKeepTheirOwnMeans) {
  std::mt19937 random(3);

  for (int run = 0; run < 40; ++run) {
    program = {};
    std::array<double, 3> sums{};
    for (int frame = 0; frame < 10; ++frame) {
      program.read(1).launch(2265 + static_cast<int>(random() % 4)).wait().read(2);
      program.launch(2265 + static_cast<int>(random() % 4)).wait().read(3).wait().read(4);
      for (std::uint32_t stage = 0; stage < 3; ++stage)
        sums.at(stage) += program.microseconds_between(stage + 1, stage + 2);
    }
    program.prints(fmt::format("one: {:.4f} ms\ntwo: {:.4f} ms\nrest: {:.4f} ms\n", sums[0] / 1e4,
                               sums[1] / 1e4, sums[2] / 1e4));
    EXPECT_THAT(outcome(), ElementsAre("1 sound", "2 sound"))
        << testing::PrintToString(matches()) << program.process.threads[0].output[0].text;
  }
}

TEST_F(PrintedTimes, ASumIsDividedByTheCountOfItsMeasurements) {
  const std::vector<double> all = times();
  program.prints(fmt::format("kernel {:.4f} ms\n", 10 * mean(all) / 8));
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "wrong-count"));
}

TEST_F(PrintedTimes, TimersThatShareALineAreToldApartByTheirLabels) {
  for (int i = 0; i < 3; ++i) {
    program.read(1).launch(1000).wait().stop(2, 1, "encode");
    program.read(1).launch(3000).wait().stop(2, 1, "decode");
  }
  EXPECT_THAT(analysis().report.timers,
              ElementsAre(AllOf(Field(&AuditedTimer::name, "encode"),
                                Field(&AuditedTimer::truth, Duration{1000})),
                          AllOf(Field(&AuditedTimer::name, "decode"),
                                Field(&AuditedTimer::truth, Duration{3000}))));
}

TEST_F(PrintedTimes, EqualDigitsAreMatchedInTheOrderOfTheTimers) {
  time(2000, 1, 1);
  time(2001, 1, 3);
  program.prints("first 2.0 ms, second 2.0 ms\n");
  EXPECT_THAT(matches(), ElementsAre("1: one", "3: one"));
}

TEST_F(PrintedTimes, TimesThatNoTimerGivesAreSeldomMatched) {
  constexpr int kTries = 300;
  std::mt19937 random(1);
  times(1);
  times(3);
  const ScriptedProgram before = program;
  int matched = 0;
  std::size_t warnings = 0;
  for (int i = 0; i < kTries; ++i) {
    program = before;
    program.prints(fmt::format("limit {:.4g} ms\n",
                               std::pow(10, static_cast<double>(random() % 60'000) / 10'000 - 3)));
    const Analysis found = analysis();
    matched += found.report.printed.at(0).is_matched() ? 1 : 0;
    warnings += found.findings.size();
  }
  EXPECT_LT(matched, kTries / 25);
  EXPECT_EQ(warnings, 0U);
}

TEST_F(PrintedTimes, AnyOutputIsReadAndQuotedFromItsOwnLine) {
  const std::vector<std::string> kPieces{"1",
                                         "25",
                                         "0",
                                         ".",
                                         ",",
                                         ":",
                                         " ",
                                         "  ",
                                         "|",
                                         "\t",
                                         "\n",
                                         "\r",
                                         "(",
                                         ")",
                                         "ms",
                                         "m",
                                         "s",
                                         "µ",
                                         "\xC2",
                                         "e-",
                                         "e9",
                                         "±",
                                         "/",
                                         "%",
                                         "per ",
                                         "time",
                                         "min",
                                         "=",
                                         "\"",
                                         "\x1b[",
                                         std::string(400, '9')};
  std::mt19937 random(2);
  times();
  const ScriptedProgram before = program;
  std::size_t found = 0;
  for (int i = 0; i < 200; ++i) {
    program = before;
    for (int piece = 0; piece < 80; ++piece) program.prints(kPieces[random() % kPieces.size()]);
    for (const PrintedTime& printed : analysis().report.printed) {
      ++found;
      EXPECT_LT(printed.typical.from, printed.typical.to);
      EXPECT_LE(printed.typical.to, printed.typical.line.size());
      EXPECT_TRUE(is_utf8(printed.typical.quote())) << printed.typical.line;
    }
  }
  EXPECT_GT(found, 20U);
}

TEST(NumberSpelling, TimesAreReadAsPeopleWriteThem) {
  const std::vector<std::pair<const char*, double>> kSeconds{
      {"2.5 ms", 2.5e-3},    {"2.5msec,", 2.5e-3},   {"2.5 (ms)", 2.5e-3},
      {"2.5 µs", 2.5e-6},    {"2.5 μs", 2.5e-6},     {"25 Microseconds", 25e-6},
      {"2.5e-03 s", 2.5e-3}, {"1,234.5 ms", 1.2345}, {"0:01:02.5", 62.5},
      {"1m 2s", 62},         {"1m2.5s", 62.5},       {"resnet50 7ns/item", 7e-9},
      {"2 minutes", 120}};
  for (const auto& [text, seconds] : kSeconds) {
    const std::vector<SpeltNumber> numbers = numbers_in(text);
    ASSERT_THAT(numbers, SizeIs(1)) << text;
    EXPECT_NEAR(numbers[0].value * numbers[0].unit.value_or(0) / 1e9, seconds, seconds * 1e-9)
        << text;
  }
  for (const char* text :
       {"2.5 GB/s", "5 samples", "12:30:01", "64,128.5", "3 ms_left", "1e5", "7 min"})
    EXPECT_THAT(numbers_in(text),
                AllOf(Not(IsEmpty()), Each(Field(&SpeltNumber::unit, std::nullopt))))
        << text;
}

TEST(NumberSpelling, ALabelMayNameTheUnit) {
  for (const char* label : {"time (ms)", "step_ms", "ms/batch", "Time in milliseconds"})
    EXPECT_EQ(time_unit_in(label), 1e6) << label;
  for (const char* label : {"images/s", "tokens per second", "second pass", "items", "let us see"})
    EXPECT_EQ(time_unit_in(label), std::nullopt) << label;
}

}  // namespace
}  // namespace syncscope::trace
