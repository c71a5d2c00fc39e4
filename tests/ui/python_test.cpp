#include <QDoubleSpinBox>
#include <QListWidget>

#include "tests/ui/window_fixture.h"
#include "ui/panels/kernel_panel.h"

namespace syncscope {
namespace {

class PythonWindow : public Window {
 protected:
  void SetUp() override {
    if (scratch.shell("command -v python3").status != 0) GTEST_SKIP() << "There is no Python.";
    Window::SetUp();
  }

  KernelList& kernels() const { return window->page().findChild<KernelPanel*>()->kernels(); }
  void open(const std::string& text) const {
    window->documents().open(scratch.write("a.py", text));
    ASSERT_TRUE(eventually([&] { return !kernels().is_compiling(); }));
  }
  void run() const {
    type("sizes", "4,8");
    click("run");
    wait_for_end();
  }
};

TEST_F(PythonWindow, OpeningListsItsFunctionsAndRunsNothing) {
  open(
      "open(__file__ + '.ran', 'w')\ndef helper(x): return x\ndef make(n, mode='fast'): return "
      "lambda: n");
  const auto& list = part<QListWidget>("kernels");
  ASSERT_EQ(list.count(), 2);
  EXPECT_EQ(list.item(0)->text(), "make()");
  EXPECT_EQ(list.item(0)->checkState(), Qt::Checked);
  EXPECT_EQ(list.item(1)->checkState(), Qt::Unchecked);
  EXPECT_EQ(part<QLineEdit>("argument-n").placeholderText(), "n");
  EXPECT_TRUE(part("kernel-python").isVisible());
  EXPECT_EQ(part<QLineEdit>("sizes").placeholderText(), "16:4K:x4");
  EXPECT_FALSE(part("kernel-grid").isVisible());
  EXPECT_FALSE(exists(scratch / "a.py.ran"));
  run();
  EXPECT_TRUE(exists(scratch / "a.py.ran"));
  EXPECT_EQ(last_run().finish.error, "");
  EXPECT_FALSE(last_run().has_failure());
  EXPECT_GE(last_run().points.size(), 4U);
}

TEST_F(PythonWindow, PlainFunctionsAreGivenInputsCheckedAndRanked) {
  open(
      "import random\ndef make(n): return [random.random() for _ in range(n)]\n"
      "def mine(x): return [v + v for v in x]\ndef theirs(x): return [2 * v for v in x]");
  auto& list = part<QListWidget>("kernels");
  list.item(0)->setCheckState(Qt::Unchecked);
  list.item(1)->setCheckState(Qt::Checked);
  list.item(2)->setCheckState(Qt::Checked);
  list.setCurrentRow(1);
  type("kernel-inputs", "make");
  type("kernel-reference", "theirs");
  part<QComboBox>("rank-by").setCurrentText("Loop");
  type("sizes", "4,8");
  ASSERT_TRUE(part("run").isEnabled()) << text_of("kernel-problem");
  click("run");
  wait_for_end();
  EXPECT_EQ(last_run().finish.error, "");
  EXPECT_EQ(last_run().start.plan.rank_by, "loop");
  EXPECT_THAT(column_of("checks", 0), ElementsAre("mine"));
}

class SavingWindow : public PythonWindow {
 protected:
  /// A callable that takes that long, and a plain reference for it.
  static std::string code(int microseconds, const std::string& factor = "2") {
    return "import random, time\ndef mine(x):\n  end = time.perf_counter() + " +
           std::to_string(microseconds) +
           "e-6\n  while time.perf_counter() < end: pass\n  return [" + factor +
           " * v for v in x]\ndef theirs(x): return [v + v for v in x]\n"
           "def make(n): return [random.random() for _ in range(n)]\n";
  }
  void begin(const std::string& reference) const {
    Plan plan{.sizes = "4",
              .kernels = {{.source = {scratch.write("a.py", code(200))},
                           .name = "mine",
                           .reference = reference,
                           .is_call = true,
                           .inputs = "make"}}};
    if (!reference.empty())
      plan.kernels.push_back(
          {.source = plan.kernels[0].source, .name = reference, .is_call = true, .inputs = "make"});
    window->show_plan(plan);
    click("run");
    wait_for_end();
  }
  QList<QAbstractButton*> saves() const {
    return window->page().findChildren<QAbstractButton*>("save");
  }
  void save(const std::string& text) const {
    const qsizetype before = saves().size();
    scratch.write("a.py", text);
    ASSERT_TRUE(eventually(
        [&] { return saves().size() > before && !saves().back()->text().endsWith("…"); }));
  }
};

TEST_F(SavingWindow, EachSaveSaysHowItsTimeChangedAndAClickBringsOneBack) {
  begin("");
  EXPECT_FALSE(part("saves").isVisible() || part("this-save").isVisible());
  save(code(2000));
  const std::string slower = text_of("headline");
  EXPECT_THAT(slower, AllOf(HasSubstr("× slower than the last save"), HasSubstr("not checked")));
  EXPECT_THAT(charts().contents().charts().at(0).bars,
              ElementsAre(Field(&Bar::row, "Run 1"), Field(&Bar::row, "Save 1")));
  save("def mine(:\n");
  EXPECT_THAT(text_of("headline"), Not(HasSubstr("slower")));
  EXPECT_THAT(saves().back()->text().toStdString(),
              testing::ContainsRegex("failed|does not compile"));
  save(code(200));
  EXPECT_THAT(text_of("headline"), HasSubstr("× faster than Save 1"));

  ASSERT_THAT(saves(), SizeIs(4));
  saves().at(1)->click();
  EXPECT_EQ(text_of("headline"), slower);
  EXPECT_TRUE(saves().at(1)->isChecked() && !saves().at(3)->isChecked());
  measure({.workloads = {{"copy", "8"}}});
  EXPECT_FALSE(part("saves").isVisible());
  EXPECT_THAT(text_of("headline"), Not(HasSubstr("save")));
}

TEST_F(SavingWindow, WrongOutputsLeadTheHeadlineUntilTheyMatchAgain) {
  begin("theirs");
  save(code(2000));
  EXPECT_THAT(text_of("headline"), HasSubstr("The outputs still match theirs."));
  save(code(0, "3"));
  EXPECT_THAT(text_of("headline"), StartsWith("The outputs now differ from theirs."));
  EXPECT_THAT(saves().back()->text().toStdString(), HasSubstr("wrong outputs"));
  save(code(200));
  EXPECT_THAT(text_of("headline"),
              AllOf(HasSubstr("faster than Save 1"), HasSubstr("The outputs now match theirs.")));
}

TEST_F(SavingWindow, WithoutTheWatchTheNextRunIsTheSaves) {
  begin("");
  click("watch");
  scratch.write("a.py", code(2000));
  QTest::qWait(600);
  EXPECT_THAT(window->runs().all(), SizeIs(1));
  for (const bool is_edited : {true, false}) {
    click("run");
    wait_for_end();
    EXPECT_EQ(text_of("headline").find("the last save") != std::string::npos, is_edited);
  }
}

TEST_F(PythonWindow, SavingAModuleThatItImportsRunsItAgain) {
  scratch.write("helper.py", "DIVISOR = 1");
  open("from helper import DIVISOR\ndef make(n): return lambda: n / DIVISOR");
  run();
  EXPECT_FALSE(last_run().has_failure());
  scratch.write("helper.py", "DIVISOR = 0");
  ASSERT_TRUE(eventually([&] { return window->workbench().runs().all().size() == 2; }));
  wait_for_end();
  EXPECT_THAT(last_run().points.at(0).note, HasSubstr("ZeroDivisionError"));
}

TEST_F(PythonWindow, SavingAModuleOfItsPackageRunsItAgainAndACrashFailsOnePoint) {
  scratch.write("pkg/__init__.py", "\n");
  scratch.write("pkg/limits.py", "FATAL = 0");
  window->documents().open(scratch.write("pkg/a.py",
                                         "import os\nfrom pkg.limits import FATAL\ndef make(n): "
                                         "return lambda: n == FATAL and os._exit(3)"));
  ASSERT_TRUE(eventually([&] { return !kernels().is_compiling(); }));
  part<QDoubleSpinBox>("setup-limit").setValue(90);
  run();
  EXPECT_FALSE(last_run().has_failure());
  EXPECT_EQ(last_run().start.plan.setup_limit, std::chrono::seconds(90));
  scratch.write("pkg/limits.py", "FATAL = 4");
  ASSERT_TRUE(eventually([&] { return window->workbench().runs().all().size() == 2; }));
  wait_for_end();
  EXPECT_THAT(last_run().points.front().note, HasSubstr("status 3"));
  EXPECT_EQ(last_run().points.back().size(), 8U);
  EXPECT_FALSE(is_failure(last_run().points.back().status));
}

TEST_F(PythonWindow, AParameterWithNoValueAndTheInterpreterAreSetInTheForm) {
  open("def make(rows): return lambda: rows");
  EXPECT_THAT(text_of("kernel-problem"), HasSubstr("rows"));
  type("argument-rows", "2*n");
  EXPECT_EQ(text_of("kernel-problem"), "");
  type("kernel-python", "env/bin/python");
  QTest::keyClick(&part("kernel-python"), Qt::Key_Return);
  ASSERT_TRUE(eventually([&] { return !kernels().is_compiling(); }));
  const KernelChoice choice = kernels().ticked().at(0);
  EXPECT_EQ(choice.source.python, scratch / "env/bin/python");
  EXPECT_EQ(choice.arguments.at("rows"), "2*n");
}

}  // namespace

}  // namespace syncscope
