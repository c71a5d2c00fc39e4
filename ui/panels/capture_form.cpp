#include "ui/panels/capture_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>

#include "core/engine/launcher.h"
#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {
namespace {

/// In the order of the list.
enum LaunchPick { kUsualLaunch, kByIndex, kByStep, kByLine };

}  // namespace

CaptureForm::CaptureForm()
    : captures_(described(new QCheckBox("Save launches as files"), "capture",
                          "Save launches as files",
                          "Save a launch with its code, arguments and data, to time it or an edit "
                          "of it later. The file holds the program's data.")),
      patterns_(described(new QLineEdit, "capture-kernels", "Kernels to save",
                          "Any part of a kernel's name. * stands for all kernels.")),
      pick_(described(new QComboBox, "capture-pick", "Which launch",
                      "Choose which of each kernel's launches is saved.")),
      picked_(described(new QLineEdit, "capture-picked", "Its number or line",
                        "Launches and steps count from 1. A line is FILE:LINE.")),
      grid_(described(new QLineEdit, "capture-grid", "Only with the grid",
                      "The number of blocks, such as 128x64, as the Kernels tab shows it.")),
      folder_(described(new QLineEdit, "capture-to", "Save in", "The folder for the files.")) {
  pick_->addItems({"A typical launch", "Launch number", "First in step", "From line"});
  auto* const fields = new QWidget;
  QVBoxLayout* const list = make_column(fields, 0, 8);
  list->addWidget(make_titled_field(patterns_, "softmax, or * for all"));
  list->addLayout(make_row(nullptr, {pick_, {picked_, 1}}, 6));
  list->addWidget(make_titled_field(grid_, "Any"));
  list->addWidget(make_titled_field(folder_, "The current folder", [this] {
    return QFileDialog::getExistingDirectory(this, "Save in");
  }));
  QVBoxLayout* const column = make_column(this, 0, 12);
  column->addWidget(captures_);
  column->addWidget(fields);
  fields->hide();
  connect(captures_, &QCheckBox::toggled, fields, &QWidget::setVisible);
  connect(captures_, &QCheckBox::toggled, this, &CaptureForm::changed);
  connect(pick_, &QComboBox::currentIndexChanged, this, &CaptureForm::show_pick);
  for (QLineEdit* field : {patterns_, picked_, grid_, folder_})
    connect(field, &QLineEdit::textChanged, this, &CaptureForm::changed);
  show_pick();
}

void CaptureForm::show_pick() {
  const int pick = pick_->currentIndex();
  picked_->setHidden(pick == kUsualLaunch);
  picked_->setPlaceholderText(pick == kByLine ? "main.cu:31" : "1");
  grid_->parentWidget()->setHidden(pick == kByIndex || pick == kByStep);
  Q_EMIT changed();
}

void CaptureForm::show_choice(const CaptureChoice& choice) {
  captures_->setChecked(!choice.patterns.empty());
  patterns_->setText(qt_text(join_words(choice.patterns)));
  const std::size_t number = choice.launch + choice.step;
  pick_->setCurrentIndex(choice.launch > 0     ? kByIndex
                         : choice.step > 0     ? kByStep
                         : choice.line.empty() ? kUsualLaunch
                                               : kByLine);
  picked_->setText(number > 0 ? QString::number(number) : qt_text(choice.line));
  grid_->setText(qt_text(choice.grid));
  folder_->setText(qt_text(choice.folder));
}

CaptureChoice CaptureForm::choice() const {
  if (!captures_->isChecked()) return {};
  CaptureChoice choice{split_words(patterns_->text().toStdString(), "Kernels to save"),
                       folder_->text().trimmed().toStdString()};
  if (choice.patterns.empty()) throw InputError("Name the kernels to save, or enter * for all.");
  const int pick = pick_->currentIndex();
  const QString picked = picked_->text().trimmed();
  if (pick == kByIndex || pick == kByStep) {
    (pick == kByIndex ? choice.launch : choice.step) = ordinal_setting(
        pick_->currentText().toStdString(), picked.isEmpty() ? 1 : picked.toDouble());
    return choice;
  }
  if (pick == kByLine && picked.isEmpty())
    throw InputError("Enter the launch's line as FILE:LINE.");
  if (pick == kByLine) choice.line = picked.toStdString();
  choice.grid = grid_->text().remove(' ').replace(u'×', 'x').toStdString();
  return choice;
}

}  // namespace syncscope
