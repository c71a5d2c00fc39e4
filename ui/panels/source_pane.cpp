#include "ui/panels/source_pane.h"

#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QSplitter>
#include <algorithm>
#include <iterator>

#include "core/model/format.h"
#include "ui/models/run_library.h"
#include "ui/panels/controls.h"
#include "ui/panels/instruction_list.h"
#include "ui/panels/source_text.h"
#include "ui/text.h"

namespace syncscope {
namespace {

std::string last_names_of(const std::string& path, int count) {
  return QString::fromStdString(path).section('/', -count).toStdString();
}

std::vector<SourceMark> marks_in(const std::string& file, const SourceNotes& notes) {
  std::vector<SourceMark> marks;
  std::ranges::copy_if(notes.marks, std::back_inserter(marks),
                       [&](const SourceMark& mark) { return mark.file == file; });
  return marks;
}

}  // namespace

SourcePane::SourcePane()
    : files_(described(new QComboBox, "source-file", "File",
                       "Choose among the files that have notes.")),
      state_(make_line("source-state", "muted")),
      rest_(make_label({}, "error")),
      recorded_(make_link("recorded-source", "Show the recorded lines",
                          "Switch between the file as it is now and the lines that the run kept.")),
      locate_(make_link("locate-source", "Locate…",
                        "Choose this file on this machine. The files around it are then found "
                        "too, in this run and in later ones.")),
      edit_(make_link("edit-source", "Open in editor",
                      "Open this line in your editor. Choose the editor under File → Editor.")),
      text_(new SourceText),
      instructions_(new InstructionList) {
  files_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  files_->setMaximumWidth(260);
  rest_->setObjectName("source-messages");
  rest_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  rest_->setContentsMargins(10, 0, 10, 4);
  QHBoxLayout* const row = make_row(nullptr, {files_, {state_, 1}, recorded_, locate_, edit_}, 10);
  row->setContentsMargins(8, 3, 10, 3);
  QVBoxLayout* const column = make_column(this, 0, 0);
  column->addLayout(row);
  column->addWidget(rest_);
  auto* const halves = new QSplitter;
  halves->setHandleWidth(1);
  halves->addWidget(text_);
  halves->addWidget(instructions_);
  halves->setSizes({1250, 1000});
  column->addWidget(halves, 1);
  show_state();

  connect(text_, &QPlainTextEdit::cursorPositionChanged, this, &SourcePane::follow_line);
  connect(text_, &SourceText::line_chosen, this, [this](int line) {
    const std::string file = current_file();
    Q_EMIT line_chosen({last_names_of(file, 1) + ":" + std::to_string(line), file, line});
  });
  connect(instructions_, &InstructionList::line_wanted, this,
          [this](const Location& place) { go_to(place.path, place.line); });
  connect(files_, &QComboBox::activated, this, &SourcePane::show_file);
  connect(recorded_, &QToolButton::clicked, this, [this] {
    prefers_excerpts_ = !prefers_excerpts_;
    show_text();
  });
  connect(locate_, &QToolButton::clicked, this, &SourcePane::locate);
  connect(edit_, &QToolButton::clicked, this, &SourcePane::edit);
}

bool SourcePane::is_empty() const { return files_->count() == 0 && notes_.instructions.empty(); }

std::string SourcePane::current_file() const {
  return files_->currentData().toString().toStdString();
}

void SourcePane::set_run(const HeldRun* held) {
  const SourceFinder finder = held ? held->sources : SourceFinder();
  const std::vector<SourceExcerpt> none;
  const std::vector<SourceExcerpt>& excerpts = held ? held->run.excerpts : none;
  has_new_run_ = has_new_run_ || finder.folder != finder_.folder ||
                 finder.preferences != finder_.preferences || excerpts != excerpts_;
  finder_ = finder;
  excerpts_ = excerpts;
  has_whole_texts_ = false;
}

void SourcePane::set_texts(const std::vector<SourceExcerpt>& texts) {
  has_new_run_ = has_new_run_ || texts != excerpts_;
  finder_ = {};
  excerpts_ = texts;
  has_whole_texts_ = true;
}

int SourcePane::list_file(const std::string& file) {
  const QString path = QString::fromStdString(file);
  if (file.empty() || files_->findData(path) >= 0) return files_->findData(path);
  const bool has_twin = files_->findText(qt_text(last_names_of(file, 1))) >= 0;
  files_->addItem(qt_text(last_names_of(file, has_twin ? 2 : 1)), path);
  files_->setItemData(files_->count() - 1, as_markup(qt_text(file)), Qt::ToolTipRole);
  return files_->count() - 1;
}

void SourcePane::show_notes(const SourceNotes& notes, const std::string& file,
                            const QDateTime& date) {
  if (!std::exchange(has_new_run_, false) && notes == notes_ && file == file_ && date == date_ &&
      QFileInfo(found_.path).lastModified() == modified_)
    return;
  notes_ = notes;
  file_ = file;
  date_ = date;
  files_->clear();
  for (const SourceMark& mark : notes.marks) list_file(mark.file);
  list_file(file);

  const QString rest = qt_text(notes.rest);
  constexpr int kMostLines = 5;
  rest_->setText(rest.section('\n', 0, kMostLines - 1).left(800));
  rest_->setToolTip(as_markup(rest.left(4000)));
  rest_->setVisible(!rest.isEmpty());
  instructions_->show_instructions(notes.instructions);
  show_file();
}

void SourcePane::follow_line() {
  instructions_->follow_line(current_file(), text_->current_line());
}

void SourcePane::show_file() {
  const std::string file = current_file();
  excerpted_ = excerpted_lines(excerpts_, file);
  found_ = file.empty() ? FoundSource() : finder_.find(file, excerpted_);
  modified_ = QFileInfo(found_.path).lastModified();
  // Samples mean nothing beside other code, but a finding's line is often the one just edited.
  prefers_excerpts_ = has_whole_texts_ || !notes_.instructions.empty();
  show_text();
}

bool SourcePane::shows_excerpts() const {
  return found_.path.isEmpty() || (found_.differs && prefers_excerpts_);
}

void SourcePane::show_text(int unkept_line) {
  std::vector<SourceMark> marks = marks_in(current_file(), notes_);
  if (unkept_line > 0)
    marks.push_back({current_file(), unkept_line, Tone::plain, "The run did not keep this line."});
  text_->show_source(shows_excerpts() ? excerpted_ : found_.lines, marks,
                     is_python_file(current_file()) ? SourceLanguage::python : SourceLanguage::cpp);
  const auto weight = [](const SourceMark& mark) { return std::pair(mark.tone, mark.heat); };
  if (!marks.empty()) text_->go_to(std::ranges::max(marks, {}, weight).line);
  follow_line();
  show_state();
}

std::pair<std::string, bool> SourcePane::state() const {
  const std::string file = current_file();
  if (file.empty())
    return {notes_.instructions.empty()
                ? ""
                : "This kernel has no line information, so only its SASS is shown.",
            false};
  if (found_.path.isEmpty() && excerpted_.empty()) return {file + " is not on this machine.", true};
  if (found_.path.isEmpty())
    return {"The file is not on this machine. These are the lines that the run kept.", false};
  if (shows_excerpts())
    return {"The file has changed since. These are its lines as they were.", false};
  const bool has_moved = found_.path != QDir::cleanPath(QString::fromStdString(file));
  const bool is_native = QFileInfo(found_.path).isNativePath();
  // A copy's date says nothing of its text.
  const bool is_newer = is_native && !has_moved && date_.isValid() && modified_ > date_.addSecs(1);
  if (found_.differs || is_newer)
    return {"This file has changed since the run, so the notes may be on the wrong lines.", true};
  if (has_moved && is_native) return {"Found at " + found_.path.toStdString(), false};
  const std::vector<SourceMark> marks = marks_in(file, notes_);
  const auto notes = static_cast<std::size_t>(std::ranges::count(marks, 0.0, &SourceMark::heat));
  return {notes == 0 ? "" : format_plural(notes, "note"), false};
}

void SourcePane::show_state() {
  const bool has_file = !current_file().empty();
  const bool is_missing = has_file && found_.path.isEmpty();
  const auto [words, is_warning] = state();
  state_->setText(qt_text(words));
  state_->setToolTip(as_markup(qt_text(join({words, current_file()}, "\n"))));
  set_role(state_, is_warning ? "warning" : "muted");
  recorded_->setText(prefers_excerpts_ ? "Show the file" : "Show the recorded lines");
  recorded_->setVisible(found_.differs);
  locate_->setVisible(finder_.preferences &&
                      (is_missing || (found_.differs && !finder_.folder.isEmpty())));
  edit_->setVisible(is_missing ? finder_.preferences != nullptr
                               : QFileInfo(found_.path).isNativePath());
  for (QWidget* part : std::initializer_list<QWidget*>{files_, text_}) part->setVisible(has_file);
}

void SourcePane::go_to(const std::string& file, int line) {
  const std::string before = current_file();
  const int index = list_file(file);
  if (index < 0) return;
  files_->setCurrentIndex(index);
  if (file != before || QFileInfo(found_.path).lastModified() != modified_) show_file();
  if (text_->go_to(line) || !shows_excerpts()) return;
  // Or the line that was current would seem to be this one.
  show_text(line);
  text_->go_to(line);
}

std::string SourcePane::code_at(const std::string& file, int line) const {
  NumberedLines lines = excerpted_lines(excerpts_, file);
  if (lines.contains(line)) return lines[line];
  FoundSource found = finder_.find(file, lines);
  return found.differs ? "" : found.lines[line];
}

bool SourcePane::locate() {
  const std::string file = current_file();
  const QString name = qt_text(last_names_of(file, 1));
  const QString path = QFileDialog::getOpenFileName(this, "Locate " + name, finder_.folder);
  if (path.isEmpty()) return false;
  const int line = text_->current_line();
  finder_.remember(file, path);
  show_file();
  text_->go_to(line);
  return !found_.path.isEmpty();
}

void SourcePane::edit() {
  if (!found_.path.isEmpty() || locate()) Q_EMIT edit_requested(found_.path, text_->current_line());
}

}  // namespace syncscope
