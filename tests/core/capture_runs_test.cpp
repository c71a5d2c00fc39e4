#include <fmt/format.h>

#include "core/analysis/ranking.h"
#include "core/io/plan_file.h"
#include "core/io/recording_file.h"
#include "core/report/report.h"
#include "core/sources/capture/capture_choices.h"
#include "core/sources/source.h"
#include "tests/support/captures.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

class CaptureRuns : public testing::Test {
 protected:
  CaptureRuns() { write_axpy_capture(capture); }

  RunData swept(std::vector<KernelChoice> kernels) {
    return run_to_end(
        gpu, {.timers = {"synced"}, .sampling = {.count = 3}, .kernels = std::move(kernels)});
  }

  KernelScratch scratch;
  std::string capture = scratch / "axpy.launch";
  PretendGpuBackend gpu;
};

TEST_F(CaptureRuns, ACaptureIsTimedOnlyIfItReproducesItsOutputs) {
  // It has several chunks.
  write_axpy_capture(capture, 300'000);
  RunData run = swept({{{capture}}});
  EXPECT_THAT(run.points, ElementsAre(AllOf(Field(&Point::workload, "captured"),
                                            Field(&Point::status, Status::ok))));
  EXPECT_THAT(finding_with(run.findings, "capture-reproduces").observation,
              HasSubstr("bit for bit"));
  EXPECT_THAT(finding_with(run.findings, "own-buffers").observation, HasSubstr("argument 1"));
  EXPECT_THAT(report_of(run).headline, Not(HasSubstr("made up")));
  EXPECT_LT(format_recording({{run}}).size(), 20'000U) << "it holds none of the data";

  write_axpy_capture(capture, 1000, 1e-6F);
  EXPECT_THAT(finding_with(swept({{{capture}}}).findings, "capture-reproduces").observation,
              HasSubstr("to within"));
  write_axpy_capture(capture, 1000, 0.1F);
  run = swept({{{capture}}});
  EXPECT_THAT(failures_of(run),
              ElementsAre(HasSubstr("argument 1 differs from the saved output in 1 of 1000")));
  EXPECT_THAT(ids_of(run.findings), Not(Contains("capture-reproduces")));
}

TEST_F(CaptureRuns, AVersionOneCaptureStillReproduces) {
  EXPECT_THAT(ids_of(swept({{{SYNCSCOPE_SOURCE "/tests/stored/1/axpy.launch"}}}).findings),
              Contains("capture-reproduces"));
}

TEST_F(CaptureRuns, SeveralCapturesAreNotRankedAgainstEachOther) {
  write_axpy_capture(scratch / "small.launch", 10);
  const RunData run = swept({{{capture}}, {{scratch / "small.launch"}}});
  EXPECT_THAT(run.points, AllOf(SizeIs(2), Each(Field(&Point::status, Status::ok))));
  EXPECT_TRUE(rank(run).empty());
  EXPECT_THAT(report_of(run).charts({}, {}).charts.at(0).bars,
              ElementsAre(Field(&Bar::row, "axpy"), Field(&Bar::row, "small")));
}

TEST_F(CaptureRuns, AnOrderForAnotherMachineCarriesTheCapture) {
  Order order{{.kernels = {{{capture}}}}};
  capture_source().pack(order);
  std::filesystem::remove(capture);
  EXPECT_EQ(CaptureFile(capture, order.packed_captures.at(capture)).launch().symbol, kAxpySymbol);
}

constexpr const char* kEditsOfAxpy = R"(
#define EDIT(name) extern "C" __global__ void name(float* y, const float* x, int n) {}
__global__ void axpy(float* y, const float* x, int n) {}
EDIT(skips_last) EDIT(does_nothing) EDIT(spoils_x) EDIT(runs_over)
extern "C" __global__ void widened(float* y, const float* x, long n, float factor) {}
extern "C" __global__ void reordered(int n, float* y, const float* x) {}
)";

class CaptureEdits : public CaptureRuns {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  }

  RunData edited(KernelChoice edit) {
    edit.source.file = file;
    edit.capture = capture;
    return swept({{{capture}}, edit});
  }

  std::string file = scratch.write("edits.cu", kEditsOfAxpy);
};

TEST_F(CaptureEdits, ARightEditIsRankedAndEachWrongOneIsNamed) {
  const RunData run = edited({});
  EXPECT_THAT(rank(run).featured().contenders(), SizeIs(2));
  EXPECT_THAT(report_of(run).headline, StartsWith("The outputs of the edit match"));
  for (const auto& [name, words] :
       {std::pair{"skips_last", "y differs from that of axpy (captured) in 1 of"},
        {"does_nothing", "y"},
        {"spoils_x", "changes x"},
        {"runs_over", "past the end of y"}}) {
    const RunData wrong = edited({.name = name});
    EXPECT_THAT(wrong.points, ElementsAre(Field(&Point::status, Status::ok),
                                          AllOf(Field(&Point::status, Status::wrong_result),
                                                Field(&Point::note, HasSubstr(words)))))
        << name;
    EXPECT_THAT(report_of(wrong).headline, StartsWith("The outputs of the edit differ")) << name;
  }
}

TEST_F(CaptureEdits, AnEditMayChangeItsLaunchAndItsParameters) {
  const RunData blocks = edited({.blocks = "32,128"});
  EXPECT_THAT(blocks.points, AllOf(SizeIs(3), Each(Field(&Point::status, Status::ok))));
  EXPECT_EQ(edited({.grid = "n/block"}).points.at(1).status, Status::wrong_result);
  EXPECT_EQ(edited({.name = "widened", .arguments = {{"factor", "2"}}}).points.at(1).status,
            Status::ok);
  EXPECT_THAT(edited({.name = "widened"}).finish.error, HasSubstr("--arg factor=VALUE"));
  EXPECT_THAT(edited({.name = "reordered"}).finish.error, HasSubstr("in their order"));
  EXPECT_THAT(edited({.sizes = "10"}).finish.error, HasSubstr("has its own"));
}

TEST(FromMain, AChangedLaunchBecomesAnEditOfTheProgramsOwnAndAPlanKeepsBoth) {
  KernelChoice choice{
      .source = {"/a/main.cu"}, .name = "k", .from_main = true, .main_arguments = {"a b", "3"}};
  EXPECT_THAT(with_own_edit(choice), ElementsAre(choice));
  const KernelChoice original = choice;
  choice.blocks = "32,64";
  const Plan plan{.kernels = with_own_edit(choice)};
  EXPECT_THAT(plan.kernels, ElementsAre(original, KernelChoice{.source = {"/a/main.cu"},
                                                               .name = "k",
                                                               .blocks = "32,64",
                                                               .capture = "/a/main.cu"}));
  EXPECT_EQ(parse_plan(format_plan(plan)), plan);
}

}  // namespace
}  // namespace syncscope
