#include "ui/pages/program_page.h"

#include <algorithm>

#include "core/findings/profile_kinds.h"
#include "core/model/format.h"
#include "core/model/words.h"
#include "core/report/explanation_report.h"
#include "core/report/profile_charts.h"
#include "core/report/profile_tables.h"
#include "ui/charts/chart_view.h"
#include "ui/models/follow_ups.h"
#include "ui/panels/compare_bar.h"
#include "ui/panels/controls.h"
#include "ui/panels/explain_view.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/page_head.h"
#include "ui/panels/program_form.h"
#include "ui/program/focus_pane.h"
#include "ui/program/line_pair.h"
#include "ui/program/program_tabs.h"
#include "ui/program/program_views.h"
#include "ui/text.h"

namespace syncscope {
namespace {

Report races_invitation(Report of_audit) {
  of_audit.headline = "Does your program wait where it must, and only there?";
  of_audit.title = "Runs your program unmodified, and finds its races and its needless waits.";
  of_audit.when_no_findings = "Each race will appear here, with its two source lines.";
  return of_audit;
}

}  // namespace

ProgramPage::ProgramPage(const PageKind& kind, Workbench& workbench)
    : Page(kind, workbench),
      selection_(new ProgramSelection),
      form_(new ProgramForm),
      compare_(new CompareBar(kind.task, workbench)),
      views_(new ProgramViews(*selection_, charts_, compare_)),
      tabs_(new ProgramTabs(workbench, *selection_)),
      focus_(new FocusPane(*selection_)),
      lines_(new LinePair) {
  views_->layout()->addWidget(lines_);
  lay_out({.left_title = "Setup",
           .left = make_scroller(form_),
           .chart = views_,
           .lower = tabs_,
           .lower_height = 280,
           .lower_share = 0.4},
          focus_);
  // Last, so that it outlives the views.
  selection_->setParent(this);
  connect_parts();
}

void ProgramPage::connect_parts() {
  connect(form_, &ProgramForm::changed, this, &Page::plan_changed);
  connect(form_, &ProgramForm::task_changed, this, [this] {
    // Only the invitation depends on the form.
    if (!front()) show_head();
  });
  connect(selection_, &ProgramSelection::stretch_changed, this, [this] { show_selection(); });
  connect(selection_, &ProgramSelection::focus_changed, this, &ProgramPage::follow_focus);
  connect(views_, &ProgramViews::view_changed, this, [this] { show_selection(); });
  connect(compare_, &CompareBar::settings_changed, this, &ProgramPage::refresh);
  connect(findings_, &FindingsPanel::chosen, this, &ProgramPage::choose_finding);
  connect(head_, &PageHead::cause_wanted, this, [this] {
    if (const std::optional<Finding> cause = cause_) choose_finding(*cause);
  });
  connect(charts_, &ChartView::picked, this, &ProgramPage::choose_bar);
  connect(tabs_, &ProgramTabs::edit_requested, this, &Page::edit_requested);
  connect(&views_->explanation(), &ExplainView::edit_requested, this, &Page::edit_requested);

  TreePanel* const tree = &tabs_->tree();
  FlameGraph* const flame = &views_->flame_graph();
  connect(tree, &TreePanel::tree_changed, flame,
          [this, tree, flame] { flame->show_tree(tree->root(), selection_->rows()); });
  connect(tree, &TreePanel::marked, flame, &FlameGraph::mark);
  connect(flame, &FlameGraph::chosen, tree, &TreePanel::choose);

  connect(lines_, &LinePair::line_wanted, this, &ProgramPage::go_to_line);
  connect(focus_, &FocusPane::line_wanted, this, &ProgramPage::go_to_line);
  connect(focus_, &FocusPane::explain_requested, this, &ProgramPage::explain);
  connect(focus_, &FocusPane::capture_requested, this,
          [this](const KernelTotals& kernel) { Q_EMIT capture_requested(*front(), kernel); });
  connect(&workbench_, &Workbench::running_changed, focus_,
          [this] { focus_->set_can_run(!workbench_.is_running()); });
}

void ProgramPage::show_plan(const Plan& plan) {
  form_->show_plan(plan);
  workspace().set_needs_left(true);
}

Plan ProgramPage::plan() const { return form_->plan(); }

Task ProgramPage::planned_task() const { return form_->task(); }

std::optional<Comparison> ProgramPage::comparison() const {
  return selection_->run().job().lists_kernels ? compare_->comparison() : std::nullopt;
}

bool ProgramPage::follow_comparison(bool has_new_copy) {
  const bool has_changed = compare_->refresh();
  if (!has_changed && !has_new_copy) return false;
  const std::optional<Comparison>& against = compare_->comparison();
  const HeldRun* const baseline = workbench_.runs().baseline(task());
  const bool is_offered = against && baseline && selection_->run().job().lists_kernels;
  steps_ = is_offered ? compare_steps(baseline->run, selection_->run(), *against) : std::nullopt;
  if (has_changed) tabs_->show_changes(is_offered ? report_of(*against) : Report());
  return has_changed;
}

void ProgramPage::refresh() {
  const HeldRun* const held = front();
  const bool is_live = held && workbench_.is_live(*held);
  tabs_->show_output(held);
  const ProgramSelection::Change change = selection_->follow(held, is_live);
  const bool is_other_run = change == ProgramSelection::Change::other_run;
  const bool has_new_comparison = follow_comparison(change != ProgramSelection::Change::none);
  if (change == ProgramSelection::Change::none && !has_new_comparison) return show_head();

  const Run& run = selection_->run();
  if (is_other_run) {
    has_shown_result_ = false;
    explained_.reset();
    if (held && form_->is_empty()) form_->show_task(run.start.plan);
    workspace().set_needs_left(!held || !form_->is_empty());
  }
  const QSignalBlocker shown_below(views_);
  views_->show_run(change, is_live,
                   !held      ? "Enter a program, and press Run."
                   : !is_live ? "No GPU work was recorded."
                   : run.job().lists_kernels
                       ? "The steps and the timeline appear as the program launches its work."
                       : "The timeline appears when the program ends. Press Stop to see what has "
                         "been recorded so far.");
  views_->offer(ProgramView::flame_graph, last_profile(run) != nullptr);
  views_->offer(ProgramView::charts, held && !report_of(run).charts({}, {}).charts.empty());
  views_->offer(ProgramView::explanation, !run.explanations.empty());
  views_->offer(ProgramView::comparison, comparison().has_value());
  const bool has_answer =
      held && (!is_live || last_profile(run)) && !std::exchange(has_shown_result_, true);
  if (has_answer || (has_new_comparison && comparison()) ||
      (held && !is_live && !explained_ && !run.explanations.empty()))
    open_on_answer(has_new_comparison);
  show_selection(is_other_run);
  if (!has_answer) return;
  tabs_->turn_to_result();
  select_answer();
}

/// An audit's headline is about one race or one timer.
void ProgramPage::select_answer() {
  if (const std::vector<Finding> races = selection_->races(); !races.empty())
    return selection_->select_race(cause_ && is_race(*cause_) ? *cause_ : races.front());
  if (cause_ && cause_->occurrence && !selection_->run().job().lists_kernels)
    selection_->select(selection_->maker().on_host_at(cause_->occurrence->location));
}

void ProgramPage::open_on_answer(bool has_new_comparison) {
  const Run& run = selection_->run();
  if (!run.explanations.empty()) explained_ = run.explanations.front();
  const bool is_swept = !run.start.plan.axes.empty() || !run.start.plan.sizes.empty();
  const bool has_charts = !report_of(run).charts({}, {}).charts.empty();
  const bool was_asked = !run.explanations.empty() && !run.start.plan.audit.replayed.empty();
  views_->turn_to(was_asked                                         ? ProgramView::explanation
                  : has_new_comparison && comparison()              ? ProgramView::comparison
                  : has_charts && (is_swept || !selection_->rows()) ? ProgramView::charts
                                                                    : ProgramView::timeline);
}

Report ProgramPage::shown_report() const {
  const HeldRun* const held = front();
  if (!held)
    return form_->finds_races() ? races_invitation(report_on(nullptr)) : report_on(nullptr);
  const Run& run = selection_->run();
  const bool is_whole =
      views_->view() == ProgramView::comparison || views_->view() == ProgramView::explanation;
  const bool is_live = workbench_.is_live(*held);
  Report report = report_of(is_whole ? run : selection_->shown(),
                            {.is_live = is_live, .describes_columns = false});
  report.title = join(
      {is_live ? run.start.device.name : report.title, join_words(run.start.plan.audit.command),
       run.audit && !is_live ? run.audit->ending : ""},
      " · ");
  return report;
}

void ProgramPage::show_selection(bool is_other_run) {
  const bool compares = views_->view() == ProgramView::comparison;
  // A comparison is of the steady steps.
  if (compares && selection_->stretch()) return selection_->select_stretch(std::nullopt);
  // What the recorder changed or could not see bears on every table, so it is always in view.
  const Run& shown = selection_->shown();
  const std::vector<std::string> notes =
      shown.audit ? shown.audit->notes : std::vector<std::string>();
  findings_->set_footnote(qt_text(join(notes, "\n\n")));
  tabs_->tree().refresh(is_other_run, compares && steps_ ? &*steps_ : nullptr);
  tabs_->show_run(front(), shown_report(), notes);
  focus_->refresh();
  show_line_pair();
  show_head();
}

void ProgramPage::show_head() {
  Report report = shown_report();
  cause_ = report.featured_finding ? std::optional(*report.featured_finding) : std::nullopt;
  const bool is_explaining = views_->view() == ProgramView::explanation;
  if (is_explaining) show_explanation(report);
  const std::optional<Comparison> against =
      views_->view() == ProgramView::comparison ? comparison() : std::nullopt;
  if (const HeldRun* const baseline = workbench_.runs().baseline(task()); against && baseline) {
    const Report verdict = steps_ ? steps_->report : report_of(*against);
    report.title += " · against " + baseline->full_label();
    report.headline = verdict.headline;
    report.summary = verdict.summary;
    report.key_figures = verdict.key_figures;
    report.charts = verdict.charts;
    report.cautions.insert(report.cautions.end(), verdict.cautions.begin(), verdict.cautions.end());
  }
  const bool names_line = cause_ && cause_->occurrence && cause_->occurrence->location.line > 0 &&
                          !against && !is_explaining;
  head_->offer_cause(names_line ? cause_->occurrence->location.text : "");
  if (views_->view() == ProgramView::charts || against) {
    if (std::vector<Chart> charts = report.charts({}, {}).charts;
        charts != charts_->contents().charts())
      charts_->set_charts(std::move(charts));
  }
  workspace().set_needs_height(std::ranges::any_of(report.findings, is_race));
  workspace().set_has_details(!is_explaining);
  head_->set_leads_with_coverage(selection_->run().start.plan.audit.finds_races &&
                                 selection_->run().audit);
  show_report(report, front() != nullptr);
}

void ProgramPage::show_explanation(Report& report) {
  const Run& run = selection_->run();
  const Explanation* const why = explained_ ? run.explanation_of(*explained_) : nullptr;
  if (!why) return;
  const HeldRun* const baseline = workbench_.runs().baseline(task());
  views_->explanation().show_explanation(
      *front(), *why,
      baseline && baseline != front() ? baseline->run.explanation_of(*why) : nullptr);
  report.headline = explanation_headline(run, *why);
  report.key_figures.clear();
  report.summary.clear();
}

void ProgramPage::choose_finding(const Finding& finding) {
  if (finding.seen_in && selection_->run().explanation_of(*finding.seen_in)) {
    explained_ = finding.seen_in;
    views_->turn_to(ProgramView::explanation);
    return show_head();
  }
  if (!finding.occurrence) return;
  const Location& location = finding.occurrence->location;
  const bool is_of_work = finding.is(kGpuBound) || finding.is(kTinyLaunches);
  if (is_race(finding)) {
    selection_->select_race(finding, findings_);
  } else {
    selection_->select(is_of_work ? selection_->maker().on_line(location)
                                  : selection_->maker().on_host_at(location),
                       findings_);
  }
  findings_->mark([&](const Finding& one) { return one == finding; });
  go_to_line(location);
}

void ProgramPage::choose_bar(const Pick& pick) {
  const Run& shown = selection_->shown();
  if (!shown.audit) return;
  const std::vector<std::string> labels = kernel_row_labels(shown.audit->kernels);
  if (const auto row = std::find(labels.rbegin(), labels.rend(), pick.series); row != labels.rend())
    selection_->select(
        selection_->maker().on_kernel(shown.audit->kernels.rbegin()[row - labels.rbegin()]));
}

void ProgramPage::explain(const KernelTotals& kernel) {
  const Explanation* const known = explanation_of_kernel(selection_->run(), kernel);
  if (!known)
    return Q_EMIT follow_up_requested(*front(), kernel_explanation_plan(selection_->run(), kernel));
  explained_ = *known;
  views_->turn_to(ProgramView::explanation);
  show_head();
}

void ProgramPage::follow_focus(const QObject* source) {
  const std::optional<Focus>& focus = selection_->focus();
  if (source != findings_) {
    findings_->mark([&](const Finding& finding) {
      if (is_race(finding)) return selection_->race() == finding;
      return focus && finding.occurrence && finding.occurrence->location == focus->location &&
             (focus->paths.empty() || focus->title == focus->location.text);
    });
  }
  std::optional<Pick> bar;
  const Run& shown = selection_->shown();
  if (focus && focus->kernel && shown.audit) {
    const std::vector<KernelTotals>& kernels = shown.audit->kernels;
    const auto row = std::ranges::find_if(
        kernels, [&](const KernelTotals& one) { return is_same_row(one, *focus->kernel); });
    if (row != kernels.end())
      bar = Pick{"kernels",
                 kernel_row_labels(kernels)[static_cast<std::size_t>(row - kernels.begin())]};
  }
  charts_->select(bar);
  show_line_pair();
  // A live run that stood still catches up.
  if (selection_->is_empty() && front() && workbench_.is_live(*front()))
    QMetaObject::invokeMethod(this, &ProgramPage::refresh, Qt::QueuedConnection);
}

void ProgramPage::show_line_pair() {
  const auto line = [&](const char* role, const Location& location) {
    return LinePair::Line{role, location, tabs_->code_at(location)};
  };
  if (const std::optional<Occurrence> race = selection_->race().value_or(Finding()).occurrence)
    return lines_->show_lines(
        {line("Earlier access", race->other_location), line("Later access", race->location)});
  if (const SyncCost* const wait = selection_->judged_wait())
    return lines_->show_lines({line("Wait", wait->location), line("Needed at", wait->needed_at)});
  lines_->show_lines({});
}

void ProgramPage::go_to_line(const Location& location) {
  if (tabs_->turn_to_line(location)) workspace().hold_open(Side::lower);
}

Sheet ProgramPage::sheet() const {
  const ProgramView view = views_->view();
  Sheet sheet = view == ProgramView::charts || view == ProgramView::comparison ? Page::sheet()
                                                                               : head_->sheet();
  views_->add_to(sheet);
  if (tabs_->currentWidget() == &tabs_->tree() &&
      (view == ProgramView::timeline || view == ProgramView::comparison))
    tabs_->tree().add_to(sheet);
  return sheet;
}

}  // namespace syncscope
