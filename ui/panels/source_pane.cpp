#include "ui/panels/source_pane.h"

#include <QComboBox>
#include <QFile>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QScopedValueRollback>
#include <QSplitter>
#include <algorithm>
#include <iterator>

#include "core/model/format.h"
#include "core/report/explanation_report.h"
#include "ui/panels/controls.h"
#include "ui/panels/source_text.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

/// Null if it cannot be read. A recording can name any path, so a pipe or a huge file is left
/// alone.
QString code_in(const QFileInfo& source) {
  constexpr qint64 kLargestShown = 4 << 20;
  QFile file(source.filePath());
  if (!source.isFile() || source.size() > kLargestShown || !file.open(QIODevice::ReadOnly))
    return {};
  return QString::fromUtf8(file.read(source.size()));
}

}  // namespace

SourcePane::SourcePane()
    : files_(described(new QComboBox, "source-file", "File",
                       "Choose among the files that have notes.")),
      state_(make_line("source-state", "muted")),
      rest_(make_label({}, "error")),
      edit_(make_link("edit-source", "Open in editor",
                      "Open this line in your editor. Choose the editor under File → Editor.")),
      text_(new SourceText),
      instructions_(new TextTable("instructions", "SASS and PTX")),
      ptx_(make_line("instruction-ptx", "muted")) {
  files_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  rest_->setObjectName("source-messages");
  rest_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  rest_->setContentsMargins(10, 0, 10, 4);
  QHBoxLayout* const row = make_row(nullptr, {files_, {state_, 1}, edit_}, 10);
  row->setContentsMargins(8, 3, 10, 3);
  QVBoxLayout* const column = make_column(this, 0, 0);
  column->addLayout(row);
  column->addWidget(rest_);
  auto* const halves = new QSplitter;
  halves->addWidget(text_);
  QVBoxLayout* const right = make_column(new QWidget(halves), 0, 0);
  right->addWidget(instructions_, 1);
  right->addWidget(ptx_);
  ptx_->setFont(fixed_font());
  ptx_->setContentsMargins(8, 4, 8, 4);
  halves->setSizes({1000, 1000});
  column->addWidget(halves, 1);
  instructions_->setFont(fixed_font());
  instructions_->parentWidget()->hide();
  connect(text_, &QPlainTextEdit::cursorPositionChanged, this, &SourcePane::follow_line);
  connect(instructions_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &SourcePane::follow_instruction);
  connect(files_, &QComboBox::activated, this, &SourcePane::show_file);
  connect(edit_, &QToolButton::clicked, this, [this] {
    Q_EMIT edit_requested(files_->currentData().toString(), text_->current_line());
  });
}

bool SourcePane::is_empty() const { return files_->count() == 0 && notes_.instructions.empty(); }

void SourcePane::show_notes(const SourceNotes& notes, const std::string& file,
                            const QDateTime& date) {
  if (notes == notes_ && file == file_ && date == date_ &&
      QFileInfo(files_->currentData().toString()).lastModified() == modified_)
    return;
  notes_ = notes;
  file_ = file;
  date_ = date;
  files_->clear();
  const auto list = [this](const std::string& name) {
    const QString path = QString::fromStdString(name);
    if (!name.empty() && files_->findData(path) < 0)
      files_->addItem(qt_text(QFileInfo(path).fileName().toStdString()), path);
  };
  for (const SourceMark& mark : notes.marks) list(mark.file);
  list(file);

  const QString rest = qt_text(notes.rest);
  constexpr int kMostLines = 5;
  rest_->setText(rest.section('\n', 0, kMostLines - 1).left(800));
  rest_->setToolTip(as_markup(rest.left(4000)));
  rest_->setVisible(!rest.isEmpty());
  instructions_->show_table(instruction_table(notes.instructions));
  instructions_->parentWidget()->setHidden(notes.instructions.empty());
  for (QWidget* part : std::initializer_list<QWidget*>{files_, text_})
    part->setHidden(files_->count() == 0);
  show_file();
  follow_line();
}

/// Selects the line's instruction with the most samples, or with no source that of the whole
/// kernel.
void SourcePane::follow_line() {
  const std::string file = files_->currentData().toString().toStdString();
  const auto is_here = [&](const InstructionSamples& one) {
    return text_->isHidden() || (one.file == file && one.line == text_->current_line());
  };
  const std::vector<InstructionSamples>& all = notes_.instructions;
  const auto hottest = std::ranges::max_element(
      all, {}, [&](const InstructionSamples& one) { return is_here(one) ? one.share : -1; });
  if (is_following_ || hottest == all.end()) return;
  const QScopedValueRollback following(is_following_, true);
  instructions_->select_row(is_here(*hottest) ? static_cast<int>(hottest - all.begin()) : -1);
  instructions_->scrollTo(instructions_->currentIndex(), QAbstractItemView::PositionAtCenter);
}

void SourcePane::follow_instruction() {
  // Its column is often out of sight.
  const auto row = static_cast<std::size_t>(instructions_->current_row());
  const std::string ptx = row < notes_.instructions.size() ? notes_.instructions[row].ptx : "";
  show_or_hide(*ptx_, ptx.empty() ? "" : "PTX: " + ptx);
  const std::optional<Location> place = instructions_->current_location();
  if (is_following_ || !place) return;
  const QScopedValueRollback following(is_following_, true);
  go_to(place->path, place->line);
}

void SourcePane::show_file() {
  const QFileInfo source(files_->currentData().toString());
  const QString code = code_in(source);
  modified_ = source.lastModified();
  std::vector<SourceMark> marks;
  std::ranges::copy_if(notes_.marks, std::back_inserter(marks),
                       [path = source.filePath().toStdString()](const SourceMark& mark) {
                         return mark.file == path;
                       });
  text_->show_source(code, marks);
  const auto weight = [](const SourceMark& mark) { return std::pair(mark.tone, mark.heat); };
  if (!marks.empty()) text_->go_to(std::ranges::max(marks, {}, weight).line);

  const bool is_stale = source.isNativePath() && date_.isValid() && modified_ > date_.addSecs(1);
  state_->setText(
      files_->count() == 0 ? "This kernel has no line information, so only its SASS is shown."
      : code.isNull()
          ? qt_text(source.filePath().toStdString()) + " cannot be read on this machine."
      : is_stale ? "This file has changed since the run, so the notes may be on the wrong lines."
      : marks.empty() || marks.front().heat > 0 ? ""
                                                : qt_text(format_plural(marks.size(), "note")));
  set_role(state_, (code.isNull() && files_->count() > 0) || is_stale ? "warning" : "muted");
  edit_->setVisible(!code.isNull() && source.isNativePath());
}

void SourcePane::go_to(const std::string& file, int line) {
  const int index = files_->findData(QString::fromStdString(file));
  if (index < 0) return;
  files_->setCurrentIndex(index);
  show_file();
  text_->go_to(line);
}

}  // namespace syncscope
