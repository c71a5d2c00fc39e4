#include "ui/pages/sweep_page.h"

#include <algorithm>

#include "core/analysis/headline.h"
#include "ui/charts/figure_view.h"
#include "ui/panels/chart_bar.h"
#include "ui/panels/controls.h"
#include "ui/panels/details_tabs.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/setup_panel.h"
#include "ui/text.h"

namespace syncscope {

SweepPage::SweepPage(Task task, const Workbench& workbench, QWidget* parent)
    : Page(parent),
      task_(task),
      workbench_(workbench),
      setup_(new SetupPanel(task, workbench.catalogue())),
      headline_(make_headline()),
      source_(make_label({}, "muted")),
      bar_(new ChartBar(task == Task::bandwidth ? Metric::bandwidth : Metric::time)),
      charts_(new FigureView),
      details_(new DetailsTabs(workbench)),
      findings_(new FindingsPanel) {
  setObjectName(qt_text(name_of(task)));
  charts_->setObjectName("charts");
  make_column(this, 0, 0)
      ->addWidget(make_splitter(Qt::Horizontal, "columns",
                                {{setup_, 250}, {make_results(), 0}, {findings_, 270}}));

  connect(setup_, &SetupPanel::changed, this, &Page::plan_changed);
  connect(bar_, &ChartBar::changed, this, &SweepPage::refresh);
  connect(charts_, &FigureView::picked, this, &SweepPage::select_picked);
  connect(details_, &DetailsTabs::selection_changed, this, &SweepPage::highlight_selected);
  connect(details_, &DetailsTabs::trace_requested, this, &Page::run_requested);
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

void SweepPage::refresh() {
  const Run* const run =
      workbench_.latest([&](const Run& one) { return one.start.plan.task == task_; });
  if (std::exchange(run_, run) != run) charts_->reset_zoom();
  const std::vector<CurveSet> sets = run ? curve_sets(*run) : std::vector<CurveSet>();
  std::vector<Figure> figures;
  for (const CurveSet& set : sets) {
    // Pairs of GPUs have their table, and could be dozens of charts.
    if (!set.curves.empty() && !set.parameters.contains("from"))
      figures.push_back(bar_->figure_of(*run, set));
  }
  charts_->set_figures(std::move(figures));
  details_->follow(run, sets);
  show_texts(sets);
  highlight_selected();
}

void SweepPage::show_texts(const std::vector<CurveSet>& sets) {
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
  const bool running = run_->finish.outcome == Outcome::running && workbench_.is_running();
  const std::string sentence = headline(*run_, sets);
  headline_->setText(!sentence.empty() ? qt_text(sentence)
                     : running         ? "Measuring…"
                                       : "No point has a time.");
  source_->setText(qt_text(describe_run(*run_)));
  charts_->set_placeholder(running ? "" : "The table says why.");
  findings_->set_findings(run_->findings,
                          running ? "They come when the run ends." : "Nothing stands out.");
}

std::optional<Pick> SweepPage::pick_of(const Point& point) const {
  const std::vector<Figure>& figures = charts_->charts().figures();
  const auto figure =
      std::ranges::find(figures, figure_id(point.workload, point.parameters), &Figure::id);
  if (figure == figures.end()) return std::nullopt;
  return Pick{figure->id, series_name(describe_timer(point.timer)),
              static_cast<double>(point.size)};
}

void SweepPage::select_picked(const Pick& pick) {
  for (std::size_t i = 0; run_ && i < run_->points.size(); ++i) {
    const Point& point = run_->points[i];
    if (static_cast<double>(point.size) == pick.x && pick_of(point) == pick)
      return details_->select_point(i);
  }
}

void SweepPage::highlight_selected() {
  const Point* const point = details_->selected_point();
  charts_->select(point ? pick_of(*point) : std::nullopt);
}

Sheet SweepPage::sheet() const {
  Sheet sheet{headline_->text().toStdString(), source_->text().toStdString(),
              charts_->charts().figures(), charts_->framing()};
  details_->add_to(sheet);
  return sheet;
}

Recording SweepPage::shown_runs() const { return run_ ? Recording{{*run_}} : Recording{}; }

}  // namespace syncscope
