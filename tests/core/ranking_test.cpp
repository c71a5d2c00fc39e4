#include "core/analysis/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/analysis/conclude.h"
#include "core/io/document.h"
#include "core/io/html_report.h"
#include "core/io/json_report.h"
#include "core/io/markdown_report.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/report/headline.h"
#include "core/report/ranking_tables.h"
#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

/// For each problem, the winner's name, or nothing.
std::vector<std::string> winners_in(const RunData& run) {
  std::vector<std::string> names;
  for (const ComparisonGroup& group : rank(run).groups)
    names.push_back(group.winner() ? group.winner()->candidate.workload : "");
  return names;
}

std::string headline_of(const RunData& run) {
  return lead_of(run, curve_sets(run), rank(run)).sentence;
}

TEST(Ranking, TheHeadlineSaysWhoWinsByHowMuchAndWhereThatFlips) {
  const RunData run = candidates_run(
      {{"plain", {10, 20, 80, 400}}, {"tiled", {30, 40, 50, 100}}, {"fair", {50, 60, 70, 200}}});
  EXPECT_THAT(winners_in(run), ElementsAre("plain", "plain", "tiled", "tiled"));
  EXPECT_THAT(headline_of(run),
              testing::ContainsRegex("tiled.*side 8.*100 µs.*800 GB/s.*2.00×.*fair.*4.00×.*plain.*"
                                     "plain.*side 1.*side 2"));
}

TEST(Ranking, ARowHasTheTimeTheRateItsShareAndTheSpeedUpWithItsInterval) {
  RunData run = candidates_run({{"plain", {50}}, {"tiled", {12.5}}, {"broken", {1}}});
  run.points.push_back({{"broken", at_size(1)}, "synced", Status::failed, "an overrun"});
  const Table table = ranking_tables(run, rank(run)).at(0);
  EXPECT_THAT(texts_of(table.rows.at(0)), ElementsAre("tiled", "12.5 µs", "800 GB/s", "53%",
                                                      "4.00×", "3.944–4.057", Not(IsEmpty())));
  EXPECT_EQ(table.rows.at(2).back().text, name_of(Status::failed));
  EXPECT_THAT(table.notes, Contains(AllOf(HasSubstr("broken"), HasSubstr("an overrun"))));
  run.start.plan.against = "tiled";
  EXPECT_EQ(ranking_tables(run, rank(run)).at(0).rows.at(1).at(4).text, "0.25×");
}

TEST(Ranking, NoWinnerIsNamedWithinTheNoiseOrForOtherWorkOrADoubtfulLaunch) {
  EXPECT_THAT(winners_in(candidates_run({{"a", {100}}, {"b", {105}}})), ElementsAre(""));
  RunData run = candidates_run({{"a", {100}}, {"b", {150}}});
  EXPECT_THAT(winners_in(run), ElementsAre("a"));
  run.points[1].summary = around(150, 0.4);
  EXPECT_THAT(winners_in(run), ElementsAre(""));
  run.points[1] = timed_point("b", 1, "events", 150, 3e7);
  EXPECT_EQ(rank(run).featured().no_winner_reason, NoWinnerReason::unlike_work);
  EXPECT_THAT(winners_in(run), ElementsAre(""));
  run = candidates_run({{"a", {100}}, {"b", {150}}});
  run.start.workloads[0].launch = Launch::doubtful;
  EXPECT_EQ(rank(run).featured().no_winner_reason, NoWinnerReason::doubtful_launch);
  run = candidates_run({{"a", {100}}, {"b", {150}}});
  run.points[0].launch = Launch::doubtful;
  EXPECT_THAT(winners_in(run), ElementsAre(""));
  EXPECT_FALSE(rank(run).featured().ranked_cases.front().speedup.has_value());
}

TEST(Ranking, AFilesSpreadDecidesWhetherThereIsAWinner) {
  const auto has_winner = [](const Document& document) {
    return rank(std::get<Recording>(document).runs.at(0)).featured().winner() != nullptr;
  };
  EXPECT_TRUE(has_winner(open_document(SYNCSCOPE_SOURCE "/tests/tables/nvbench-ranking.csv")));
  EXPECT_TRUE(has_winner(parse_document("kernel,n,ms,noise (%)\na,8,10,1\nb,8,12,1\n", "t")));
  EXPECT_FALSE(has_winner(parse_document("kernel,n,ms\na,8,10\nb,8,12\n", "t")));
  EXPECT_FALSE(has_winner(parse_document("kernel,n,ms\na,8,10 ± 4\nb,8,15 ± 4\n", "t")));
}

TEST(Ranking, ABaselineMayBeOneConfiguration) {
  RunData run = tuning_run();
  run.start.workloads[0].name = "gemm<{BM},{BN}>";
  for (Point& point : run.points) point.workload = run.start.workloads[0].name;
  for (const char* text : {"gemm<128, 16>", "gemm BN=16 BM=128", "BM=128,BN=16"})
    EXPECT_EQ(format_coordinates(rank(run, text).baseline.at), "BM=128 BN=16") << text;
  EXPECT_EQ(format_coordinates(rank(run, "gemm").baseline.at), "BM=64 BN=32");
}

TEST(Ranking, AWorkloadsOwnConfigurationsAreCandidatesEvenFarBehindAnother) {
  RunData run = tuning_run();
  run.points.push_back(timed_point("library", 512, "events", 10));
  run.points[3].summary = around(120);
  const Ranking ranking = rank(run);
  std::vector<std::string> candidates;
  for (const RankedCase* candidate :
       close_candidates(ranking.featured(), ranking.featured().ranked_cases))
    candidates.push_back(ranking.label(candidate->candidate));
  EXPECT_THAT(candidates, ElementsAre("gemm, BM=64 BN=32", "gemm, BM=32 BN=32"));
}

TEST(Ranking, LeadsEveryReport) {
  const Recording recording{{candidates_run({{"a", {10, 20}}, {"b", {30, 40}}})}};
  const RunData& run = recording.runs[0];
  const std::string table = ranking_tables(run, rank(run)).at(0).title;
  for (const std::string& report : {format_text_report(recording), format_markdown(recording),
                                    format_html_report(recording, "AAAA")}) {
    ASSERT_THAT(report, HasSubstr(table));
    EXPECT_LT(report.find(headline_of(run).substr(0, 12)), report.find(table));
    EXPECT_LT(report.find(table), report.find("bandwidth"));
  }
  EXPECT_THAT(format_json_report(recording), HasSubstr(R"("winner": "a")"));
  EXPECT_THAT(format_text_report({{overlay_run()}}), Not(HasSubstr("Ranking")));
}

TEST(Ranking, NineKernelsFitTwoScreensAndEachFindingIsSaidOnce) {
  std::vector<std::pair<std::string, std::vector<double>>> times;
  for (int kernel = 1; kernel <= 9; ++kernel) {
    std::vector<double>& its =
        times.emplace_back(fmt::format("kernel_{}", kernel), std::vector<double>()).second;
    for (int step = 0; step < 24; ++step)
      its.push_back(std::max(5.0, kernel * std::pow(2.0, step - 8)));
  }
  RunData run = candidates_run(times);
  run.findings = derived_findings(run);
  EXPECT_THAT(ids_of(run.findings), ElementsAre("above-dram-peak", "launch-bound"));
  EXPECT_THAT(finding_with(run.findings, "launch-bound").parts, SizeIs(9));
  EXPECT_LE(std::ranges::count(format_text_report({{run}}), '\n'), 48);
  EXPECT_THAT(format_text_report({{run}}, Detail::full),
              HasSubstr(finding_with(run.findings, "launch-bound").parts.back().title));
}

class Interleaved : public testing::Test {
 protected:
  /// The winner's name, while the machine slows by `drift` of its speed each millisecond.
  std::string winner_with(double candidate, double drift) {
    FakeBackend backend;
    Script& script = backend.script;
    script.slowness = [&](const std::string& name) {
      return (name == "rival" ? candidate : 1) * (1 + drift * script.now.count() / 1000);
    };
    run = run_to_end(backend,
                     {.workloads = {{"work", "100"}, {"rival", "100"}}, .timers = {"gated"}});
    const Ranking ranking = rank(run);
    return ranking.featured().winner() ? ranking.featured().winner()->candidate.workload : "none";
  }

  RunData run;
};

TEST_F(Interleaved, DriftCannotPickTheWinner) {
  EXPECT_EQ(winner_with(1, 0.003), "none");
  ASSERT_GT(run.points.at(1).summary.value_or(Summary{}).median,
            run.points.at(0).summary.value_or(Summary{}).median * 1.012)
      << "the drift must show in the points";
  EXPECT_EQ(winner_with(0.98, 0.003), "rival");
  EXPECT_EQ(winner_with(1.02, 0), "work");
  EXPECT_THAT(run.points, SizeIs(2));
}

TEST_F(Interleaved, AClearGapNeedsNone) {
  EXPECT_EQ(winner_with(2, 0), "work");
  EXPECT_THAT(run.interleaved, IsEmpty());
}

TEST(InRounds, NoisyTwinsSeldomGetAWinnerAndASmallGainIsFound) {
  std::mt19937 random(7);
  std::lognormal_distribution<double> noise(0, 0.02);
  const auto wins_of = [&](double factor) {
    int wins = 0;
    for (int trial = 0; trial < 500; ++trial) {
      RunData run = candidates_run({{"a", {100}}, {"b", {100}}});
      InterleavedRounds& interleaved = run.interleaved.emplace_back(
          InterleavedRounds{"events", {{Case(run.points[0])}, {Case(run.points[1])}}});
      for (int round = 0; round < 12; ++round) {
        interleaved.candidates[0].rounds.emplace_back(100 * noise(random));
        interleaved.candidates[1].rounds.emplace_back(100 * factor * noise(random));
      }
      wins += rank(run).featured().winner() ? 1 : 0;
    }
    return wins;
  };
  EXPECT_LE(wins_of(1), 2);
  EXPECT_GE(wins_of(1.1), 490);
}

}  // namespace

}  // namespace syncscope
