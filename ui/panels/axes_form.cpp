#include "ui/panels/axes_form.h"

#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <utility>

#include "core/model/case.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {
namespace {

std::string typed_in(const QLineEdit* field) { return field->text().trimmed().toStdString(); }

void show_from_start(QLineEdit* field, const std::string& text) {
  field->setText(qt_text(text));
  field->setCursorPosition(0);
}

}  // namespace

AxesForm::AxesForm(AxesOf subject)
    : fills_arguments_(subject == AxesOf::program),
      list_(make_column(nullptr, 0, 4)),
      extras_(new QWidget),
      where_(described(new QLineEdit, "where", "Where",
                       "Run only the combinations that meet this condition, such as BM*BN <= 16384 "
                       "or T != half.")),
      against_(
          described(new QLineEdit, "against", "Against",
                    "What speed-ups are measured against: a workload or a configuration, such as "
                    "cublas-sgemm or TILE=16.")),
      status_(make_label({}, "muted")) {
  status_->setObjectName("axes-status");
  where_->setPlaceholderText("Every combination");
  against_->setPlaceholderText("The first workload");
  QToolButton* const add = make_link(
      "add-axis", "Add an axis",
      fills_arguments_
          ? "Run the program once for each value. The value replaces {NAME} in the arguments."
          : "Sweep another parameter besides the size, such as M, N or K, a type, or a tile size. "
            "With several axes, every combination is run.");
  QHBoxLayout* const heading = make_row(nullptr, {{make_label("Axes", "heading"), 1}, add});
  auto* const form = new QFormLayout(extras_);
  form->setContentsMargins(0, 0, 0, 0);
  form->setVerticalSpacing(4);
  form->addRow("Where", where_);
  form->addRow("Against", against_);
  if (fills_arguments_) form->labelForField(against_)->hide();
  against_->setHidden(fills_arguments_);
  QVBoxLayout* const column = make_column(this, 0, 4);
  column->addLayout(heading);
  column->addLayout(list_);
  column->addWidget(extras_);
  column->addWidget(status_);
  connect(add, &QToolButton::clicked, this, [this] {
    add_row({});
    rows_.back().names->setFocus();
    note_change();
  });
  for (QLineEdit* field : {where_, against_})
    connect(field, &QLineEdit::textEdited, this, &AxesForm::changed);
  extras_->hide();
}

void AxesForm::add_row(const AxisChoice& axis) {
  const AxisRow row{
      new QWidget,
      described(new QLineEdit, "axis-name", "The axis's name",
                "A name such as K or TILE. Write M,N,K for three axes that change together."),
      described(new QLineEdit, "axis-values", "The axis's values",
                "Sizes such as 256:4K:x2, or words such as half,float. For axes that change "
                "together, write shapes such as 4096x3072x768,512x512x64.")};
  row.names->setPlaceholderText("Name");
  row.values->setPlaceholderText("8:128:x2");
  show_from_start(row.names, axis.names);
  show_from_start(row.values, axis.values);
  QToolButton* const remove = make_link("remove-axis", "✕", "Remove this axis.");
  remove->setAccessibleName("Remove this axis");
  make_row(row.widget, {{row.names, 1}, {row.values, 2}, remove}, 4);
  list_->addWidget(row.widget);
  QWidget* const before = rows_.empty() ? findChild<QWidget*>("add-axis")
                                        : rows_.back().widget->findChild<QWidget*>("remove-axis");
  setTabOrder(before, row.names);
  setTabOrder(row.names, row.values);
  setTabOrder(row.values, remove);
  rows_.push_back(row);
  for (QLineEdit* field : {row.names, row.values})
    connect(field, &QLineEdit::textEdited, this, &AxesForm::changed);
  connect(remove, &QToolButton::clicked, this, [this, widget = row.widget] {
    std::erase_if(rows_, [&](const AxisRow& one) { return one.widget == widget; });
    widget->hide();
    widget->deleteLater();
    if (rows_.empty()) where_->clear();
    note_change();
  });
}

void AxesForm::note_change() {
  extras_->setHidden(rows_.empty() && typed_in(where_).empty() && typed_in(against_).empty());
  Q_EMIT changed();
}

void AxesForm::show_plan(const Plan& plan) {
  for (const AxisRow& row : std::exchange(rows_, {})) delete row.widget;
  if (fills_arguments_ && !plan.sizes.empty()) add_row({kSizeAxis, plan.sizes});
  for (const AxisChoice& axis : plan.axes) add_row(axis);
  show_from_start(where_, plan.where);
  show_from_start(against_, plan.against);
  note_change();
}

void AxesForm::fill_in(Plan& plan) const {
  for (const AxisRow& row : rows_) {
    if (AxisChoice axis{typed_in(row.names), typed_in(row.values)}; axis != AxisChoice{})
      plan.axes.push_back(std::move(axis));
  }
  plan.where = typed_in(where_);
  plan.against = typed_in(against_);
}

void AxesForm::show_status(const std::string& text, bool is_error) {
  status_->setText(qt_text(text));
  status_->setHidden(text.empty() || extras_->isHidden());
  set_role(status_, is_error ? "error" : "muted");
}

}  // namespace syncscope
