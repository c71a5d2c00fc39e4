// What the recorder adds to a profile, on programs that run on the simulated GPU.

#include <nlohmann/json.hpp>

#include <fstream>

#include "core/profile/live_profiler.h"
#include "core/profile/profile_analysis.h"
#include "core/timeline/timeline_index.h"
#include "core/trace/trace_records.h"
#include "tests/audit/marked_steps.h"
#include "tests/audit/simulated_audit.h"

#ifdef SYNCSCOPE_MOCK_CUDA

namespace syncscope::trace {
namespace {

class SimulatedSteps : public SimulatedAudit {
 protected:
  SimulatedSteps() { job = "profile"; }
};

TEST_F(SimulatedSteps, CompiledCodeHasItsFunctionsItsHostLineAndItsMarkedPart) {
  const std::string program = command_for("steps.cu");
  expect_first_finding(audited(program + " host", 0).findings, "host-work",
                       line_marked("steps.cu", "host"));
  const CallPath& path = report.profiles.at(0).paths.at(0);
  EXPECT_THAT(path.callers, ElementsAre(StartsWith("main, steps.cu:"),
                                        "smooth, " + line_marked("steps.cu", "smooth")));
  EXPECT_EQ(path.time_in(0), Duration{1500});

  audited(program + " marked", 0);
  EXPECT_THAT(report.kernels,
              ElementsAre(Field(&KernelTotals::count, 10), Field(&KernelTotals::count, 10)));
  EXPECT_THAT(printed.out, HasSubstr("cudaProfilerStart"));
  audited(program + " marked", 0, "--steps 30:35");
  EXPECT_EQ(report.kernels.at(0).count, 5U);
  audited(program, 1, "--steps 50:");
  EXPECT_THAT(printed.out, HasSubstr("40 steps"));
}

TEST_F(SimulatedSteps, EachLayerHasItsModuleInEveryStepThoughFewAreAnnotated) {
  audited(
      script("import torch.nn as nn\n"
             "def part(): torch.cuda.launch('same', 100)\n"
             "layers = nn.Module(**{str(i): nn.Module(mlp=nn.Module(part)) for i in range(20)})\n"
             "for layer in layers._modules.values(): layer.forward = layer._modules['mlp']\n"
             "def forward():\n"
             "    for layer in layers._modules.values(): layer()\n"
             "    torch.cuda.launch('head', 300)\n"
             "model = nn.Module(forward, layers=layers)\n"
             "for _ in range(100): model()\n"
             "for _ in range(3000): torch.cuda.launch('same', 100)\n"),
      0, "--json");
  const nlohmann::json json = nlohmann::json::parse(printed.out);
  std::map<std::string, int> counts;
  for (const nlohmann::json& kernel : json.at("kernels"))
    counts[kernel.at("place").get<std::string>() + " " + kernel.at("module").get<std::string>()] +=
        kernel.at("count").get<int>();
  EXPECT_EQ(counts["a.py:11 Module"], 100);
  // Until the line is next checked, the later loop is taken for the model.
  for (int layer = 0; layer < 20; ++layer)
    EXPECT_NEAR(counts[fmt::format("a.py:6 layers.{}.mlp", layer)], 100, 20) << layer;
  EXPECT_NEAR(counts["a.py:14 "], 3000, 251);
}

TEST_F(SimulatedSteps, PythonsLineHasTheIdleTimeInTheJsonAndPerfettoHasFullNamesAndSteps) {
  audited(script("import select\n"
                 "for _ in range(20):\n"
                 "    torch.cuda.launch('_Z5scalePf', 2000)\n"
                 "    torch.cuda.synchronize()\n"
                 "    torch.runtime.usleep(6000); select.select([], [], [], 0.01)\n"),
          0, "--json --trace t.json");
  const nlohmann::json json = nlohmann::json::parse(printed.out);
  EXPECT_NEAR(json.at("steps").at("median_us").get<double>(), 8000, 100);
  EXPECT_EQ(json.at("steps").at("busy_us"), 2000);
  EXPECT_EQ(json.at("idle").at(0).at("place"), "a.py:9");
  EXPECT_NEAR(json["idle"][0].at("idle_us").get<double>() / json["steps"].at("count").get<double>(),
              6000, 100);
  EXPECT_THAT(read_text_file(scratch / "t.json"),
              AllOf(HasSubstr("\"scale(float*)\""), HasSubstr("\"step 19\"")));
  EXPECT_THAT(scratch.shell("$cli show --by line a.syncscope").out,
              testing::ContainsRegex("GPU time by line\n.*\n +a.py:7 +2 ms"));
}

TEST_F(SimulatedSteps, ATraceGivesTheSameTotalsInPartsAsWhole) {
  audited("sh -c '" +
              script("for i in range(20000):\n"
                     "    torch.cuda.launch('first', 30)\n"
                     "    torch.cuda.launch('second', 50)\n"
                     "    torch.cuda.synchronize()\n"
                     "    if i % 100 == 0: __import__('select').select([], [], [], 0.01)\n") +
              "; cp $SYNCSCOPE_AUDIT_FOLDER/*.trace .'",
          0);
  const Analysis whole = profile_trace(read_traces(scratch.path()));
  const Analysis parts = profile_trace(read_traces(scratch.path(), 50'000));
  EXPECT_THAT(parts.report.notes, Contains(HasSubstr("The whole run is counted")));
  EXPECT_TRUE(parts.is_wholly_recorded());
  for (const std::size_t row : {0U, 1U}) {
    const KernelTotals& kernel = parts.report.kernels.at(row);
    EXPECT_EQ(std::tie(kernel.count, kernel.total, kernel.other_locations),
              std::tuple(20000U, whole.report.kernels.at(row).total, 0U));
  }
  const ProgramLoop& loop = parts.report.profiles.at(0).loops.at(0);
  EXPECT_NEAR(static_cast<double>(loop.all_steps), 20000, 10);
  EXPECT_NEAR(loop.mean.count(), whole.report.profiles.at(0).loops.at(0).mean.count(), 0.5);
  EXPECT_EQ(parts.report.waits.at(0).count, 20000U);
}

TEST_F(SimulatedSteps, AGrowingTraceIsProfiledAsItGrowsAndOnlyItsNewBlocksAreSent) {
  audited("sh -c '" +
              script("for i in range(12000):\n"
                     "    torch.cuda.launch('first', 30)\n"
                     "    torch.cuda.launch('second', 50)\n"
                     "    torch.cuda.synchronize()\n"
                     "    if i % 100 == 0: __import__('ctypes').CDLL('" SYNCSCOPE_MOCK_CUDA
                     "').cuptiActivityFlushAll(0)\n") +
              "; mkdir whole live; cp $SYNCSCOPE_AUDIT_FOLDER/*.trace whole'",
          0);
  std::string bytes;
  for (const auto& entry : std::filesystem::directory_iterator(scratch / "whole")) {
    std::ifstream whole(entry.path(), std::ios::binary);
    if (entry.file_size() > bytes.size()) bytes.assign(std::istreambuf_iterator(whole), {});
  }
  const std::filesystem::path growing = scratch.write("live/1-1.trace", "");
  LiveProfiler live(scratch / "live", {}, std::nullopt, 20'000);
  EXPECT_FALSE(live.update());

  syncscope::Run run;
  std::vector<std::size_t> steps;
  std::size_t kept = 0;
  std::ofstream file(growing, std::ios::binary);
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t size = std::min<std::size_t>(
        std::max<std::size_t>(leading<wire::ChunkHead>(rest).size, wire::kChunkAlignment),
        rest.size());
    file << rest.substr(0, size) << std::flush;
    rest.remove_prefix(size);
    std::optional<Analysis> so_far = live.update();
    if (!so_far) continue;
    EXPECT_TRUE(so_far->is_wholly_recorded());
    kept = so_far->timeline.first_block;
    run.apply(LiveProfile{so_far->report, so_far->timeline});
    steps.push_back(TimelineIndex(run.timelines.at(0)).steps().size());
  }
  EXPECT_GT(kept, 0U);
  EXPECT_LT(steps.at(0), 11'000U);
  EXPECT_NEAR(static_cast<double>(steps.back()), 12'000, 20);
  EXPECT_EQ(run.audit.value_or(AuditReport{}).kernels.at(0).count, 12'000U);
  EXPECT_FALSE(live.update()) << "nothing is new";
}

TEST_F(SimulatedSteps, ShowReportsAPartOfARecording) {
  audited(command_for("steps.cu"), 0);
  EXPECT_THAT(scratch.shell("$cli show --steps 10:12 --trace t.json a.syncscope").out,
              HasSubstr("In steps 10 to 11, a step takes"));
  EXPECT_THAT(scratch.read("t.json"),
              AllOf(HasSubstr("spin"), HasSubstr("step 11"), Not(HasSubstr("step 12"))));
  EXPECT_EQ(scratch.shell("$cli show --steps 10:12 --save b.syncscope a.syncscope").status, 2);
}

TEST_F(SimulatedSteps, AfterADurationTheProgramRunsOnAndBadPartsAreRefused) {
  scratch.write("server",
                "echo $$ >pid; while [ ! -e stop ]; do sleep 0.05; done; echo served >done\n");
  printed = scratch.shell(
      "$cli profile --duration 0.2 -- sh server >report 2>&1; cat report; touch stop; "
      "while [ ! -s done ] && kill -0 $(cat pid); do sleep 0.05; done; cat done");
  EXPECT_THAT(printed.out, AllOf(HasSubstr("is still running"), testing::EndsWith("served\n")));
  for (const char* flags :
       {"--duration 0", "--delay -1", "--steps 7", "--by colour", "--delay 1 --replay"})
    EXPECT_EQ(scratch.shell(fmt::format("$cli profile {} -- touch ran", flags)).status, 2) << flags;
  EXPECT_FALSE(exists(scratch / "ran"));
}

}  // namespace
}  // namespace syncscope::trace

#endif
