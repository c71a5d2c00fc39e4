#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>

#include "core/io/plan_file.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"
#include "tests/ui/window_fixture.h"
#include "ui/panels/kernel_panel.h"
#include "ui/panels/size_field.h"

namespace syncscope {
namespace {

constexpr const char* kTwoKernels = R"(
template <class T> __global__ void clear(T* data, int n) { if (threadIdx.x < n) data[threadIdx.x] = 0; }
__global__ void twice(float* data, int n) { if (threadIdx.x < n) data[threadIdx.x] *= FACTOR; }
)";

class KernelWindow : public Window {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "There is no nvcc.";
    Window::SetUp();
  }

  KernelList& kernels() const { return window->page().findChild<KernelPanel*>()->kernels(); }
  void wait_for_compiler() const {
    ASSERT_TRUE(eventually([&] { return !kernels().is_compiling(); }));
  }
  void enter(const QString& id, const QString& text) const {
    type(id, text);
    QTest::keyClick(&part(id), Qt::Key_Return);
    wait_for_compiler();
  }
};

TEST_F(KernelWindow, ATemplateTakesAnAxisThatIsTypedAfterIt) {
  window->documents().open(
      scratch.write("t.cu", "template <int S> __global__ void fill(float* data, int rows) {}"));
  wait_for_compiler();
  enter("kernel-name", "fill<{S}>");
  EXPECT_THAT(text_of("source-messages"), HasSubstr("axis S"));
  click("add-axis");
  type("axis-name", "S,rows");
  enter("axis-values", "2x8,4x8");
  EXPECT_THAT(text_of("kernel-facts"), HasSubstr("fill<2>"));
  EXPECT_EQ(part<QLineEdit>("argument-data").placeholderText(), "rows:random");
  EXPECT_THAT(window->page().plan().kernels, ElementsAre(Field(&KernelChoice::name, "fill<{S}>")));
}

TEST_F(KernelWindow, ATemplateIsOfferedAnInstanceThatFitsItsParameters) {
  window->documents().open(scratch.write(
      "t.cu",
      "enum Mode { kFast };\n"
      "template <int BM, int BN, int BK> __global__ void gemm(float* a, int n) {}\n"
      "template <class T, bool kWide, int N = 8> __global__ void fill(T* a, int n) {}\n"
      "template <Mode M> __global__ void pick(float* a, int n) {}"));
  wait_for_compiler();
  const auto problem_of = [&](int row) {
    part<QListWidget>("kernels").setCurrentRow(row);
    return text_of("kernel-problem");
  };
  EXPECT_THAT(problem_of(1), HasSubstr("such as fill<float, true, 8>."));
  EXPECT_THAT(problem_of(2), AllOf(HasSubstr("pick<Mode M>"), Not(HasSubstr("such as"))));
  EXPECT_THAT(problem_of(0), HasSubstr("such as gemm<32, 32, 32>."));
  enter("kernel-name", "gemm<32, 32, 32>");
  EXPECT_EQ(text_of("kernel-problem"), "");
}

TEST_F(KernelWindow, OneFieldHasTheSizesThatRunUnlessAKernelOverridesThem) {
  const auto sizes = [&] {
    std::vector<std::string> all;
    for (const KernelChoice& choice : window->page().plan().kernels) all.push_back(choice.sizes);
    return all;
  };
  type("sizes", "8,16");
  window->documents().open(scratch.write(
      "t.cu", "__global__ void a(float* x, int n) {}\n__global__ void b(float* x, int n) {}"));
  wait_for_compiler();
  EXPECT_THAT(sizes(), ElementsAre("8,16"));
  EXPECT_EQ(window->page().findChildren<SizeField*>().size(), 1);
  EXPECT_EQ(window->page().findChild<QLineEdit*>("kernel-sizes"), nullptr);
  type("sizes", "");
  EXPECT_THAT(sizes(), ElementsAre(""));
  EXPECT_EQ(part<QLineEdit>("sizes").placeholderText().toStdString(),
            kernels().guesses_of(kernels().rows()[0]).sizes);
  EXPECT_THAT(text_of("sizes-status"), HasSubstr(" sizes: "));

  type("sizes", "8");
  part<QListWidget>("kernels").item(1)->setCheckState(Qt::Checked);
  auto& menu = part<QMenu>("own-sizes-menu");
  Q_EMIT menu.aboutToShow();
  menu.actions().at(1)->trigger();
  type("sizes-b", "64");
  EXPECT_THAT(sizes(), ElementsAre("8", "64"));
  window->show_plan(window->page().plan());
  EXPECT_THAT(sizes(), ElementsAre("8", "64"));
  EXPECT_EQ(part<QLineEdit>("sizes-a").text(), "8");
  part<QAbstractButton>("share-sizes-a").click();
  EXPECT_THAT(sizes(), ElementsAre("64", "64"));
}

TEST_F(KernelWindow, ASaveThatDoesNotCompileHasItsErrorAsTheHeadline) {
  const std::string kernel = "__global__ void fill(float* data, int n) {}\n";
  window->documents().open(scratch.write("t.cu", kernel));
  wait_for_compiler();
  type("sizes", "8");
  click("run");
  wait_for_end();
  const std::string before = text_of("headline");
  scratch.write("t.cu", kernel + "int broken = <b>;\n");
  ASSERT_TRUE(eventually([&] { return part("failed-save").isVisible(); }));
  EXPECT_THAT(text_of("headline"), StartsWith("t.cu:2: error: "));
  EXPECT_FALSE(charts().isVisible() || part("notice").isVisible());
  const auto shown = [&] {
    return part("failed-save").findChild<QPlainTextEdit*>()->toPlainText().toStdString();
  };
  EXPECT_THAT(shown(), HasSubstr("<b>;\n↳ error"));
  const auto saves = [&] { return window->page().findChildren<QAbstractButton*>("save"); };
  EXPECT_EQ(saves().at(1)->text(), "Save 1 does not compile");
  saves().at(0)->click();
  EXPECT_EQ(text_of("headline"), before);

  scratch.write("t.cu", "// fixed\n" + kernel);
  ASSERT_TRUE(eventually([&] { return window->runs().all().size() == 2; }));
  wait_for_end();
  EXPECT_FALSE(part("failed-save").isVisible());
  saves().at(1)->click();
  EXPECT_THAT(shown(), HasSubstr("<b>;\n↳ error")) << "the file as it was saved then";
}

TEST_F(KernelWindow, AHostFunctionComesFirstAndItsKernelOffersIt) {
  window->documents().open(scratch.write(
      "t.cu",
      "__global__ void fill(float* data, int n) {}\n"
      "void run(float* data, int n, cudaStream_t s) { fill<<<1, 1, 0, s>>>(data, n); }"));
  wait_for_compiler();
  auto& list = part<QListWidget>("kernels");
  EXPECT_THAT(column_of("kernels", 0), ElementsAre("run()", "fill"));
  EXPECT_THAT(text_of("kernel-facts"), HasSubstr("It launches fill."));
  EXPECT_THAT(part<QLineEdit>("argument-data").placeholderText().toStdString(),
              AllOf(testing::EndsWith(":random"), Not(StartsWith("n:"))));
  EXPECT_FALSE(part("kernel-grid").isVisible());

  list.item(0)->setCheckState(Qt::Unchecked);
  list.item(1)->setCheckState(Qt::Checked);
  EXPECT_TRUE(part("kernel-grid").isVisible());
  click("use-launcher");
  wait_for_compiler();
  click("kernel-more");
  enter("kernel-flags", "-lineinfo -lm --setup=cudaGetLastError");
  const std::vector<KernelChoice> chosen = window->page().plan().kernels;
  ASSERT_THAT(chosen, ElementsAre(AllOf(Field(&KernelChoice::name, "run"),
                                        Field(&KernelChoice::is_call, true))));
  EXPECT_EQ(chosen[0].source, (KernelSource{.file = chosen[0].source.file,
                                            .flags = {"-lineinfo"},
                                            .libraries = {"m"},
                                            .setup = "cudaGetLastError"}));
}

TEST_F(KernelWindow, AFileIsListedItsLaunchIsGuessedAndTheSettingsMakeAPlan) {
  window->documents().open(scratch.write("two.cu", kTwoKernels));
  wait_for_compiler();
  const auto source = [&] { return part<QPlainTextEdit>("source").toPlainText().toStdString(); };
  EXPECT_TRUE(part("source").isVisible());
  EXPECT_THAT(source(), HasSubstr("*= FACTOR; }\n↳ error: identifier \"FACTOR\" is undefined"));
  EXPECT_THAT(text_of("source-messages"), Not(HasSubstr("FACTOR")));
  click("kernel-more");
  enter("kernel-flags", "-D FACTOR=2");
  EXPECT_THAT(source(), AllOf(HasSubstr("*= FACTOR"), Not(HasSubstr("error"))));
  EXPECT_THAT(column_of("kernels", 0), ElementsAre("clear", "twice"));
  EXPECT_THAT(text_of("kernel-facts"),
              AllOf(HasSubstr("twice(float* data, int n)"), HasSubstr("registers")));
  EXPECT_EQ(part<QLineEdit>("argument-data").placeholderText(), "n:random");

  type("kernel-grid", "n/");
  EXPECT_THAT(text_of("kernel-problem"), HasSubstr("grid"));
  EXPECT_FALSE(part("run").isEnabled());
  type("kernel-grid", "1");
  type("argument-data", "2*n:zero");
  part<QListWidget>("kernels").setCurrentRow(0);
  enter("kernel-name", "clear<double>");
  EXPECT_THAT(text_of("kernel-facts"), HasSubstr("double* data"));

  const Plan plan = window->page().plan();
  EXPECT_THAT(plan.workloads, IsEmpty());
  click("both-sides");
  EXPECT_THAT(window->page().plan().workloads, ElementsAre(WorkloadChoice{"vector-add"}));
  ASSERT_THAT(plan.kernels, ElementsAre(Field(&KernelChoice::name, "clear<double>"),
                                        Field(&KernelChoice::grid, "1")));
  EXPECT_EQ(plan.kernels[1].arguments.at("data"), "2*n:zero");
  EXPECT_THAT(plan.kernels[0].source.defines, ElementsAre("FACTOR=2"));
}

TEST_F(KernelWindow, APlanCompilesNothingUntilRunAndThenASaveRunsItAgain) {
  const auto save = [&](const char* factor) {
    std::filesystem::rename(
        scratch.write("draft", std::string("#define FACTOR ") + factor + kTwoKernels),
        scratch / "two.cu");
  };
  save("2");
  window->documents().open(scratch.write(
      "plan.json", R"({"kernels": [{"file": "two.cu", "name": "twice", "sizes": "8"}]})"));
  save("3");
  QTest::qWait(300);
  EXPECT_FALSE(kernels().is_compiling() || kernels().file_of(kernels().rows().at(0)).listing);
  EXPECT_THAT(window->workbench().runs().all(), IsEmpty());

  click("run");
  wait_for_end();
  EXPECT_EQ(last_run().points.at(0).status, Status::unsupported) << "on the CPU queue";
  EXPECT_TRUE(part("add-machine").isVisible());
  save("4");
  ASSERT_TRUE(eventually([&] { return window->workbench().runs().all().size() == 2; }));
  EXPECT_THAT(window->workbench().runs().overlaid(Task::sweep),
              ElementsAre(Field(&HeldRun::number, 1)));
}

}  // namespace

}  // namespace syncscope
