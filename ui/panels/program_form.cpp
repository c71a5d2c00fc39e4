#include "ui/panels/program_form.h"

#include <QCheckBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include "core/engine/launcher.h"
#include "core/model/errors.h"
#include "ui/panels/axes_form.h"
#include "ui/panels/capture_form.h"
#include "ui/panels/controls.h"
#include "ui/panels/explain_boxes.h"
#include "ui/panels/part_form.h"
#include "ui/text.h"

namespace syncscope {

ProgramForm::ProgramForm()
    : audit_(make_choice("job-audit", "Audit",
                         "Check the program's own timers, and find those that are wrong.")),
      races_(make_choice("job-races", "Races",
                         "Find the synchronisations that the program lacks, and those that it does "
                         "not need. Its timers are not checked.")),
      profile_(make_choice(
          "job-profile", "Profile",
          "See the program's steps, where its GPU time goes, and why its GPU is idle.")),
      program_(described(
          new QLineEdit, "program", "Program",
          "A program that uses CUDA, or python3 for a script. It is not changed or rebuilt.")),
      arguments_(described(new QLineEdit, "arguments", "Arguments",
                           "The program's arguments. Use quotes to keep words together. They are "
                           "not passed through a shell.")),
      folder_(
          described(new QLineEdit, "folder", "Folder", "The working directory of the program.")),
      ignored_(
          described(new QLineEdit, "ignored", "Ignore",
                    "What the audit should skip: source lines such as src/main.cu:31, or "
                    "whole files. You can also put the comment syncscope: ignore on the line.")),
      requires_timers_(described(
          new QCheckBox("Fail if no timer is found"), "require-timers", "Fail if no timer is found",
          "Treat an audit that finds no timer as a failure, because it has checked nothing.")),
      replays_(described(new QCheckBox("Replay kernels alone"), "replay", "Replay kernels alone",
                         "Capture a launch of each kernel while the program runs, and then time it "
                         "in isolation with a hot and a cold cache.")),
      replayed_(described(
          new QLineEdit, "replay-kernels", "Kernels to replay",
          "Any part of a kernel's name. * matches any text, and ? matches one character.")),
      explain_(new ExplainBoxes),
      capture_(new CaptureForm),
      part_(new PartForm),
      axes_(new AxesForm(AxesOf::program)),
      advice_(make_label({}, "muted")) {
  QVBoxLayout* const column = make_column(this, 12, 12);
  column->addWidget(make_jobs());
  column->addWidget(make_titled_field(program_, "./train, or python3", [this] {
    return QFileDialog::getOpenFileName(this, "Program");
  }));
  column->addWidget(make_titled_field(arguments_, "train.py --epochs 1"));
  column->addWidget(make_titled_field(folder_, "The current folder", [this] {
    return QFileDialog::getExistingDirectory(this, "Folder");
  }));
  audit_fields_ = make_titled_field(ignored_, "main.cu:31 log.py");
  audit_fields_->layout()->addWidget(requires_timers_);
  column->addWidget(audit_fields_);
  column->addWidget(part_);
  column->addWidget(replays_);
  replay_fields_ = make_titled_field(replayed_, "Those that take the most time");
  replay_fields_->layout()->addWidget(explain_);
  column->addWidget(replay_fields_);
  column->addWidget(capture_);
  column->addWidget(axes_);
  column->addWidget(advice_);
  column->addStretch();
  for (QLineEdit* field : {program_, arguments_, folder_, ignored_, replayed_})
    connect(field, &QLineEdit::textChanged, this, &ProgramForm::changed);
  connect(capture_, &CaptureForm::changed, this, &ProgramForm::changed);
  connect(part_, &PartForm::changed, this, &ProgramForm::changed);
  connect(requires_timers_, &QCheckBox::toggled, this, &ProgramForm::changed);
  connect(axes_, &AxesForm::changed, this, &ProgramForm::changed);
  connect(replays_, &QCheckBox::toggled, this, &ProgramForm::show_job);
  for (QToolButton* job : {audit_, races_, profile_}) {
    connect(job, &QToolButton::toggled, this, [this](bool is_chosen) {
      if (!is_chosen) return;
      show_job();
      Q_EMIT task_changed();
    });
  }
  show_job();
}

QWidget* ProgramForm::make_jobs() {
  auto* const jobs = new QWidget;
  QHBoxLayout* const row = make_row(jobs, {}, 2);
  for (QToolButton* job : {audit_, races_, profile_}) {
    job->setAutoExclusive(true);
    row->addWidget(job);
  }
  row->addStretch();
  audit_->setChecked(true);
  return jobs;
}

void ProgramForm::show_job() {
  audit_fields_->setHidden(profile_->isChecked());
  requires_timers_->setHidden(finds_races());
  replays_->setHidden(!profile_->isChecked());
  replay_fields_->setHidden(!profile_->isChecked() || !replays_->isChecked());
  capture_->setHidden(!profile_->isChecked());
  part_->setHidden(!profile_->isChecked());
  advice_->setText(
      QString("The program runs once, unmodified, while SyncScope records its %1 and its GPU work. "
              "For source lines, build it with -\u2060g%2.")
          .arg(audit_->isChecked() ? "clock reads" : "CUDA calls",
               profile_->isChecked() ? " -\u2060lineinfo" : ""));
  Q_EMIT changed();
}

Task ProgramForm::task() const { return profile_->isChecked() ? Task::profile : Task::audit; }

bool ProgramForm::finds_races() const { return races_->isChecked(); }

void ProgramForm::show_task(const Plan& plan) {
  (plan.task == Task::profile ? profile_
   : plan.audit.finds_races   ? races_
                              : audit_)
      ->setChecked(true);
}

bool ProgramForm::is_empty() const { return program_->text().trimmed().isEmpty(); }

void ProgramForm::show_plan(const Plan& plan) {
  const std::vector<std::string>& command = plan.audit.command;
  if (command.empty()) return;
  program_->setText(qt_text(join_words({command.front()})));
  arguments_->setText(qt_text(join_words({command.begin() + 1, command.end()})));
  folder_->setText(qt_text(plan.audit.folder));
  ignored_->setText(qt_text(join_words(plan.audit.ignored)));
  requires_timers_->setChecked(plan.audit.requires_timers);
  replays_->setChecked(plan.replays());
  replayed_->setText(qt_text(join_words(plan.audit.replayed)));
  explain_->show_plan(plan);
  capture_->show_choice(plan.audit.capture);
  part_->show_plan(plan.audit);
  axes_->show_plan(plan);
  show_task(plan);
}

Plan ProgramForm::plan() const {
  const std::string program = program_->text().trimmed().toStdString();
  if (program.empty()) throw InputError("Enter a program to run.");
  std::vector<std::string> command = split_words(arguments_->text().toStdString(), "Arguments");
  const QString folder = folder_->text().trimmed();
  // A whole command may have been typed there, unless a file has that very name.
  const bool is_file = QFileInfo::exists(QDir(folder).filePath(QString::fromStdString(program)));
  const std::vector<std::string> first =
      is_file ? std::vector{program} : split_words(program, "Program");
  command.insert(command.begin(), first.begin(), first.end());
  Plan plan{.task = task(), .audit = {.command = command, .folder = folder.toStdString()}};
  AuditPlan& job = plan.audit;
  if (profile_->isChecked()) {
    job.capture = capture_->choice();
    part_->fill_in(job);
    if (replays_->isChecked()) {
      job.replays = true;
      job.replayed = split_words(replayed_->text().toStdString(), "Kernels to replay");
      explain_->fill_in(plan);
    }
  } else {
    job.ignored = split_words(ignored_->text().toStdString(), "Ignore");
    job.finds_races = finds_races();
    job.requires_timers = !finds_races() && requires_timers_->isChecked();
  }
  axes_->fill_in(plan);
  return plan;
}

}  // namespace syncscope
