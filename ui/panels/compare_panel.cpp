#include "ui/panels/compare_panel.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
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
      table_(new TextTable("changes", "Changes against the baseline")) {
  sentence_->setObjectName("comparison");
  warnings_->setObjectName("comparison-warnings");
  threshold_->setRange(0, 100);
  threshold_->setDecimals(1);
  threshold_->setPrefix("Threshold ");
  threshold_->setSuffix(" %");
  threshold_->setValue(kDefaultThreshold * 100);
  connect(threshold_, &QDoubleSpinBox::valueChanged, this, &ComparePanel::threshold_changed);

  auto* const row = new QHBoxLayout;
  row->setContentsMargins(10, 4, 8, 0);
  row->addWidget(sentence_, 1);
  row->addWidget(threshold_);
  for (QLabel* label : {warnings_, notes_}) label->setContentsMargins(10, 0, 10, 2);
  QVBoxLayout* const column = make_column(this, 0, 2);
  column->addLayout(row);
  column->addWidget(warnings_);
  column->addWidget(table_, 1);
  column->addWidget(notes_);
}

void ComparePanel::refresh() {
  const HeldRun* const baseline = workbench_.runs().baseline(task_);
  const HeldRun* const front = workbench_.runs().front(task_);
  const bool paired = baseline && front && baseline != front;
  // The correction for many points needs all of them.
  const bool ready = paired && !workbench_.is_live(*front) && !workbench_.is_live(*baseline);
  const double threshold = threshold_->value() / 100;
  const std::tuple wanted(ready ? baseline->number : 0, ready ? front->number : 0, threshold);
  if (std::exchange(compared_, wanted) != wanted) {
    comparison_.reset();
    if (ready) comparison_ = compare({&baseline->run, 1}, {&front->run, 1}, threshold);
    const Table table = comparison_ ? comparison_table(*comparison_) : Table();
    const std::vector<std::string> warnings = comparison_ ? comparison_->warnings : table.notes;
    table_->show_table(table);
    warnings_->setText(qt_text(join(warnings, " ")));
    notes_->setText(
        qt_text(join({table.notes.begin() + std::ssize(warnings), table.notes.end()}, " ")));
    for (QLabel* label : {warnings_, notes_}) label->setHidden(label->text().isEmpty());
  }
  sentence_->setText(
      comparison_ ? qt_text(comparison_sentence(*comparison_))
      : paired    ? "The comparison comes when the run ends."
      : baseline  ? "Run again, or select another run, to compare it with the baseline."
                  : "Pin a run as the baseline, in the list of runs, to compare others with it.");
}

}  // namespace syncscope
