#include "ui/panels/compare_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <algorithm>
#include <tuple>
#include <utility>

#include "core/model/format.h"
#include "core/report/comparison_table.h"
#include "ui/panels/controls.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"

namespace syncscope {

ComparePanel::ComparePanel(Task task, const Workbench& workbench)
    : task_(task),
      workbench_(workbench),
      sentence_(make_label()),
      warnings_(make_label({}, "warning")),
      notes_(make_label({}, "muted")),
      threshold_(described(new QDoubleSpinBox, "threshold", "Threshold",
                           "The least change that counts as faster or slower.")),
      strict_(
          described(new QCheckBox("Strict"), "strict", "Strict",
                    "Also fail on ambiguous or missing points, and on a changed launch or shape.")),
      old_name_(described(new QComboBox, "pair-old", "Name in the baseline",
                          "A workload of the baseline.")),
      new_name_(described(new QComboBox, "pair-new", "Name in this run",
                          "The one of this run to compare it with.")),
      pairing_(make_pairing()),
      table_(new TextTable("changes", "Changes against the baseline")) {
  sentence_->setObjectName("comparison");
  warnings_->setObjectName("comparison-warnings");
  threshold_->setRange(0, 100);
  threshold_->setDecimals(1);
  threshold_->setPrefix("Threshold ");
  threshold_->setSuffix(" %");
  threshold_->setValue(kDefaultThreshold * 100);
  connect(threshold_, &QDoubleSpinBox::valueChanged, this, &ComparePanel::settings_changed);

  connect(strict_, &QCheckBox::toggled, this, &ComparePanel::settings_changed);
  auto* const row = new QHBoxLayout;
  row->setContentsMargins(10, 4, 8, 0);
  row->setSpacing(10);
  row->addWidget(sentence_, 1);
  row->addWidget(strict_);
  row->addWidget(threshold_);
  for (QLabel* label : {warnings_, notes_}) label->setContentsMargins(10, 0, 10, 2);
  QVBoxLayout* const column = make_column(this, 0, 2);
  column->addLayout(row);
  column->addWidget(warnings_);
  column->addWidget(pairing_);
  column->addWidget(table_, 1);
  column->addWidget(notes_);
}

QWidget* ComparePanel::make_pairing() {
  auto* const pairing = new QWidget;
  auto* const row = new QHBoxLayout(pairing);
  row->setContentsMargins(10, 0, 8, 2);
  row->addWidget(new QLabel("Compare the baseline's"));
  row->addWidget(old_name_, 1);
  row->addWidget(new QLabel("with"));
  row->addWidget(new_name_, 1);
  row->addStretch(1);
  for (QComboBox* names : {old_name_, new_name_})
    names->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(old_name_, &QComboBox::currentIndexChanged, this, &ComparePanel::show_partner);
  connect(new_name_, &QComboBox::currentIndexChanged, this, [this](int index) {
    const std::string old_name = old_name_->currentData().toByteArray().toStdString();
    renames_.erase(old_name);
    if (index > 0) renames_[old_name] = new_name_->currentData().toByteArray().toStdString();
    Q_EMIT settings_changed();
  });
  pairing->hide();
  return pairing;
}

void ComparePanel::offer_names(const HeldRun* baseline, const HeldRun* front) {
  renames_.clear();
  const QSignalBlocker not_a_choice(new_name_);
  old_name_->clear();
  new_name_->clear();
  if (!baseline || !front) return;
  new_name_->addItem("the one of the same name");
  const std::vector<std::string> olds = pairable_names({&baseline->run, 1});
  const std::vector<std::string> news = pairable_names({&front->run, 1});
  for (const std::string& name : news)
    new_name_->addItem(qt_text(name), QByteArray::fromStdString(name));
  for (const std::string& name : olds)
    old_name_->addItem(qt_text(name), QByteArray::fromStdString(name));
  const auto lone = std::ranges::find_if(
      olds, [&](const std::string& name) { return std::ranges::count(news, name) == 0; });
  if (lone != olds.end()) old_name_->setCurrentIndex(static_cast<int>(lone - olds.begin()));
}

void ComparePanel::show_partner() {
  const QSignalBlocker not_a_choice(new_name_);
  const auto partner = renames_.find(old_name_->currentData().toByteArray().toStdString());
  new_name_->setCurrentIndex(partner == renames_.end()
                                 ? 0
                                 : new_name_->findData(QByteArray::fromStdString(partner->second)));
}

void ComparePanel::show_comparison() {
  const Table table = comparison_ ? comparison_table(*comparison_) : Table();
  const std::vector<std::string> alerts =
      comparison_ ? comparison_alerts(*comparison_) : table.notes;
  table_->show_table(table);
  warnings_->setText(qt_text(join(alerts, " ")));
  notes_->setText(
      qt_text(join({table.notes.begin() + std::ssize(alerts), table.notes.end()}, " ")));
  for (QLabel* label : {warnings_, notes_}) label->setHidden(label->text().isEmpty());
  pairing_->setHidden(!comparison_ || (comparison_->missing.empty() && renames_.empty()));
}

void ComparePanel::refresh() {
  const HeldRun* const baseline = workbench_.runs().baseline(task_);
  const HeldRun* const front = workbench_.runs().front(task_);
  const bool paired = baseline && front && baseline != front;
  // The correction for many points needs all of them.
  const bool ready = paired && !workbench_.is_live(*front) && !workbench_.is_live(*baseline);
  const double threshold = threshold_->value() / 100;
  const std::pair runs(ready ? baseline->number : 0, ready ? front->number : 0);
  if (std::exchange(runs_, runs) != runs) offer_names(ready ? baseline : nullptr, front);
  const std::tuple wanted(runs.first, runs.second, threshold, renames_);
  if (std::exchange(compared_, wanted) != wanted) {
    comparison_.reset();
    if (ready) comparison_ = compare({&baseline->run, 1}, {&front->run, 1}, threshold, renames_);
    show_comparison();
  }
  sentence_->setText(
      comparison_ ? qt_text(join({verdict_sentence(*comparison_, strict_->isChecked()),
                                  comparison_sentence(*comparison_)},
                                 " "))
      : paired    ? "The comparison comes when the run ends."
      : baseline  ? "Run again, or select another run, to compare it with the baseline."
                  : "Pin a run as the baseline, in the list of runs, to compare others with it.");
}

}  // namespace syncscope
