#include "core/io/document.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"
#include "tests/support/tool_files.h"

namespace syncscope {
namespace {

RunData tool_run(std::string_view text) {
  return std::get<Recording>(parse_document(text, "t")).runs.at(0);
}

TEST(ToolImport, NvbenchJsonGivesMeansAndSaysSo) {
  const RunData run = tool_run(kNvbenchJson);
  EXPECT_EQ(run.start.device.name, "Some GPU");
  EXPECT_EQ(median_at(run, 4096, "cold-gpu"), 7.5);
  EXPECT_EQ(median_at(run, 4096, "batch-gpu"), 2.25);
  EXPECT_EQ(point_of(run, 4096, "cold-gpu").workload, "scale T=F32");
  EXPECT_THAT(point_of(run, 4096, "cold-gpu").note, HasSubstr("mean"));
  EXPECT_EQ(point_of(run, 8192, "cold-gpu").status, Status::unsupported);
}

TEST(ToolImport, NvbenchCsvTellsItsRepeatedColumnsApart) {
  const RunData run = tool_run(kNvbenchCsv);
  EXPECT_EQ(median_at(run, 4096, "cold-cpu"), 30);
  EXPECT_EQ(median_at(run, 4096, "cold-gpu"), 7.5);
  EXPECT_EQ(point_of(run, 4096, "cold-gpu").summary.value_or(Summary{}).count, 100U);
  EXPECT_EQ(point_of(run, 4096, "batch-gpu").summary.value_or(Summary{}).count, 9000U);
}

TEST(ToolImport, GoogleBenchmarksAggregatesAreNotSamples) {
  const RunData run = tool_run(kGoogleBenchmarkJson);
  EXPECT_THAT(point_of(run, 64, "real time").samples, ElementsAre(Duration{1}, Duration{3}));
  EXPECT_EQ(median_at(run, 1, "real time"), 2000);
  EXPECT_EQ(point_of(run, 128, "real time").status, Status::failed);
  EXPECT_EQ(run.points.size(), 3U);
}

TEST(ToolImport, NvbandwidthKeepsItsRatesAndItsLatency) {
  const RunData run = tool_run(kNvbandwidthJson);
  ASSERT_EQ(run.points.size(), 3U);
  EXPECT_NEAR(bandwidth_of(run.points[0]).value_or(0), 24.5e9, 1);
  EXPECT_NEAR(bandwidth_of(run.points[1]).value_or(0), 800e9, 1)
      << "we count the read and the write";
  EXPECT_NEAR(run.points[2].summary.value_or(Summary{}).median.count(), 0.9, 1e-9);
}

TEST(ToolImport, BandwidthTestTimesFollowFromSizeAndRate) {
  const RunData run = tool_run(kBandwidthTestLines);
  EXPECT_EQ(run.start.device.name, "Some GPU");
  EXPECT_NEAR(median_at(run, 1000, "bandwidthtest"), 2, 1e-9);
  EXPECT_EQ(point_of(run, 1000, "bandwidthtest").workload, "h2d-pageable");
  EXPECT_NEAR(median_at(run, 4'000'000, "bandwidthtest"), 20, 1e-9)
      << "its D2D rate counts bytes twice";
  EXPECT_THAT(
      refusal_of([] {
        tool_run(std::string(kBandwidthTestLines) + "bandwidthTest-D2H-Pinned, Bandwidth = \n");
      }),
      StartsWith("line 6"));
}

}  // namespace

}  // namespace syncscope
