#include "ui/pages/audit_page.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "core/engine/launcher.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/report/audit_tables.h"
#include "ui/charts/timeline_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/run_list.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

AuditPage::AuditPage(Workbench& workbench)
    : workbench_(workbench),
      program_(described(
          new QLineEdit, "program", "Program",
          "A program that uses CUDA, or python3 for a script. It is not changed or rebuilt.")),
      arguments_(described(new QLineEdit, "arguments", "Arguments",
                           "Its arguments. Quotes keep words together; no shell reads them.")),
      folder_(described(new QLineEdit, "folder", "Folder", "Where the program runs.")),
      headline_(make_headline()),
      source_(make_label({}, "muted")),
      timeline_(new TimelineView),
      details_(new QTabWidget),
      timers_(new TextTable("audited-timers", "The program's timers")),
      kernels_(new TextTable("audited-kernels", "The program's kernels")),
      output_(described(new QPlainTextEdit, "output", "Output", "What the program printed.")),
      runs_(new RunList(Task::audit, workbench)),
      findings_(new FindingsPanel) {
  setObjectName("audit");
  make_column(this, 0, 0)
      ->addWidget(make_splitter(
          Qt::Horizontal, "columns",
          {{make_setup(), 250}, {make_results(), 0}, {make_stack(runs_, findings_), 270}}));
  connect(runs_, &RunList::repeat_requested, this, &Page::repeat_requested);
  connect(timers_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &AuditPage::zoom_to_timer);
}

QWidget* AuditPage::make_setup() {
  auto* const panel = new QWidget;
  QVBoxLayout* const column = make_column(panel, 12, 4);
  const auto add_field = [&](QLineEdit* field, const char* example,
                             const std::function<QString()>& browse) {
    auto* const row = new QHBoxLayout;
    row->addWidget(make_label(field->accessibleName(), "heading"), 1);
    if (browse) {
      QToolButton* const link =
          make_link(field->objectName() + "-browse", "Browse…", "Choose it on this machine.");
      row->addWidget(link);
      connect(link, &QToolButton::clicked, field, [field, browse] {
        if (const QString chosen = browse(); !chosen.isEmpty()) field->setText(chosen);
      });
    }
    field->setPlaceholderText(example);
    column->addLayout(row);
    column->addWidget(field);
    column->addSpacing(8);
    connect(field, &QLineEdit::textChanged, this, &Page::plan_changed);
  };
  add_field(program_, "./train, or python3",
            [this] { return QFileDialog::getOpenFileName(this, "Program"); });
  add_field(arguments_, "train.py --epochs 1", {});
  add_field(folder_, "The current one",
            [this] { return QFileDialog::getExistingDirectory(this, "Folder"); });
  column->addWidget(
      make_label("The program runs as it is, while its clock reads and its GPU work are noted. "
                 "Build it with -g to get files and lines.",
                 "muted"));
  column->addStretch();
  return make_scroller(panel);
}

QWidget* AuditPage::make_results() {
  output_->setReadOnly(true);
  output_->setFrameShape(QFrame::NoFrame);
  output_->setFont(fixed_font());
  output_->setMaximumBlockCount(20'000);
  details_->setObjectName("details");
  details_->setAccessibleName("Details");
  details_->setTabToolTip(details_->addTab(timers_, "Timers"),
                          "Select one to see it in the timeline.");
  details_->addTab(kernels_, "Kernels");
  details_->addTab(output_, "Output");
  QLineEdit* const search = make_filter();
  auto* const corner = new QWidget;
  make_column(corner, 0, 0)->addWidget(search);
  corner->setContentsMargins(0, 2, 8, 1);
  details_->setCornerWidget(corner);
  for (TextTable* table : {timers_, kernels_})
    connect(search, &QLineEdit::textChanged, table, &RowView::filter);

  auto* const upper = new QWidget;
  QVBoxLayout* const column = make_column(upper, 0, 0);
  column->addLayout(make_header({headline_, source_}));
  column->addWidget(timeline_, 1);
  return make_surface(make_splitter(Qt::Vertical, "rows", {{upper, 0}, {details_, 290}}));
}

void AuditPage::show_plan(const Plan& plan) {
  const std::vector<std::string>& command = plan.audit.command;
  if (command.empty()) return;
  program_->setText(qt_text(command.front()));
  arguments_->setText(qt_text(join_words({command.begin() + 1, command.end()})));
  folder_->setText(qt_text(plan.audit.folder));
}

Plan AuditPage::plan() const {
  const std::string program = program_->text().trimmed().toStdString();
  if (program.empty()) throw InputError("Name a program to audit.");
  std::vector<std::string> command = split_words(arguments_->text().toStdString(), "Arguments");
  command.insert(command.begin(), program);
  return {.task = Task::audit, .audit = {command, folder_->text().trimmed().toStdString()}};
}

void AuditPage::zoom_to_timer(const QModelIndex& row) {
  const HeldRun* const held = workbench_.runs().front(Task::audit);
  if (!held || !held->run.audit) return;
  const std::string place = row.siblingAtColumn(0).data().toString().toStdString();
  const auto timer = std::ranges::find(held->run.audit->timers, place, &AuditedTimer::place);
  if (timer != held->run.audit->timers.end()) timeline_->show_timer(place, timer->truth);
}

void AuditPage::show_output(const HeldRun* held) {
  const int number = held ? held->number : 0;
  if (std::exchange(shown_number_, number) != number) {
    output_->clear();
    shown_output_ = 0;
    shown_report_ = false;
    if (held && !held->run.audit) details_->setCurrentWidget(output_);
  }
  if (!held) return;
  const Run& run = held->run;
  if (run.audit && !std::exchange(shown_report_, true))
    details_->setCurrentWidget(run.audit->timers.empty() ? static_cast<QWidget*>(output_)
                                                         : timers_);
  // Whole lines while it runs, so that no character is cut in two.
  const std::size_t end =
      workbench_.is_live(*held) ? run.output.rfind('\n') + 1 : run.output.size();
  if (end <= shown_output_) return;
  std::string_view fresh = std::string_view(run.output).substr(shown_output_, end - shown_output_);
  shown_output_ = end;
  if (fresh.ends_with('\n')) fresh.remove_suffix(1);
  output_->appendPlainText(qt_text(fresh));
}

void AuditPage::refresh() {
  const HeldRun* const held = workbench_.runs().front(Task::audit);
  const Run none;
  const Run& run = held ? held->run : none;
  const bool running = held && workbench_.is_live(*held);
  const AuditReport report = run.audit.value_or(AuditReport());
  const Table timers = audited_timers_table(report);

  headline_->setText(!held       ? "Is your own timer wrong?"
                     : running   ? "The program is running…"
                     : run.audit ? with_units_bound(audit_headline(run))
                                 : "The program could not be audited.");
  source_->setText(
      !held ? "Runs a program unchanged, and holds each of its timers against what the GPU did."
            : qt_text(
                  join({describe_run(run), join_words(run.start.plan.audit.command), report.ending},
                       " · ")));
  timeline_->set_timeline(run.timelines.empty() ? nullptr : &run.timelines.front());
  timeline_->set_placeholder(
      !held     ? "Name a program, and press Run."
      : running ? "The timeline comes when it ends. Stop reports what was recorded so far."
                : "No GPU work was recorded.");
  timers_->show_table(timers);
  kernels_->show_table(kernel_tally_table(report));
  show_output(held);
  runs_->refresh();
  findings_->set_findings(run.findings,
                          !held ? "Each wrong timer will appear here, with its place in the code."
                          : running ? "They come when the program ends."
                                    : "No fault was found.");
  findings_->set_footnote(qt_text(join(timers.notes, "\n\n")));
}

Sheet AuditPage::sheet() const {
  Sheet sheet{headline_->text().toStdString(), source_->text().toStdString()};
  timeline_->add_to(sheet);
  return sheet;
}

Recording AuditPage::shown_runs() const {
  const HeldRun* const held = workbench_.runs().front(Task::audit);
  return held ? Recording{{held->run}} : Recording{};
}

}  // namespace syncscope
