#include "ui/pages/sweep_page.h"

#include <QFileDialog>
#include <algorithm>
#include <span>
#include <utility>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/report/comparison_table.h"
#include "core/report/headline.h"
#include "core/report/roofline.h"
#include "core/report/run_figures.h"
#include "ui/charts/figure_view.h"
#include "ui/panels/chart_bar.h"
#include "ui/panels/controls.h"
#include "ui/panels/details_tabs.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/kernel_panel.h"
#include "ui/panels/run_list.h"
#include "ui/panels/setup_panel.h"
#include "ui/text.h"

namespace syncscope {

SweepPage::SweepPage(Task task, Workbench& workbench)
    : task_(task),
      workbench_(workbench),
      setup_(new SetupPanel(task, workbench.catalogue())),
      headline_(make_headline()),
      source_(make_label({}, "muted")),
      bar_(new ChartBar(task == Task::bandwidth ? Metric::bandwidth : Metric::time)),
      charts_(new FigureView),
      details_(new DetailsTabs(task, workbench)),
      runs_(new RunList(task, workbench)),
      findings_(new FindingsPanel) {
  setObjectName(qt_text(name_of(task)));
  charts_->setObjectName("charts");
  make_column(this, 0, 0)
      ->addWidget(
          make_splitter(Qt::Horizontal, "columns",
                        {{setup_, 250}, {make_results(), 0}, {make_stack(runs_, findings_), 270}}));

  connect(setup_, &SetupPanel::changed, this, &Page::plan_changed);
  connect(bar_, &ChartBar::changed, this, &SweepPage::refresh);
  connect(charts_, &FigureView::picked, this, &SweepPage::select_picked);
  connect(details_, &DetailsTabs::selection_changed, this, &SweepPage::highlight_selected);
  connect(details_, &DetailsTabs::settings_changed, this, &SweepPage::refresh);
  connect(runs_, &RunList::repeat_requested, this, &Page::repeat_requested);
  connect(bar_, &ChartBar::ceilings_requested, this, [this] {
    workbench_.start({.task = Task::ceilings, .device = run_->start.device.id},
                     {held_->launcher.value_or(kThisMachine)});
    refresh();
  });
  connect_kernels();
}

void SweepPage::connect_kernels() {
  KernelPanel* const panel = &setup_->kernel_panel();
  connect(panel, &KernelPanel::open_requested, this, [this] {
    const QString path =
        QFileDialog::getOpenFileName(this, "Open", {}, "CUDA sources (*.cu *.cuh)");
    if (!path.isEmpty()) open_kernels(path.toStdString());
  });
  connect(panel, &KernelPanel::rerun_wanted, this, &SweepPage::rerun_after_save);
  connect(&workbench_, &Workbench::started, panel, [this, panel](const Plan& plan) {
    if (plan.task == task_) panel->note_run(plan.kernels);
  });
  connect(&workbench_, &Workbench::finished, panel, [panel](const RunFinished&, const Run* run) {
    if (run) panel->kernels().adopt(run->listings);
  });
}

void SweepPage::open_kernels(const std::filesystem::path& file) {
  setup_->open_kernels(file);
  // Expressions need more room than a list of names. Later, since the window may not be laid out
  // yet.
  QTimer::singleShot(0, this, [columns = findChild<QSplitter*>("columns")] {
    const QList<int> widths = columns->sizes();
    const int missing = std::max(0, 320 - widths[0]);
    columns->setSizes({widths[0] + missing, widths[1] - missing, widths[2]});
  });
}

void SweepPage::rerun_after_save() {
  const HeldRun* const last = workbench_.runs().front(task_);
  // A save must not cut short a run of something else.
  if (workbench_.is_running() && !(last && workbench_.is_live(*last))) return;
  try {
    Q_EMIT rerun_requested(plan(), last ? last->batch : 0);
  } catch (const InputError&) {
    return;  // The panel shows what is wrong.
  }
}

QWidget* SweepPage::make_results() {
  auto* const upper = new QWidget;
  QVBoxLayout* const column = make_column(upper, 0, 0);
  column->addLayout(make_header({headline_, source_}));
  column->addWidget(bar_);
  column->addWidget(charts_, 1);
  return make_surface(make_splitter(Qt::Vertical, "rows", {{upper, 0}, {details_, 205}}));
}

void SweepPage::set_device(const DeviceInfo& device) { setup_->set_device(device); }
void SweepPage::show_plan(const Plan& plan) { setup_->show_plan(plan); }
Plan SweepPage::plan() const { return setup_->plan(); }

const Run* SweepPage::ceilings() const {
  return workbench_.runs().latest([&](const Run& other) {
    return run_ && other.start.plan.task == Task::ceilings &&
           other.start.device.name == run_->start.device.name &&
           other.start.machine.host == run_->start.machine.host;
  });
}

void SweepPage::choose_charts(ChartChoice choice, std::optional<Metric> metric) {
  choice.metric = metric.value_or(Metric::time);
  if (run_) require_drawable(*run_, choice);
  if (!metric) choice.metric = bar_->choice().value_or(choice).metric;
  bar_->choose(choice);
}

Charts SweepPage::charts_of(const std::vector<CurveSet>& sets) const {
  Charts charts;
  if (const std::optional<ChartChoice> choice = bar_->choice(); choice && run_) {
    // These are the inks that the default timers leave free.
    constexpr std::array kInks{Ink::purple, Ink::red, Ink::pink, Ink::sky, Ink::grey};
    std::vector<Overlay> overlays;
    for (const HeldRun* other : workbench_.runs().overlaid(task_))
      overlays.push_back({&other->run, other->label(), kInks.at(overlays.size() % kInks.size())});
    charts = run_charts(*run_, sets, ranking_, *choice, overlays);
  } else if (auto roofline =
                 roofline_figure(sets, ceilings() ? roofs_of(*ceilings()) : std::vector<Roof>())) {
    charts.figures.push_back(*std::move(roofline));
  }
  bar_->settle(charts);
  return charts;
}

void SweepPage::refresh() {
  held_ = workbench_.runs().front(task_);
  const Run* const run = held_ ? &held_->run : nullptr;
  if (std::exchange(run_, run) != run) charts_->reset_zoom();
  ranking_ = run ? rank(*run, bar_->against()) : Ranking();
  bar_->offer(run, ranking_);
  const std::vector<CurveSet> sets =
      run ? curve_sets(*run, bar_->choice().value_or(ChartChoice()).x) : std::vector<CurveSet>();
  Charts charts = charts_of(sets);
  anchors_ = std::move(charts.anchors);
  charts_->set_figures(std::move(charts.figures));
  bar_->offer_ceilings(!bar_->choice() && held_ && workbench_.reaches_device_of(*held_) &&
                       !workbench_.is_running() &&
                       (!ceilings() || ceilings()->finish.outcome != Outcome::completed));
  details_->follow(held_, sets, ranking_);
  runs_->refresh();
  show_texts(sets, charts.omitted);
  highlight_selected();
}

void SweepPage::show_texts(const std::vector<CurveSet>& sets, const std::string& omitted) {
  if (!run_) {
    const bool copies = task_ == Task::bandwidth;
    headline_->setText(copies ? "How fast are copies here, and why?"
                              : "How wrong is a plain timer?");
    source_->setText(copies ? "Times copies to, from and within the device, and checks its link."
                            : "Times each size with the host's clock and with the device's own.");
    charts_->set_placeholder("Press Run. The points appear here as they are measured.");
    return findings_->set_findings(
        {}, "What a run shows, why, and what to do about it will appear here.");
  }
  const bool running = workbench_.is_live(*held_);
  const std::string sentence = headline(*run_, sets, ranking_);
  headline_->setText(!sentence.empty() ? qt_text(sentence)
                     : running         ? "Measuring…"
                                       : "No point has a time.");
  const std::optional<Comparison>& against = details_->comparison();
  source_->setText(
      qt_text(join({describe_run(*run_), omitted,
                    against && !against->changes.empty() ? comparison_sentence(*against) : ""},
                   " · ")));
  charts_->set_placeholder(
      running ? ""
      : !sentence.empty() && !bar_->choice()
          ? "A roofline needs a workload that counts both its bytes and its FLOPs."
          : "The table says why.");
  findings_->set_findings(run_->findings,
                          running ? "They come when the run ends." : "Nothing stands out.");
}

void SweepPage::select_picked(const Pick& pick) {
  for (const Anchor& anchor : anchors_) {
    const auto point =
        std::ranges::find(anchor.points, pick.x, &std::pair<double, std::size_t>::first);
    if (anchor.figure == pick.figure && anchor.series == pick.series &&
        point != anchor.points.end())
      return details_->select_point(point->second);
  }
}

void SweepPage::highlight_selected() {
  const Point* const selected = details_->selected_point();
  for (const Anchor& anchor : selected ? std::span(anchors_) : std::span<Anchor>()) {
    for (const auto& [x, index] : anchor.points) {
      if (&run_->points[index] == selected)
        return charts_->select(Pick{anchor.figure, anchor.series, x});
    }
  }
  charts_->select(std::nullopt);
}

Sheet SweepPage::sheet() const {
  Sheet sheet{headline_->text().toStdString(), source_->text().toStdString(),
              charts_->charts().figures(), charts_->framing()};
  details_->add_to(sheet);
  return sheet;
}

Recording SweepPage::shown_runs() const {
  Recording shown;
  if (!run_) return shown;
  for (const HeldRun* other : workbench_.runs().overlaid(task_)) shown.runs.push_back(other->run);
  // Last, so that it is in front again when the file is opened.
  shown.runs.push_back(*run_);
  if (!bar_->against().empty() && !ranking_.empty())
    shown.runs.back().start.plan.against = name_for_against(ranking_.baseline);
  return shown;
}

std::optional<Comparison> SweepPage::comparison() const { return details_->comparison(); }

}  // namespace syncscope
