#include "core/io/document.h"
#include "tests/support/matchers.h"
#include "tests/support/readings.h"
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
  EXPECT_NEAR(median_at(run, 1000, "bandwidthtest"), 1000 / (500 * 1.048576), 1e-9)
      << "its MB is 2^20";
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

TEST(ToolImport, WhatToolsPrintGivesTheirOwnFigures) {
  for (const auto& [file, readings] : std::vector<std::pair<const char*, const char*>>{
           {"bandwidthtest-mbs.csv", "h2d-pinned bandwidthtest: 33554432→4000"},
           {"bandwidthtest-two-gpus.csv",
            "Made-up GPU 0 h2d-pinned bandwidthtest: 32000000→1280; Made-up GPU 1 h2d-pinned "
            "bandwidthtest: 32000000→6400"},
           {"bandwidthtest-plain.txt",
            "h2d-pinned bandwidthtest: 1000000→100 2000000→160; d2h-pinned bandwidthtest: "
            "1000000→125 2000000→200"},
           {"google-benchmark.csv", "BM_add real time: 1024→10 65536→20 1048576→200"},
           {"google-benchmark-console.txt", "BM_add real time: 1024→10 65536→20 1048576→200"},
           {"nvbench-table.md",
            "nvbench cold-gpu: 2→3 4→5 8→25; nvbench cold-cpu: 2→7 4→9 8→29; nvbench batch-gpu: "
            "2→1.7 4→2.5 8→22"},
           {"nsys-kern-sum.csv",
            "scale(float *, int) nsys: 59; add(const float *, float *, int) nsys: 14.9; fill(float "
            "*, int) nsys: 19.9"},
           {"nvprof-summary.csv",
            "scale(float*, int) nvprof: 60; add(float*, int) nvprof: 15; [CUDA memcpy HtoD] "
            "nvprof: 20"},
           {"ncu-duration.csv",
            "add(float *, int) block=256 grid=4 ncu: 2.5; add(float *, int) block=256 grid=256 "
            "ncu: 3.1; add(float *, int) block=256 grid=4096 ncu: 9.7"}})
    EXPECT_EQ(readings_of_file(file), readings);
}

TEST(ToolImport, ProfilersTextGivesTheGpusWorkAndNotTheHostsCalls) {
  const char* const nvprof = R"(==1== Profiling result:
            Type  Time(%)      Time  Calls (host)  Calls (device)       Avg       Min       Max  Name
 GPU activities:   75.00%  3.0000ms            10              20  100.00us  90.000us  1.1000ms  step(int*, int)
                   25.00%  1.0000ms             1               0  1.0000ms  1.0000ms  1.0000ms  [CUDA memcpy HtoD]
      API calls:   99.00%  400.00ms             2               0  200.00ms  5.0000us  399.00ms  cudaMalloc
)";
  EXPECT_EQ(readings_of_text(nvprof),
            "step(int*, int) nvprof: 100; [CUDA memcpy HtoD] nvprof: 1000");
  EXPECT_EQ(tool_run(nvprof).points.at(0).summary.value_or(Summary{}).count, 30U);
  EXPECT_EQ(readings_of_text(R"(
 Time (%)  Total Time (ns)  Num Calls  Avg (ns)  Med (ns)  Min (ns)  Max (ns)  StdDev (ns)  Name
 --------  ---------------  ---------  --------  --------  --------  --------  -----------  ----
    100.0        9,000,000          1   9,000.0   9,000.0     9,000     9,000          0.0  cudaFree

 Time (%)  Total Time (ns)  Instances  Avg (ns)  Med (ns)  Min (ns)  Max (ns)  StdDev (ns)  Name
 --------  ---------------  ---------  --------  --------  --------  --------  -----------  ----
    100.0        1,250,000        100  12,500.0  12,000.0    11,000    30,000        900.0  void k<4>(float *, int)
)"),
            "void k<4>(float *, int) nsys: 12");
  EXPECT_EQ(
      readings_of_text(R"(  k(float *) (8, 2, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0
    Section: GPU Speed Of Light Throughput
    Elapsed Cycles                  cycle    11,161,801
    Duration                      msecond          4.25
)"),
      "k(float *) block=256 grid=8x2 ncu: 4250");
}

TEST(ToolImport, NvbandwidthsTextNamesEachGpusLikelyLink) {
  const RunData run = tool_run(R"(nvbandwidth Version: v0.8
Device 0: Some GPU (00000000:01:00)
Device 1: Some GPU (00000000:02:00)

Running host_to_device_memcpy_ce.
memcpy CE CPU(row) -> GPU(column) bandwidth (GB/s)
           0         1
 0     25.00      3.20

SUM host_to_device_memcpy_ce 28.20
)");
  ASSERT_EQ(run.points.size(), 2U);
  EXPECT_NEAR(bandwidth_of(run.points[1]).value_or(0), 3.2e9, 1);
  EXPECT_THAT(finding_with(run.findings, "link-inferred").parts,
              ElementsAre(Field(&Finding::title, HasSubstr("4.0 x16")),
                          Field(&Finding::observation, HasSubstr("3.0 x4"))));
}

TEST(ToolImport, OtherToolsAreRefusedByName) {
  for (const auto& [file, words] : std::vector<std::pair<const char*, const char*>>{
           {"nvbench-2021.json", "that nvbench had until"},
           {"nccl-tests.log", "output of nccl-tests"},
           {"torch-table.txt", "PyTorch's profiler"},
           {"torch-trace.json", "Chrome trace"}}) {
    const char* const name = file;
    EXPECT_THAT(refusal_of([&] { readings_of_file(name); }), HasSubstr(words));
  }
}

}  // namespace syncscope
