#include "ui/pages/audit_page.h"

#include <QCheckBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "core/engine/launcher.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/report/audit_figures.h"
#include "core/report/audit_tables.h"
#include "ui/charts/figure_scene.h"
#include "ui/charts/figure_view.h"
#include "ui/panels/axes_form.h"
#include "ui/panels/controls.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/page_head.h"
#include "ui/panels/run_list.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/text_table.h"
#include "ui/panels/timeline_panel.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

namespace {

Answer audit_answer(const Run& run, bool is_live) {
  return {.headline = is_live     ? "The program is running…"
                      : run.audit ? audit_headline(run)
                                  : "The program could not be audited.",
          .subtitle = join({describe_run(run), join_words(run.start.plan.audit.command),
                            run.audit ? run.audit->ending : ""},
                           " · "),
          .figures = run.audit ? audit_key_figures(*run.audit) : std::vector<KeyFigure>()};
}

const char* why_no_fault(const Run& run) {
  if (run.lacks_required_timers()) return "The audit fails, since no timer was judged.";
  if (!run.audit) return "Nothing was judged, since the program could not be audited.";
  if (run.audit->exit_status != 0 || !run.early_end().empty())
    return "None so far, but the program did not end well, and may not have reached its timers.";
  return run.audit->timers.empty() ? "No timer was seen, so none was judged."
                                   : "No fault was found.";
}

}  // namespace

AuditPage::AuditPage(Workbench& workbench)
    : workbench_(workbench),
      program_(described(
          new QLineEdit, "program", "Program",
          "A program that uses CUDA, or python3 for a script. It is not changed or rebuilt.")),
      arguments_(described(new QLineEdit, "arguments", "Arguments",
                           "Its arguments. Quotes keep words together; no shell reads them.")),
      folder_(described(new QLineEdit, "folder", "Folder", "Where the program runs.")),
      ignored_(
          described(new QLineEdit, "ignored", "Ignore",
                    "Timers that are meant as they are: places such as main.cu:31, or whole "
                    "files. A comment that says syncscope: ignore does the same for its line.")),
      requires_timers_(described(new QCheckBox("Fail if no timer is judged"), "require-timers",
                                 "Fail if no timer is judged",
                                 "An audit that saw no timer vouches for none.")),
      axes_(new AxesForm(Task::audit)),
      head_(new PageHead),
      timeline_(new TimelinePanel),
      charts_(new FigureView),
      views_(new QStackedWidget),
      view_choice_(new QWidget),
      details_(new QTabWidget),
      timers_(new TextTable("audited-timers", "The program's timers")),
      kernels_(new TextTable("audited-kernels", "The program's kernels")),
      output_(described(new QPlainTextEdit, "output", "Output", "What the program printed.")),
      source_(new SourcePane),
      findings_(new FindingsPanel) {
  setObjectName("audit");
  charts_->setObjectName("charts");
  fill_details();
  lay_out({.left_title = "Setup",
           .left = make_setup(),
           .head = head_,
           .chart = make_views(),
           .lower = details_,
           .lower_height = 330},
          new RunList(Task::audit, workbench), findings_);

  connect(source_, &SourcePane::edit_requested, this, &Page::edit_requested);
  connect(findings_, &FindingsPanel::chosen, this, &AuditPage::show_finding);
  connect(timers_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& row) {
            show_place(row.siblingAtColumn(0).data().toString().toStdString());
          });
}

QWidget* AuditPage::make_setup() {
  auto* const panel = new QWidget;
  QVBoxLayout* const column = make_column(panel, 12, 4);
  const auto add_field = [&](QLineEdit* field, const char* example,
                             const std::function<QString()>& browse) {
    auto* const row = new QHBoxLayout;
    row->addWidget(make_label(field->accessibleName()), 1);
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
  add_field(ignored_, "main.cu:31 log.py", {});
  column->addWidget(requires_timers_);
  column->addSpacing(8);
  column->addWidget(axes_);
  column->addSpacing(8);
  connect(requires_timers_, &QCheckBox::toggled, this, &Page::plan_changed);
  connect(axes_, &AxesForm::changed, this, &Page::plan_changed);
  column->addWidget(
      make_label("The program runs as it is, while its clock reads and its GPU work are noted. "
                 "Build it with -g to get files and lines.",
                 "muted"));
  column->addStretch();
  return make_scroller(panel);
}

QWidget* AuditPage::make_views() {
  auto* const row = new QHBoxLayout(view_choice_);
  row->setContentsMargins(12, 0, 12, 4);
  row->setSpacing(2);
  const auto add_view = [&](QWidget* view, QToolButton* choice) {
    choice->setAutoExclusive(true);
    row->addWidget(choice);
    views_->addWidget(view);
    connect(choice, &QToolButton::clicked, view, [this, view] { views_->setCurrentWidget(view); });
    connect(views_, &QStackedWidget::currentChanged, choice,
            [this, choice, view] { choice->setChecked(views_->currentWidget() == view); });
  };
  add_view(charts_, make_choice("audit-curves", "Timers",
                                "Each timer against the true time, for each value."));
  add_view(timeline_,
           make_choice("audit-timeline", "Timeline", "The calls and the work of the last run."));
  row->addStretch();
  views_->setCurrentWidget(timeline_);
  view_choice_->hide();
  return make_stack(view_choice_, views_);
}

void AuditPage::show_charts(const Run& run) {
  const bool is_swept = !run.start.plan.axes.empty() || !run.start.plan.sizes.empty();
  if (view_choice_->isHidden() == is_swept)
    views_->setCurrentWidget(is_swept ? static_cast<QWidget*>(charts_) : timeline_);
  view_choice_->setVisible(is_swept);
  charts_->set_placeholder(run.finish.outcome == Outcome::running
                               ? "The curves grow with each run of the program."
                               : "No timer was seen round GPU work.");
  charts_->set_figures(audit_figures(run));
}

void AuditPage::fill_details() {
  output_->setReadOnly(true);
  output_->setFrameShape(QFrame::NoFrame);
  output_->setFont(fixed_font());
  output_->setMaximumBlockCount(20'000);
  details_->setObjectName("details");
  details_->setAccessibleName("Details");
  details_->setTabToolTip(details_->addTab(timers_, "Timers"),
                          "Select one to see it in the timeline.");
  details_->setTabToolTip(details_->addTab(source_, "Source"), "Each timer at its line.");
  details_->addTab(kernels_, "Kernels");
  details_->addTab(output_, "Output");
  QLineEdit* const search = make_filter();
  auto* const corner = new QWidget;
  make_column(corner, 0, 0)->addWidget(search);
  corner->setContentsMargins(0, 2, 8, 1);
  details_->setCornerWidget(corner);
  for (TextTable* table : {timers_, kernels_})
    connect(search, &QLineEdit::textChanged, table, &RowView::filter);

  connect(details_, &QTabWidget::currentChanged, search, [this, search] {
    search->setEnabled(details_->currentWidget() == timers_ ||
                       details_->currentWidget() == kernels_);
  });
}

void AuditPage::show_plan(const Plan& plan) {
  const std::vector<std::string>& command = plan.audit.command;
  if (command.empty()) return;
  program_->setText(qt_text(join_words({command.front()})));
  arguments_->setText(qt_text(join_words({command.begin() + 1, command.end()})));
  folder_->setText(qt_text(plan.audit.folder));
  ignored_->setText(qt_text(join_words(plan.audit.ignored)));
  requires_timers_->setChecked(plan.audit.requires_timers);
  axes_->show_plan(plan);
}

Plan AuditPage::plan() const {
  const std::string program = program_->text().trimmed().toStdString();
  if (program.empty()) throw InputError("Name a program to audit.");
  std::vector<std::string> command = split_words(arguments_->text().toStdString(), "Arguments");
  const QString folder = folder_->text().trimmed();
  // A whole command may have been typed there, unless a file has that very name.
  const bool is_file = QFileInfo::exists(QDir(folder).filePath(QString::fromStdString(program)));
  const std::vector<std::string> first =
      is_file ? std::vector{program} : split_words(program, "Program");
  command.insert(command.begin(), first.begin(), first.end());
  Plan plan{.task = Task::audit,
            .audit = {command, folder.toStdString(),
                      split_words(ignored_->text().toStdString(), "Ignore"),
                      requires_timers_->isChecked()}};
  axes_->fill_in(plan);
  return plan;
}

void AuditPage::show_place(const std::string& place) {
  const HeldRun* const held = workbench_.runs().front(Task::audit);
  if (!held || !held->run.audit) return;
  const std::vector<AuditedTimer>& timers = held->run.audit->timers;
  // The timeline is that of the last run.
  const auto timer = std::ranges::find_if(timers, [&](const AuditedTimer& one) {
    return one.place == place && one.at == timers.back().at;
  });
  if (timer != timers.end()) timeline_->view().show_timer(place, timer->truth.value_or(Duration{}));
  if (const auto line = source_of_place(held->run, place)) source_->go_to(line->file, line->line);
}

void AuditPage::show_finding(const Finding& finding) {
  if (!finding.occurrence) return;
  if (!source_->is_empty()) {
    details_->setCurrentWidget(source_);
    workspace().hold_open(Side::lower);
  }
  select_timer(finding.occurrence->place);
}

void AuditPage::show_source(const Run& run) {
  source_->show_notes(audit_notes(run), {},
                      QDateTime::fromString(qt_text(run.start.date), Qt::ISODate));
  details_->setTabVisible(details_->indexOf(source_), !source_->is_empty());
}

void AuditPage::open_report(const Run& run) {
  details_->setCurrentWidget(timers_->model()->rowCount() == 0 ? static_cast<QWidget*>(output_)
                                                               : timers_);
  if (const Finding* const fault = featured_fault(run); fault && fault->occurrence)
    select_timer(fault->occurrence->place);
}

void AuditPage::select_timer(const std::string& place) {
  const QAbstractItemModel& rows = *timers_->model();
  timers_->setCurrentIndex(
      rows.match(rows.index(0, 0), Qt::DisplayRole, qt_text(place), 1, Qt::MatchExactly).value(0));
  show_place(place);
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
  if (run.audit && !workbench_.is_live(*held) && !std::exchange(shown_report_, true))
    open_report(run);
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

  head_->show_answer(held ? audit_answer(run, running)
                          : Answer{"Is your own timer wrong?",
                                   "Runs a program unchanged, and holds each of its timers against "
                                   "what the GPU did."});
  timeline_->view().set_timeline(run.timelines.empty() ? nullptr : &run.timelines.front());
  timeline_->view().set_placeholder(
      !held     ? "Name a program, and press Run."
      : running ? "The timeline comes when it ends. Stop reports what was recorded so far."
                : "No GPU work was recorded.");
  timers_->show_table(timers);
  show_charts(run);
  kernels_->show_table(kernel_tally_table(report));
  show_source(run);
  show_output(held);
  findings_->set_findings(run.findings,
                          !held ? "Each wrong timer will appear here, with its place in the code."
                          : running ? "They come when the program ends."
                                    : why_no_fault(run));
  findings_->set_footnote(qt_text(join(timers.notes, "\n\n")));
  settle(false);
}

Sheet AuditPage::sheet() const {
  Sheet sheet = head_->sheet();
  if (views_->currentWidget() == charts_) {
    sheet.figures = charts_->charts().figures();
    sheet.framing = charts_->framing();
  } else {
    timeline_->view().add_to(sheet);
  }
  return sheet;
}

Recording AuditPage::shown_runs() const {
  const HeldRun* const held = workbench_.runs().front(Task::audit);
  return held ? Recording{{held->run}} : Recording{};
}

}  // namespace syncscope
