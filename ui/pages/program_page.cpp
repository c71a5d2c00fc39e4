#include "ui/pages/program_page.h"

#include <QHBoxLayout>
#include <QStackedWidget>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "core/engine/launcher.h"
#include "core/model/format.h"
#include "ui/charts/chart_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/page_head.h"
#include "ui/panels/program_details.h"
#include "ui/panels/program_form.h"
#include "ui/panels/timeline_panel.h"
#include "ui/text.h"

namespace syncscope {

ProgramPage::ProgramPage(const PageKind& kind, Workbench& workbench)
    : Page(kind, workbench),
      form_(new ProgramForm),
      timeline_(new TimelinePanel),
      views_(new QStackedWidget),
      view_choice_(new QWidget),
      details_(new ProgramDetails(kind.task, workbench)) {
  lay_out({.left_title = "Setup",
           .left = make_scroller(form_),
           .chart = make_views(),
           .lower = details_,
           .lower_height = 330});

  connect(details_, &ProgramDetails::edit_requested, this, &Page::edit_requested);
  connect(details_, &ProgramDetails::capture_requested, this, &Page::capture_requested);
  connect(details_, &ProgramDetails::location_chosen, this, &ProgramPage::show_location);
  connect(details_, &ProgramDetails::changed, this, &ProgramPage::refresh);
  connect(findings_, &FindingsPanel::chosen, this, [this](const Finding& finding) {
    if (details_->show_finding(finding)) workspace().hold_open(Side::lower);
  });
  connect(form_, &ProgramForm::changed, this, &Page::plan_changed);
  connect(form_, &ProgramForm::task_changed, this, [this] {
    // Only the invitation depends on the form.
    if (!front()) refresh();
  });
}

QWidget* ProgramPage::make_views() {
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
  add_view(
      charts_,
      make_choice("audit-curves", "Charts",
                  "Show an audit's timers against the true time, or where a profile's time went."));
  add_view(timeline_, make_choice("audit-timeline", "Timeline",
                                  "Show the API calls and the GPU work of the last run."));
  row->addStretch();
  views_->setCurrentWidget(timeline_);
  view_choice_->hide();
  return make_stack(view_choice_, views_);
}

void ProgramPage::show_charts(const Report& report) {
  std::vector<Chart> charts = report.charts({}, {}).charts;
  const bool has_charts = !charts.empty();
  if (view_choice_->isHidden() == has_charts)
    views_->setCurrentWidget(has_charts ? static_cast<QWidget*>(charts_) : timeline_);
  view_choice_->setVisible(has_charts);
  charts_->set_charts(std::move(charts));
}

void ProgramPage::show_plan(const Plan& plan) { form_->show_plan(plan); }
Plan ProgramPage::plan() const { return form_->plan(); }
Task ProgramPage::planned_task() const { return form_->task(); }

void ProgramPage::show_location(const Location& location) {
  const HeldRun* const held = front();
  if (!held || !held->run.audit) return;
  const AuditReport& seen = *held->run.audit;
  // The timeline is that of the last run.
  const auto timer = std::ranges::find_if(seen.timers, [&](const AuditedTimer& one) {
    return one.location == location && one.at == seen.timers.back().at;
  });
  if (timer != seen.timers.end())
    timeline_->view().show_timer(location.text, timer->truth.value_or(Duration{}));
  if (std::ranges::count(seen.waits, location, &SyncCost::location) > 0) {
    views_->setCurrentWidget(timeline_);
    timeline_->view().show_timer(location.text, {});
  }
}

std::optional<Comparison> ProgramPage::comparison() const { return details_->comparison(); }

void ProgramPage::refresh() {
  const HeldRun* const held = front();
  Report report = report_on(held);
  const Run none;
  const Run& run = held ? held->run : none;
  report.title = join(
      {report.title, join_words(run.start.plan.audit.command), run.audit ? run.audit->ending : ""},
      " · ");
  timeline_->view().set_timeline(run.timelines.empty() ? nullptr : &run.timelines.front());
  timeline_->view().set_placeholder(!held ? qt_text(report.when_no_charts)
                                    : workbench_.is_live(*held)
                                        ? "The timeline appears when the program ends. Press Stop "
                                          "to see what has been recorded so far."
                                        : "No GPU work was recorded.");
  show_charts(report);
  // What the recorder changed or could not see bears on every table, so it is always in view.
  const std::vector<std::string> notes = run.audit ? run.audit->notes : std::vector<std::string>();
  findings_->set_footnote(qt_text(join(notes, "\n\n")));
  details_->show_run(held, report, notes);
  show_report(report, false);
}

Sheet ProgramPage::sheet() const {
  if (views_->currentWidget() == charts_) return Page::sheet();
  Sheet sheet = head_->sheet();
  timeline_->view().add_to(sheet);
  return sheet;
}

}  // namespace syncscope
