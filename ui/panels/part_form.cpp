#include "ui/panels/part_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

#include "core/model/errors.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {
namespace {

std::optional<double> seconds_in(const QLineEdit& field) {
  const QString text = field.text().trimmed();
  if (text.isEmpty()) return {};
  bool is_number = false;
  const double seconds = text.toDouble(&is_number);
  if (!is_number)
    throw InputError(field.accessibleName().toStdString() +
                     ": expected seconds, such as 2.5, and found " + in_quotes(text.toStdString()) +
                     ".");
  return seconds;
}

}  // namespace

PartForm::PartForm()
    : is_part_(described(new QCheckBox("Only part of the run"), "part", "Only part of the run",
                         "Profile some steps, or some seconds of a long run or a server.")),
      steps_(described(new QLineEdit, "steps", "Steps",
                       "Steps of the main loop. They count from 0, and the last is left out.")),
      delay_(described(new QLineEdit, "delay", "Delay",
                       "The seconds from the program's start until recording starts.")),
      duration_(described(new QLineEdit, "duration", "Duration",
                          "The seconds to record for. The program is then left running.")),
      totals_by_(described(new QComboBox, "by", "Totals",
                           "What the Totals tab adds the GPU's time up by.")) {
  totals_by_->addItem("Totals of every kind");
  for (const std::string_view name : kNames<TotalsBy>)
    totals_by_->addItem(qt_text("Totals by " + std::string(name)));
  auto* const fields = new QWidget;
  QVBoxLayout* const list = make_column(fields, 0, 8);
  list->addWidget(make_titled_field(steps_, "All, or 10:20"));
  list->addLayout(make_row(
      nullptr, {make_titled_field(delay_, "0 s"), make_titled_field(duration_, "To the end")}, 6));
  QVBoxLayout* const column = make_column(this, 0, 12);
  column->addWidget(totals_by_);
  column->addWidget(is_part_);
  column->addWidget(fields);
  fields->hide();
  connect(is_part_, &QCheckBox::toggled, fields, &QWidget::setVisible);
  connect(is_part_, &QCheckBox::toggled, this, &PartForm::changed);
  connect(totals_by_, &QComboBox::currentIndexChanged, this, &PartForm::changed);
  for (QLineEdit* field : {steps_, delay_, duration_})
    connect(field, &QLineEdit::textChanged, this, &PartForm::changed);
}

void PartForm::show_plan(const AuditPlan& plan) {
  is_part_->setChecked(!plan.steps.empty() || plan.delay > 0 || plan.duration);
  steps_->setText(qt_text(plan.steps));
  delay_->setText(plan.delay > 0 ? QString::number(plan.delay, 'g', 12) : "");
  duration_->setText(plan.duration ? QString::number(*plan.duration, 'g', 12) : "");
  totals_by_->setCurrentIndex(plan.grouping ? static_cast<int>(*plan.grouping) + 1 : 0);
}

void PartForm::fill_in(AuditPlan& plan) const {
  if (totals_by_->currentIndex() > 0)
    plan.grouping = static_cast<TotalsBy>(totals_by_->currentIndex() - 1);
  if (!is_part_->isChecked()) return;
  plan.steps = steps_->text().trimmed().toStdString();
  plan.delay = seconds_in(*delay_).value_or(0);
  plan.duration = seconds_in(*duration_);
}

}  // namespace syncscope
