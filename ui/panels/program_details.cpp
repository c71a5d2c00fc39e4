#include "ui/panels/program_details.h"

#include <QPlainTextEdit>
#include <QPushButton>
#include <utility>

#include "core/report/explanation_report.h"
#include "ui/panels/compare_bar.h"
#include "ui/panels/controls.h"
#include "ui/panels/explanation_panel.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/table_panel.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

ProgramDetails::ProgramDetails(Task task, Workbench& workbench)
    : workbench_(workbench),
      explanation_(new ExplanationPanel),
      verdict_(make_label()),
      alerts_(make_label({}, "warning")),
      compare_(new CompareBar(task, workbench)),
      changes_(new TablePanel("kernel-changes", "The kernels against the baseline's")),
      comparison_(make_comparison()),
      output_(described(new QPlainTextEdit, "output", "Output", "What the program printed.")),
      source_(new SourcePane),
      capture_(described(new QPushButton("Capture and edit"), "capture-and-edit",
                         "Capture and edit",
                         "Run the program again, and save a launch of the selected kernel with its "
                         "data. Each save of the kernel's file is then checked and timed on it.")) {
  output_->setReadOnly(true);
  output_->setFrameShape(QFrame::NoFrame);
  output_->setFont(fixed_font());
  output_->setMaximumBlockCount(20'000);
  output_->setPlaceholderText("What the program prints will appear here.");
  add_tab(explanation_, "Explain",
          "What limits a kernel. To see another kernel, select its finding.");
  add_tab(source_, "Source", "The program's source, with each finding at its line.");
  add_tab(comparison_, "Comparison", "The kernels compared with those of the pinned baseline.");
  add_tab(output_, "Output", "What the program printed.");
  auto* const corner = new QWidget;
  make_row(corner, {capture_, filter_}, 8);
  capture_->hide();
  corner->setContentsMargins(0, 2, 8, 1);
  setCornerWidget(corner);
  add_filtered(changes_->table());

  connect(this, &QTabWidget::currentChanged, filter_, [this] {
    filter_->setEnabled(currentWidget() != source_ && currentWidget() != explanation_ &&
                        currentWidget() != output_);
    offer_capture();
  });
  connect(capture_, &QPushButton::clicked, this, &ProgramDetails::ask_for_capture);
  connect(&workbench, &Workbench::running_changed, this, &ProgramDetails::offer_capture);
  connect(this, &ReportTabs::row_chosen, this, &ProgramDetails::show_location);
  connect(source_, &SourcePane::edit_requested, this, &ProgramDetails::edit_requested);
  connect(compare_, &CompareBar::settings_changed, this, &ProgramDetails::changed);
}

QWidget* ProgramDetails::make_comparison() {
  verdict_->setObjectName("verdict");
  alerts_->setObjectName("comparison-alerts");
  auto* const page = new QWidget;
  QVBoxLayout* const column = make_column(page, 0, 0);
  column->addLayout(make_header({verdict_, alerts_}));
  column->addWidget(compare_);
  column->addWidget(changes_, 1);
  return page;
}

void ProgramDetails::show_run(const HeldRun* held, const Report& report,
                              const std::vector<std::string>& elsewhere) {
  held_ = held;
  const Run none;
  const Run& run = held ? held->run : none;
  show_sections(report.sections, explanation_, elsewhere);
  show_comparison(run);
  const Explanation* const why = chosen_explanation(run);
  offer_tab(explanation_, why != nullptr);
  if (why) explanation_->show_explanation(run, *why);
  show_source(run);
  show_output();
  offer_capture();
  if (held && !workbench_.is_live(*held) && !std::exchange(has_shown_result_, true))
    turn_to_result(report);
}

void ProgramDetails::offer_capture() {
  capture_->setVisible(currentWidget() == section_tab(kKernelsSection));
  capture_->setEnabled(!workbench_.is_running());
}

void ProgramDetails::ask_for_capture() {
  if (!held_ || !held_->run.audit) return;
  TextTable& table = section_tab(kKernelsSection)->table();
  if (table.current_row() < 0) table.selectRow(0);
  const std::vector<KernelTotals>& kernels = held_->run.audit->kernels;
  if (const auto row = static_cast<std::size_t>(table.current_row()); row < kernels.size())
    Q_EMIT capture_requested(*held_, kernels[row]);
}

void ProgramDetails::show_location(const Location& location) {
  if (!held_) return;
  Q_EMIT location_chosen(location);
  if (const auto line = source_of_location(held_->run, location))
    source_->go_to(line->file, line->line);
}

bool ProgramDetails::show_finding(const Finding& finding) {
  if (finding.seen_in) {
    explained_ = finding.seen_in;
    Q_EMIT changed();
    setCurrentWidget(explanation_);
    return true;
  }
  if (!finding.occurrence) return false;
  if (!source_->is_empty()) setCurrentWidget(source_);
  select_location(finding.occurrence->location);
  return !source_->is_empty();
}

const Explanation* ProgramDetails::chosen_explanation(const Run& run) const {
  const Explanation* const chosen = explained_ ? run.explanation_of(*explained_) : nullptr;
  return chosen || run.explanations.empty() ? chosen : &run.explanations.front();
}

void ProgramDetails::show_source(const Run& run) {
  SourceNotes notes = audit_notes(run);
  if (const Explanation* const why = chosen_explanation(run)) {
    const SourceNotes heat = explanation_notes(*why);
    notes.marks.insert(notes.marks.begin(), heat.marks.begin(), heat.marks.end());
    notes.instructions = heat.instructions;
  }
  source_->set_run(held_);
  source_->show_notes(notes, {}, QDateTime::fromString(qt_text(run.start.date), Qt::ISODate));
  offer_tab(source_, !source_->is_empty());
}

void ProgramDetails::turn_to_result(const Report& report) {
  setCurrentWidget(isTabVisible(indexOf(comparison_)) ? comparison_
                   : section_tabs().empty()           ? static_cast<QWidget*>(output_)
                                                      : section_tabs().front());
  if (report.featured_finding && report.featured_finding->occurrence)
    select_location(report.featured_finding->occurrence.value_or(Occurrence{}).location);
}

void ProgramDetails::select_location(const Location& location) {
  for (TablePanel* panel : section_tabs()) panel->table().select_location(location);
  show_location(location);
}

void ProgramDetails::show_comparison(const Run& run) {
  const bool has_changed = compare_->refresh();
  const std::optional<Comparison>& comparison = compare_->comparison();
  const bool is_offered = comparison && run.job().lists_kernels;
  offer_tab(comparison_, is_offered);
  if (!has_changed || !comparison || !is_offered) return;
  const Report report = report_of(*comparison);
  set_role(verdict_, comparison->has_regression() ? "error" : "good");
  verdict_->setText(qt_text(report.headline));
  show_notes(*alerts_, report.cautions);
  changes_->show_tables(report.section(kChangesSection)->tables(Detail::full));
  setCurrentWidget(comparison_);
}

std::optional<Comparison> ProgramDetails::comparison() const {
  return isTabVisible(indexOf(comparison_)) ? compare_->comparison() : std::nullopt;
}

void ProgramDetails::show_output() {
  const int number = held_ ? held_->number : 0;
  if (std::exchange(shown_number_, number) != number) {
    output_->clear();
    shown_output_ = 0;
    has_shown_result_ = false;
    setCurrentWidget(output_);
  }
  if (!held_) return;
  const std::string& output = held_->run.output;
  // Whole lines while it runs, so that no character is cut in two.
  const std::size_t end = workbench_.is_live(*held_) ? output.rfind('\n') + 1 : output.size();
  if (end <= shown_output_) return;
  std::string_view fresh = std::string_view(output).substr(shown_output_, end - shown_output_);
  shown_output_ = end;
  if (fresh.ends_with('\n')) fresh.remove_suffix(1);
  output_->appendPlainText(qt_text(fresh));
}

}  // namespace syncscope
