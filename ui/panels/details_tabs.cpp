#include "ui/panels/details_tabs.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>

#include "core/report/sample_figures.h"
#include "core/report/target_table.h"
#include "core/sources/source.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/timeline_view.h"
#include "ui/panels/compare_panel.h"
#include "ui/panels/controls.h"
#include "ui/panels/point_table_view.h"
#include "ui/panels/ranking_panel.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"

namespace syncscope {
namespace {

Plan trace_plan(const Run& run, const Point& point) {
  Plan plan = plan_of_case(run, point);
  plan.task = Task::timeline;
  plan.device = run.start.device.id;
  plan.launch_limit = run.start.plan.launch_limit;
  return plan;
}

}  // namespace

DetailsTabs::DetailsTabs(Task task, Workbench& workbench)
    : workbench_(workbench),
      ranking_(new RankingPanel),
      table_(new PointTableView),
      distribution_(new FigureView),
      timeline_(new TimelineView),
      compare_(new ComparePanel(task, workbench)),
      peers_(new TextTable("peers", "GPU to GPU rates")),
      targets_(new TextTable("target-times", "The targets side by side")),
      trace_(described(
          new QPushButton("Trace this point"), "trace", "Trace this point",
          "Run the selected point again and record when the host and the device did what.")) {
  setObjectName("details");
  setAccessibleName("Details");
  distribution_->setObjectName("distribution");
  distribution_->set_placeholder("Select a point, in a chart or in the table, to see its samples.");
  const auto add = [this](QWidget* page, const char* title, const char* tip) {
    setTabToolTip(addTab(page, title), tip);
  };
  add(ranking_, "Ranking", "Which is fastest, and by how much.");
  add(table_, "Table", "Every point. Click a heading to sort; Ctrl+C copies rows.");
  add(distribution_, "Distribution", "The selected point's samples.");
  add(timeline_, "Timeline", "When the host and the device did what, for the selected point.");
  add(compare_, "Compare", "This run against the pinned baseline.");
  add(targets_, "Targets", "Each machine's time, and how far it is behind the fastest.");
  add(peers_, "GPU to GPU", "The rate from each GPU to each other one.");

  setTabVisible(indexOf(ranking_), false);
  setCurrentWidget(table_);
  QLineEdit* const search = make_filter();
  auto* const corner = new QStackedWidget;
  corner->setContentsMargins(0, 2, 8, 1);
  corner->addWidget(search);
  corner->addWidget(new QWidget);
  corner->addWidget(trace_);
  setCornerWidget(corner);

  for (RowView* view : std::initializer_list<RowView*>{&ranking_->table(), table_,
                                                       &compare_->table(), targets_, peers_})
    connect(search, &QLineEdit::textChanged, view, &RowView::filter);
  connect(compare_, &ComparePanel::settings_changed, this, &DetailsTabs::settings_changed);
  connect(trace_, &QPushButton::clicked, this, &DetailsTabs::request_trace);
  connect(&workbench, &Workbench::running_changed, this, &DetailsTabs::show_selection);
  connect(table_, &PointTableView::selection_changed, this, [this] {
    if (const Point* const point = selected_point()) ranking_->show_contest_of(*point);
    show_selection();
    Q_EMIT selection_changed();
  });
  connect(this, &QTabWidget::currentChanged, this, [this, corner] {
    corner->setCurrentIndex(currentWidget() == distribution_ ? 1
                            : currentWidget() == timeline_   ? 2
                                                             : 0);
    show_selection();
  });
}

const std::optional<Comparison>& DetailsTabs::comparison() const { return compare_->comparison(); }

void DetailsTabs::show_targets(const HeldRun* held) {
  std::vector<const Run*> together;
  for (const HeldRun& other : workbench_.runs().all()) {
    if (held && other.batch == held->batch && other.task() == held->task())
      together.push_back(&other.run);
  }
  const Table table = together.size() > 1 ? target_table(together) : Table();
  targets_->show_table(table);
  setTabVisible(indexOf(targets_), !table.rows.empty());
}

void DetailsTabs::follow(const HeldRun* held, const std::vector<CurveSet>& sets,
                         const Ranking& ranking) {
  run_ = held ? &held->run : nullptr;
  held_ = held;
  ranking_->follow(run_, ranking);
  if (isTabVisible(indexOf(ranking_)) == ranking.empty()) {
    if (currentWidget() == (ranking.empty() ? static_cast<QWidget*>(ranking_) : table_))
      setCurrentWidget(ranking.empty() ? static_cast<QWidget*>(table_) : ranking_);
    setTabVisible(indexOf(ranking_), !ranking.empty());
  }
  table_->follow(run_);
  compare_->refresh();
  show_targets(held);
  const Table peers = peer_table(sets);
  peers_->show_table(peers);
  setTabVisible(indexOf(peers_), !peers.rows.empty());
  show_selection();
}

void DetailsTabs::select_point(std::size_t point) { table_->select_point(point); }

const Point* DetailsTabs::selected_point() const {
  const auto index = table_->selected_point();
  return run_ && index && *index < run_->points.size() ? &run_->points[*index] : nullptr;
}

const Run* DetailsTabs::trace_of(const Point& point) const {
  const Plan wanted = trace_plan(*run_, point);
  return workbench_.runs().latest([&](const Run& run) {
    return run.start.plan == wanted && run.start.device.name == run_->start.device.name;
  });
}

void DetailsTabs::show_selection() {
  const Point* const point = selected_point();
  if (currentWidget() == distribution_) {
    std::vector<Figure> figures = point ? sample_figures(*run_, *point) : std::vector<Figure>();
    if (figures != distribution_->charts().figures()) {
      distribution_->set_figures(std::move(figures));
      distribution_->reset_zoom();
    }
  }
  const Run* const trace = point ? trace_of(*point) : nullptr;
  const bool traceable = point && workbench_.reaches_device_of(*held_) &&
                         (held_->launcher || !runs_users_code(run_->start.plan));
  trace_->setEnabled(traceable && !workbench_.is_running());
  timeline_->set_timeline(trace && !trace->timelines.empty() ? &trace->timelines.front() : nullptr);
  if (trace && !trace->points.empty()) {
    timeline_->set_placeholder(
        qt_text("It could not be traced: " + trace->points.front().note + "."));
  } else {
    timeline_->set_placeholder(
        !point ? "Select a point, in a chart or in the table, to trace it."
        : traceable
            ? "Press Trace this point to see its calls and its work in time."
            : "This point came from a file or from another machine. Run it again to trace it.");
  }
}

void DetailsTabs::request_trace() {
  if (const Point* const point = selected_point())
    workbench_.start(trace_plan(*run_, *point), {held_->launcher.value_or(kThisMachine)});
}

void DetailsTabs::add_to(Sheet& sheet) const {
  if (currentWidget() == timeline_) timeline_->add_to(sheet);
}

}  // namespace syncscope
