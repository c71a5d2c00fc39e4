#include <QListWidget>
#include <QTabWidget>
#include <QTableView>

#include "core/os/files.h"
#include "tests/support/captures.h"
#include "tests/support/user_kernels.h"
#include "tests/ui/window_fixture.h"
#include "ui/panels/kernel_panel.h"

namespace syncscope {
namespace {

class CapturingWindow : public Window {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "There is no nvcc.";
    start_with(gpu);
  }
  void TearDown() override { window.reset(); }

  void wait_for_listing() const {
    ASSERT_TRUE(eventually(
        [&] { return !window->page().findChild<KernelPanel*>()->kernels().is_compiling(); }));
  }

  PretendGpuBackend gpu;
};

TEST_F(CapturingWindow, AFileThatIsOpenedBesideACaptureIsAnEditOfIt) {
  const std::string capture = scratch / "a.launch";
  write_axpy_capture(capture);
  window->documents().open(capture);
  EXPECT_THAT(text_of("kernel-facts"), HasSubstr("axpy(float*"));
  EXPECT_FALSE(part("kernel-grid").isVisible() || window->workbench().is_running());
  window->documents().open(
      scratch.write("a.cu",
                    "__global__ void first(float* a) {}\n"
                    "__global__ void axpy(float* y, const float* x, int n) {}\n"
                    "int main() { axpy<<<1, 1>>>(0, 0, 0); }"));
  wait_for_listing();
  EXPECT_EQ(part<QLineEdit>("kernel-grid").placeholderText(), "As captured");
  EXPECT_THAT(window->page().plan().kernels,
              ElementsAre(Field(&KernelChoice::capture, ""),
                          AllOf(Field(&KernelChoice::name, "axpy"),
                                Field(&KernelChoice::capture, capture))));

  auto& list = part<QListWidget>("kernels");
  list.item(0)->setCheckState(Qt::Unchecked);
  list.setCurrentRow(1);
  EXPECT_THAT(window->page().plan().kernels, ElementsAre(Field(&KernelChoice::capture, "")));
  click("from-main");
  type("main-arguments", "'a b' 3");
  QTest::keyClick(&part("main-arguments"), Qt::Key_Return);
  type("kernel-block", "64");
  EXPECT_THAT(window->page().plan().kernels,
              ElementsAre(Field(&KernelChoice::main_arguments, ElementsAre("a b", "3")),
                          Field(&KernelChoice::block, "64")));
  EXPECT_THAT(refusal_of([&] { window->documents().open(scratch.write("b.launch", "text")); }),
              HasSubstr("not a captured launch"));
}

TEST_F(Window, TheFormOfAProfilePicksALaunchToSave) {
  for (const CaptureChoice& choice :
       {CaptureChoice{{"a b", "c"}, "/out", "8x2"}, CaptureChoice{.patterns = {"*"}, .step = 3},
        CaptureChoice{.patterns = {"*"}, .launch = 2},
        CaptureChoice{.patterns = {"*"}, .line = "a.cu:3"}, CaptureChoice{}}) {
    window->show_plan({.task = Task::profile, .audit = {.command = {"true"}, .capture = choice}});
    EXPECT_EQ(window->page().plan().audit.capture, choice);
  }
  click("capture");
  EXPECT_THAT(refusal_of([&] { window->page().plan(); }), HasSubstr("Name the kernels"));
}

#ifdef SYNCSCOPE_MOCK_CUDA
TEST_F(CapturingWindow, CaptureAndEditLeadsFromAProfileToAVerdictOnEachSave) {
  const std::string text = read_text_file(SYNCSCOPE_SOURCE "/tests/audit/programs/stateful.cu");
  scratch.write("simulated_body.cuh",
                read_text_file(SYNCSCOPE_SOURCE "/tests/audit/programs/simulated_body.cuh"));
  ASSERT_EQ(scratch.shell(simulated_build(scratch.write("a.cu", text), "-lineinfo")).status, 0);
  measure({.task = Task::profile, .audit = {.command = {"./program"}, .folder = scratch.path()}});
  const RunData profile = last_run();
  const auto capture_second_kernel = [&] {
    part<QTabWidget>("details").setCurrentWidget(part<QTableView>("kernels").parentWidget());
    part<QTableView>("kernels").selectRow(1);
    click("capture-and-edit");
  };
  capture_second_kernel();
  ASSERT_TRUE(eventually([&] { return last_run().task() == Task::sweep; }));
  wait_for_end();
  EXPECT_EQ(scratch.shell("ls *.launch").out, "bump_each.launch\n");
  EXPECT_THAT(text_of("headline"), StartsWith("The outputs of the edit match"));
  EXPECT_TRUE(part("edit-kernel").isVisible());

  scratch.write("a.cu", text + "// saved\n");
  ASSERT_TRUE(eventually([&] { return window->runs().all().size() == 4; }));
  wait_for_end();
  EXPECT_THAT(text_of("headline"), AllOf(HasSubstr("the last save"),
                                         HasSubstr("The outputs still match the captured ones.")));
  EXPECT_THAT(charts().contents().charts().at(0).bars,
              ElementsAre(testing::_, Field(&Bar::row, "Run 1"), Field(&Bar::row, "Save 1")));

  scratch.write("a.cu", "not code\n" + text);
  ASSERT_TRUE(eventually([&] { return part("failed-save").isVisible(); }));
  EXPECT_THAT(text_of("headline"), StartsWith("a.cu:1: error"));

  open_run(profile);
  capture_second_kernel();
  EXPECT_FALSE(window->workbench().is_running()) << "a file's program needs the user's look first";
  EXPECT_THAT(window->page().plan().audit.capture.patterns, ElementsAre(HasSubstr("bump_each")));
}
#endif

}  // namespace
}  // namespace syncscope
