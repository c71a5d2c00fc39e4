#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTextBlock>

#include "tests/ui/window_fixture.h"
#include "ui/panels/source_pane.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr const char* kFarTrain = "/far/away/src/train.py";
constexpr const char* kFarModel = "/far/away/src/nets/model.py";
constexpr const char* kTrainText = "one\ntwo\nthree\nfour\nfive\n";

/// A source pane of its own, for a recording from another machine.
class SourcesWindow : public Window {
 protected:
  void TearDown() override { pane.reset(); }

  void open() {
    const RunData run{.finish = {Outcome::completed},
                      .excerpts = {{kFarTrain, 3, {"three", "four"}}}};
    window->documents().open(scratch.write("shared/run.syncscope", format_recording({{run}})));
    pane = std::make_unique<SourcePane>();
    pane->set_run(&window->runs().all().back());
    pane->show_notes({.marks = {{kFarTrain, 4, Tone::bad, "Here."}}});
    pane->resize(800, 400);
    pane->show();
  }

  template <class Part = QAbstractButton>
  Part& in_pane(const QString& id) const {
    return *pane->findChild<Part*>(id);
  }
  QPlainTextEdit& text() const { return in_pane<QPlainTextEdit>("source"); }
  std::string shown() const { return text().toPlainText().toStdString(); }
  std::string state() const { return in_pane<QLabel>("source-state").text().toStdString(); }

  void click_and_choose(const QString& link, const std::filesystem::path& path) const {
    answer<QFileDialog>([path](QFileDialog& dialog) {
      dialog.findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(path));
      static_cast<QDialog&>(dialog).accept();
    });
    in_pane(link).click();
  }

  std::unique_ptr<SourcePane> pane;
};

TEST_F(SourcesWindow, AMissingFileShowsItsExcerptsUntilItIsLocatedWithItsSiblings) {
  const std::filesystem::path train = scratch.write("work/src/train.py", kTrainText);
  scratch.write("work/src/nets/model.py", "net\n");
  open();
  EXPECT_EQ(shown(), "⋯\nthree\nfour\n↳ Here.");
  pane->go_to(kFarModel, 1);
  EXPECT_THAT(state(), HasSubstr("model.py is not on this machine"));

  pane->go_to(kFarTrain, 3);
  click_and_choose("locate-source", train);
  EXPECT_THAT(shown(), StartsWith("one\ntwo"));
  EXPECT_EQ(text().textCursor().block().text(), "three");
  EXPECT_FALSE(in_pane("locate-source").isVisible());

  pane.reset();
  start();
  open();
  pane->go_to(kFarModel, 1);
  EXPECT_THAT(shown(), StartsWith("net"));
}

TEST_F(SourcesWindow, BesideTheRecordingTheLongestEndOfThePathWins) {
  scratch.write("shared/model.py", "short\n");
  open();
  pane->go_to(kFarModel, 1);
  EXPECT_THAT(shown(), StartsWith("short"));
  scratch.write("shared/nets/model.py", "long\n");
  open();
  pane->go_to(kFarModel, 1);
  EXPECT_THAT(shown(), StartsWith("long"));
}

TEST_F(SourcesWindow, BelowTheRecordingAFileNeedsTheRecordedLines) {
  scratch.write("shared/other/train.py", "some\nother\nprogram's\ntext\n");
  open();
  EXPECT_THAT(state(), HasSubstr("not on this machine"));
  const std::string copy = scratch.write("shared/copy/deep/train.py", kTrainText);
  open();
  EXPECT_EQ(state(), "Found at " + copy);
}

TEST_F(SourcesWindow, AChangedFileSaysSoAndOffersTheRecordedLines) {
  scratch.write("shared/train.py", std::string("zero\n") + kTrainText);
  open();
  EXPECT_THAT(state(), HasSubstr("has changed"));
  EXPECT_THAT(shown(), StartsWith("zero"));
  in_pane("recorded-source").click();
  EXPECT_THAT(shown(), StartsWith("⋯\nthree"));
  scratch.write("shared/train.py", kTrainText);
  open();
  EXPECT_FALSE(in_pane("recorded-source").isVisible());
}

TEST_F(SourcesWindow, TheEditorGetsThisMachinesPathAfterAskingForIt) {
  const std::string train = scratch.write("work/renamed.py", kTrainText);
  open();
  const QSignalSpy edits(pane.get(), &SourcePane::edit_requested);
  click_and_choose("edit-source", train);
  in_pane("edit-source").click();
  const QVariantList expected{QString::fromStdString(train), 4};
  EXPECT_TRUE(edits.size() == 2 && edits[0] == expected && edits[1] == expected);
}

TEST_F(SourcesWindow, OnlyTheUserChoosesALine) {
  scratch.write("shared/train.py", kTrainText);
  open();
  std::vector<Location> chosen;
  QObject::connect(pane.get(), &SourcePane::line_chosen,
                   [&](const Location& location) { chosen.push_back(location); });
  pane->go_to(kFarTrain, 1);
  QTest::keyClick(&text(), Qt::Key_Right);
  EXPECT_THAT(chosen, IsEmpty());
  QTest::keyClick(&text(), Qt::Key_Down);
  QTest::mouseClick(text().viewport(), Qt::LeftButton, {}, {10, 8});
  EXPECT_THAT(chosen, ElementsAre(Location{"train.py:2", kFarTrain, 2},
                                  Location{"train.py:1", kFarTrain, 1}));
}

TEST_F(SourcesWindow, EachLanguageHasItsOwnComments) {
  open();
  const auto is_comment = [&](const std::string& name, int line, const QString& word) {
    pane->go_to(scratch.write(name, "a = b // half\nc = d #note\n/* e\nmore */ after\n"), line);
    const QTextBlock block = text().textCursor().block();
    const qsizetype at = block.text().indexOf(word);
    return std::ranges::any_of(block.layout()->formats(), [&](const auto& range) {
      return at >= range.start && at < range.start + range.length &&
             range.format.foreground().color() == current_theme().color(Color::grey);
    });
  };
  EXPECT_FALSE(is_comment("a.py", 1, "half"));
  EXPECT_TRUE(is_comment("a.py", 2, "note"));
  EXPECT_TRUE(is_comment("a.cu", 1, "half"));
  EXPECT_FALSE(is_comment("a.cu", 2, "note"));
  EXPECT_TRUE(is_comment("a.cu", 4, "more"));
  EXPECT_FALSE(is_comment("a.cu", 4, "after"));
}

}  // namespace
}  // namespace syncscope
