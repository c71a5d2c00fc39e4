#include "ui/pages/sweep_page.h"

#include <QFileDialog>
#include <QLayout>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QTimer>
#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/report/explanation_report.h"
#include "core/report/headline.h"
#include "core/report/roofline.h"
#include "core/report/run_charts.h"
#include "ui/charts/chart_view.h"
#include "ui/models/follow_ups.h"
#include "ui/models/save_report.h"
#include "ui/panels/chart_bar.h"
#include "ui/panels/compare_bar.h"
#include "ui/panels/details_tabs.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/kernel_panel.h"
#include "ui/panels/page_head.h"
#include "ui/panels/point_explanation.h"
#include "ui/panels/save_strip.h"
#include "ui/panels/setup_panel.h"
#include "ui/panels/source_pane.h"

namespace syncscope {

SweepPage::SweepPage(const PageKind& kind, Workbench& workbench)
    : Page(kind, workbench),
      revisits_(workbench),
      saves_(kind.task, workbench),
      setup_(new SetupPanel(kind.task, kind.measures_copies, workbench.catalogue())),
      bar_(new ChartBar(kind.measures_copies)),
      compare_(new CompareBar(kind.task, workbench)),
      details_(new DetailsTabs(workbench, revisits_)),
      strip_(new SaveStrip(saves_)),
      explanation_(new PointExplanation(workbench, revisits_)),
      errors_(new SourcePane),
      views_(new QStackedWidget) {
  for (QWidget* part : std::initializer_list<QWidget*>{strip_, bar_, compare_})
    head_->layout()->addWidget(part);
  compare_->hide();
  errors_->setObjectName("failed-save");
  for (QWidget* view : std::initializer_list<QWidget*>{charts_, explanation_, errors_})
    views_->addWidget(view);
  lay_out({"Setup", setup_, views_, details_});

  connect(setup_, &SetupPanel::changed, this, &Page::plan_changed);
  connect(setup_, &SetupPanel::plan_wanted, this, &Page::plan_wanted);
  connect(bar_, &ChartBar::changed, this, &SweepPage::refresh);
  connect(compare_, &CompareBar::settings_changed, this, &SweepPage::refresh);
  connect(charts_, &ChartView::picked, this, &SweepPage::select_picked);
  connect(head_, &PageHead::ranking_wanted, this, [this] {
    if (bar_->view() == View::explanation) bar_->choose(bar_->choice());
    details_->turn_to_ranking();
    workspace().hold_open(Side::lower);
  });
  connect(findings_, &FindingsPanel::chosen, this, [this](const Finding& finding) {
    if (!analysed_) return;
    select_point(point_behind(finding, analysed_->sets));
    if (!is_explaining(*run_, finding)) return;
    bar_->set_view(View::explanation);
    refresh();
  });
  connect(bar_, &ChartBar::ceilings_requested, this, [this] {
    workbench_.start(ceilings_plan(*run_), {held_->launcher.value_or(kThisMachine)});
    refresh();
  });
  connect_views();
  connect_kernels();
}

void SweepPage::connect_views() {
  connect(bar_, &ChartBar::view_chosen, this, [this](View view) {
    prefers_comparison_ = view == View::comparison;
    prefers_lead_view_ = view == View::save || view == View::explanation;
  });
  connect(bar_, &ChartBar::point_chosen, details_, &DetailsTabs::select_point);
  const auto follow_point = [this] {
    bar_->view() == View::explanation ? refresh() : highlight_selected();
  };
  connect(details_, &DetailsTabs::selection_changed, this, follow_point);
  connect(&revisits_, &PointRevisits::changed, this, [this] {
    if (bar_->view() == View::explanation) refresh();
  });
  connect(explanation_, &ExplainView::explain_requested, this, [this] {
    if (const Point* const point = details_->selected_point()) revisits_.explain(*held_, *point);
  });
  connect(explanation_, &ExplainView::edit_requested, this, &Page::edit_requested);
  for (SourcePane* pane : {&details_->source(), errors_})
    connect(pane, &SourcePane::edit_requested, this, &Page::edit_requested);
}

void SweepPage::connect_kernels() {
  KernelPanel* const panel = &setup_->kernel_panel();
  connect(panel, &KernelPanel::open_requested, this, [this] {
    const QString path = QFileDialog::getOpenFileName(
        this, "Open", {}, "CUDA, Python and captured launches (*.cu *.cuh *.py *.launch)");
    if (!path.isEmpty()) open_kernels(path.toStdString());
  });
  connect(panel, &KernelPanel::file_shown, this, &SweepPage::show_source);
  connect(panel, &KernelPanel::saved, &saves_, &SaveSeries::note_save);
  connect(&saves_, &SaveSeries::changed, this, [this] {
    if (!saves_.all().empty()) refresh();
  });
  connect(panel, &KernelPanel::rerun_wanted, this, &SweepPage::rerun_after_save);
  connect(&workbench_, &Workbench::started, panel, [this, panel](const Plan& plan) {
    if (plan.task == task()) panel->note_run(plan.kernels);
  });
  connect(&workbench_, &Workbench::finished, panel, [panel](const RunFinished&, const Run* run) {
    if (run) panel->kernels().adopt(run->listings);
  });
}

void SweepPage::open_kernels(const std::filesystem::path& file) {
  setup_->open_kernels(file);
  workspace().hold_open(Side::left);
  // Expressions need more room than a list of names. Later, since the window may not be laid out
  // yet.
  QTimer::singleShot(0, this, [this] { workspace().widen_left(320); });
}

void SweepPage::show_source(const std::string& file, const std::string& error) {
  shown_file_ = file;
  // A save's error gets the whole view.
  const bool is_new =
      std::exchange(compile_error_, error) != error && !error.empty() && !saves_.is_busy();
  details_->show_source(file, error, is_new || (!run_ && !file.empty()));
  if (!is_new) return;
  if (bar_->view() == View::explanation) bar_->choose(bar_->choice());
  workspace().hold_open(Side::lower);
}

bool SweepPage::take_error(const std::string& error) {
  if (const Save* const save = saves_.shown(); save && save->error == error) return true;
  const SourceNotes notes = compiler_notes(error);
  if (notes.marks.empty()) return false;
  compile_error_.clear();
  show_source(notes.marks.front().file, error);
  return true;
}

void SweepPage::rerun_after_save() {
  constexpr std::size_t kMostOverlaidCurves = 2;
  const HeldRun* const last = front();
  // A save must not cut short a run of something else.
  if (workbench_.is_running() && !(last && workbench_.is_live(*last)))
    return saves_.refuse_save({});
  try {
    const bool is_overlaid = last && curve_sets(last->run).size() <= kMostOverlaidCurves;
    Q_EMIT rerun_requested(plan(), is_overlaid ? last->batch : 0);
  } catch (const InputError& error) {
    saves_.refuse_save(error.what());
  }
}

void SweepPage::set_device(const DeviceInfo& device) { setup_->set_device(device); }
void SweepPage::show_plan(const Plan& plan) { setup_->show_plan(plan); }
Plan SweepPage::plan() const { return setup_->plan(); }

const Run* SweepPage::ceilings() const {
  const HeldRun* const found = workbench_.runs().latest(
      [&](const Run& other) { return run_ && has_ceilings_for(other, *run_); });
  return found ? &found->run : nullptr;
}

void SweepPage::choose_charts(ChartChoice choice, std::optional<Metric> metric) {
  choice.metric = metric.value_or(Metric::time);
  if (run_) require_drawable(*run_, choice);
  if (!metric) choice.metric = bar_->choice().metric;
  bar_->choose(choice);
}

void SweepPage::follow_comparison() {
  if (!compare_->refresh()) return;
  const std::optional<Comparison>& against = compare_->comparison();
  details_->show_changes(against ? report_of(*against) : Report());
  const HeldRun* const baseline = workbench_.runs().baseline(task());
  if (!baseline && std::exchange(compared_, {}).first != 0 && bar_->view() == View::comparison)
    bar_->set_view(View::curves);
  if (!against || !baseline || compared_ == std::pair(baseline->number, held_->number)) return;

  if (std::exchange(compared_, {baseline->number, held_->number}).first != baseline->number)
    prefers_comparison_ = true;
  // A baseline stays pinned for days, and must not stand before a run of something else.
  const bool is_alike =
      !against->changes.empty() && baseline->run.start.device.name == run_->start.device.name;
  if (!prefers_comparison_) return;
  bar_->set_view(is_alike ? View::comparison : View::curves);
  if (is_alike) details_->turn_to_changes();
}

void SweepPage::choose_lead_view() {
  if (!held_) return;
  const std::pair state(held_->number, workbench_.is_live(*held_));
  if (std::exchange(led_, state) == state) return;
  const bool was_explaining = bar_->view() == View::explanation;
  // From save to save, the view that the user has chosen stays.
  if (save_ && !prefers_lead_view_) return;
  // One case's curves would be single dots.
  if (is_one_explained_case(*run_) ||
      (was_explaining && run_->start.plan.explains && (save_ || !run_->explanations.empty()))) {
    bar_->set_view(View::explanation);
  } else if (save_) {
    bar_->set_view(View::save);
  } else if (was_explaining && run_->explanations.empty()) {
    bar_->set_view(View::curves);
  }
  prefers_lead_view_ = true;
}

// While a run is measured, and when it is the baseline itself, its curves stand in.
bool SweepPage::shows_comparison() const {
  return bar_->view() == View::comparison &&
         (compare_->comparison() || !workbench_.runs().baseline(task()));
}

ChartSet SweepPage::charts_of(const Report& report) const {
  if (report.analysed && bar_->view() == View::explanation) return {};
  if (bar_->view() != View::roofline || !report.analysed) {
    std::vector<Overlay> overlays;
    for (const HeldRun* other : workbench_.runs().overlaid(task()))
      overlays.push_back({&other->run, other->full_label(), other->card.color});
    return report.charts(bar_->choice(), overlays);
  }
  ChartSet chart_set;
  if (auto roofline = roofline_chart(*run_, report.analysed->sets,
                                     ceilings() ? roofs_of(*ceilings()) : std::vector<Roof>()))
    chart_set.charts.push_back(*std::move(roofline));
  return chart_set;
}

void SweepPage::add_comparison(Report& report) const {
  const std::optional<Comparison>& comparison = compare_->comparison();
  if (shows_comparison() && !comparison) {
    report.charts = [](const ChartChoice&, const std::vector<Overlay>&) { return ChartSet(); };
    report.when_no_charts =
        "Pin a run as the baseline in the list of runs. Every other run is then compared with it "
        "here.";
  }
  if (!comparison || (!shows_comparison() && comparison->changes.empty())) return;
  Report against = report_of(*comparison, run_);
  std::ranges::move(against.cautions, std::back_inserter(report.cautions));
  if (!shows_comparison()) {
    report.title += " · " + against.summary;
    return;
  }
  report.title += " · against " + workbench_.runs().baseline(task())->full_label();
  report.headline = std::move(against.headline);
  report.summary = std::move(against.summary);
  report.key_figures = std::move(against.key_figures);
  report.leaders = {};
  report.charts = std::move(against.charts);
  report.when_no_charts = std::move(against.when_no_charts);
}

void SweepPage::show_main_view(QWidget* view) {
  views_->setCurrentWidget(view);
  workspace().set_has_details(view == charts_);
}

void SweepPage::show_failed_save(const Save& save) {
  errors_->set_texts(save.texts);
  errors_->show_notes(failed_save_notes(save), shown_file_);
  bar_->hide();
  compare_->hide();
  show_main_view(errors_);
  show_report(failed_save_report(save), true);
}

void SweepPage::refresh() {
  // Selecting a point asks for another.
  if (is_refreshing_) return;
  const QScopedValueRollback refreshing(is_refreshing_, true);
  held_ = front();
  const Run* const run = held_ ? &held_->run : nullptr;
  if (std::exchange(run_, run) != run) {
    charts_->reset_zoom();
    anchors_.clear();
    featured_run_ = 0;
  }
  Report report = report_on(held_, {.against = bar_->against(), .x = bar_->x_for(run)});
  analysed_ = report.analysed;
  save_ = held_ ? saves_.judge(*held_) : std::nullopt;
  details_->follow(held_, report);
  strip_->refresh();
  setup_->offer_plan_of(held_ && !held_->launcher ? run : nullptr);
  if (const Save* const save = saves_.shown(); save && !save->error.empty())
    return show_failed_save(*save);
  show_run(report);
}

void SweepPage::show_run(Report& report) {
  follow_comparison();
  choose_lead_view();
  bar_->offer(analysed_.get(), save_.has_value());
  compare_->setVisible(shows_comparison() && compare_->comparison());
  if (run_) {
    std::ranges::move(workbench_.cautions_of_overlays(*held_), std::back_inserter(report.cautions));
    add_comparison(report);
  }
  const bool explains = run_ && bar_->view() == View::explanation;
  if (explains) {
    select_featured(report);
    explanation_->show_point(*held_, details_->selected_point(), save_ ? &*save_ : nullptr, report);
  }
  if (save_ && !shows_comparison()) add_save_verdict(report, *save_, explains);
  if (save_ && bar_->view() == View::save) add_save_charts(report, *save_);
  const bool has_chart = show_charts(report);
  select_featured(report);
  if (run_) bar_->offer_cases(*analysed_, details_->selected_point());
  highlight_selected();
  show_main_view(explains ? static_cast<QWidget*>(explanation_) : charts_);
  show_report(report,
              run_ && (has_chart || explains || workbench_.is_live(*held_) || shows_comparison()));
}

void SweepPage::select_featured(const Report& report) {
  if (!run_ || workbench_.is_live(*held_) ||
      std::exchange(featured_run_, held_->number) == held_->number || details_->selected_point())
    return;
  if (shows_comparison() && !anchors_.empty()) {
    select_point(&run_->points.at(anchors_[0].points.at(0).second));
  } else if (save_ && !save_->verdict.changes.empty()) {
    select_point(fastest_true_points(*run_).at(problem_of(*run_, save_->verdict.changes.front())));
  } else {
    select_point(report.featured_point);
  }
}

bool SweepPage::show_charts(Report& report) {
  ChartSet chart_set = charts_of(report);
  bar_->apply_scales(chart_set);
  const bool has_chart = !chart_set.charts.empty();
  anchors_ = std::move(chart_set.anchors);
  charts_->set_charts(std::move(chart_set.charts));
  report.title = join({report.title, chart_set.omitted}, " · ");

  const bool is_roofline = held_ && bar_->view() == View::roofline;
  if (is_roofline && report.featured_point)
    report.when_no_charts =
        "A roofline needs both bytes and FLOPs. Enter them under More…, or tick Explain to measure "
        "them.";
  bar_->offer_ceilings(is_roofline && workbench_.reaches_device_of(*held_) &&
                       !workbench_.is_running() &&
                       (!ceilings() || ceilings()->finish.outcome != Outcome::completed));
  return has_chart;
}

void SweepPage::select_point(const Point* point) {
  if (point) details_->select_point(static_cast<std::size_t>(point - run_->points.data()));
}

void SweepPage::select_picked(const Pick& pick) {
  for (const Anchor& anchor : anchors_) {
    const auto point =
        std::ranges::find(anchor.points, pick.x, &std::pair<double, std::size_t>::first);
    if (anchor.chart == pick.chart && anchor.series == pick.series && point != anchor.points.end())
      return details_->select_point(point->second);
  }
}

void SweepPage::highlight_selected() {
  const Point* const selected = details_->selected_point();
  for (const Anchor& anchor : selected ? std::span(anchors_) : std::span<Anchor>()) {
    for (const auto& [x, index] : anchor.points) {
      if (&run_->points[index] == selected)
        return charts_->select(Pick{anchor.chart, anchor.series, x});
    }
  }
  charts_->select(std::nullopt);
}

Sheet SweepPage::sheet() const {
  Sheet sheet = Page::sheet();
  if (views_->currentWidget() == errors_) return {};
  views_->currentWidget() == explanation_ ? explanation_->add_to(sheet) : details_->add_to(sheet);
  return sheet;
}

Recording SweepPage::shown_runs() const {
  if (!run_) return {};
  std::vector<const HeldRun*> runs = workbench_.runs().overlaid(task());
  runs.push_back(held_);
  Recording shown = workbench_.runs().recording_of(runs);
  if (!bar_->against().empty() && !analysed_->ranking.empty())
    shown.runs.back().start.plan.against = name_for_against(analysed_->ranking.baseline);
  return shown;
}

std::optional<Comparison> SweepPage::comparison() const { return compare_->comparison(); }

}  // namespace syncscope
