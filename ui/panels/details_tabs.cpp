#include "ui/panels/details_tabs.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>
#include <set>
#include <tuple>

#include "core/report/comparison_table.h"
#include "core/report/sample_figures.h"
#include "core/report/target_table.h"
#include "core/sources/source.h"
#include "ui/charts/figure_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/point_table_view.h"
#include "ui/panels/ranking_panel.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/text_table.h"
#include "ui/panels/timeline_panel.h"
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

DetailsTabs::DetailsTabs(Workbench& workbench)
    : workbench_(workbench),
      ranking_(new RankingPanel),
      table_(new PointTableView),
      distribution_(new FigureView),
      timeline_(new TimelinePanel),
      changes_(new TextTable("changes", "Changes against the baseline")),
      change_notes_(make_label({}, "muted")),
      source_(new SourcePane),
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
  add(table_, "Table", "Every case, by each timer. Click a heading to sort; Ctrl+C copies rows.");
  add(distribution_, "Distribution", "The selected point's samples.");
  add(timeline_, "Timeline", "When the host and the device did what, for the selected point.");
  auto* const changes = new QWidget;
  QVBoxLayout* const lines = make_column(changes, 0, 0);
  lines->addWidget(changes_, 1);
  lines->addWidget(change_notes_);
  change_notes_->setContentsMargins(10, 3, 10, 3);
  add(changes, "Changes", "Every point against the pinned baseline.");
  add(source_, "Source", "Your kernel's file, with the compiler's messages.");
  add(targets_, "Targets", "Each machine's time, and how far it is behind the fastest.");
  add(peers_, "GPU to GPU", "The rate from each GPU to each other one.");

  for (QWidget* page :
       std::initializer_list<QWidget*>{ranking_, changes, source_, targets_, peers_})
    setTabVisible(indexOf(page), false);
  setCurrentWidget(table_);
  QLineEdit* const search = make_filter();
  auto* const corner = new QStackedWidget;
  corner->setContentsMargins(0, 2, 8, 1);
  corner->addWidget(search);
  corner->addWidget(new QWidget);
  corner->addWidget(trace_);
  setCornerWidget(corner);

  for (RowView* view :
       std::initializer_list<RowView*>{&ranking_->table(), table_, changes_, targets_, peers_})
    connect(search, &QLineEdit::textChanged, view, &RowView::filter);

  connect(trace_, &QPushButton::clicked, this, &DetailsTabs::request_trace);
  connect(&workbench, &Workbench::running_changed, this, &DetailsTabs::show_selection);
  connect(table_, &PointTableView::selection_changed, this, [this] {
    if (const Point* const point = selected_point()) ranking_->show_contest_of(*point);
    show_selection();
    Q_EMIT selection_changed();
  });
  connect(this, &QTabWidget::currentChanged, this, [this, corner] {
    corner->setCurrentIndex(currentWidget() == distribution_ || currentWidget() == source_ ? 1
                            : currentWidget() == timeline_                                 ? 2
                                                                                           : 0);
    show_selection();
  });
}

void DetailsTabs::show_changes(const std::optional<Comparison>& comparison) {
  const Table table = comparison ? comparison_table(*comparison) : Table();
  // The alerts, with which the notes start, stand above the chart.
  const auto alerts = comparison ? std::ssize(comparison_alerts(*comparison)) : 0;
  changes_->show_table(table);
  change_notes_->setText(qt_text(join({table.notes.begin() + alerts, table.notes.end()}, " ")));
  change_notes_->setHidden(change_notes_->text().isEmpty());
  QWidget* const page = changes_->parentWidget();
  if (!comparison && currentWidget() == page) setCurrentWidget(table_);
  setTabVisible(indexOf(page), comparison.has_value());
}

void DetailsTabs::turn_to_changes() {
  if (currentWidget() == table_ || currentWidget() == ranking_)
    setCurrentWidget(changes_->parentWidget());
}

void DetailsTabs::turn_to_ranking() { setCurrentWidget(ranking_); }

void DetailsTabs::show_source(const std::string& file, const std::string& error, bool in_front) {
  source_->show_notes(compiler_notes(error), file);
  if (source_->is_empty() && currentWidget() == source_) setCurrentWidget(table_);
  setTabVisible(indexOf(source_), !source_->is_empty());
  if (in_front) setCurrentWidget(source_);
}

void DetailsTabs::show_targets(const HeldRun* held) {
  std::vector<const Run*> together;
  std::set<std::tuple<std::string, std::string, std::string, std::string>> targets;
  for (const HeldRun& other : workbench_.runs().all()) {
    if (!held || other.batch != held->batch || other.task() != held->task()) continue;
    together.push_back(&other.run);
    const RunStarted& start = other.run.start;
    targets.emplace(other.launcher.value_or(""), start.machine.host, start.device.id,
                    start.device.name);
  }
  const Table table = targets.size() > 1 ? target_table(together) : Table();
  targets_->show_table(table);
  setTabVisible(indexOf(targets_), !table.rows.empty());
}

void DetailsTabs::follow(const HeldRun* held, const Ranking& ranking) {
  run_ = held ? &held->run : nullptr;
  held_ = held;
  ranking_->follow(run_, ranking);
  if (isTabVisible(indexOf(ranking_)) == ranking.empty()) {
    if (currentWidget() == (ranking.empty() ? static_cast<QWidget*>(ranking_) : table_))
      setCurrentWidget(ranking.empty() ? static_cast<QWidget*>(table_) : ranking_);
    setTabVisible(indexOf(ranking_), !ranking.empty());
  }
  table_->follow(run_);

  show_targets(held);
  show_selection();
}

void DetailsTabs::show_peers(const std::vector<CurveSet>& sets) {
  const Table peers = peer_table(sets);
  peers_->show_table(peers);
  setTabVisible(indexOf(peers_), !peers.rows.empty());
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
  timeline_->view().set_timeline(trace && !trace->timelines.empty() ? &trace->timelines.front()
                                                                    : nullptr);
  if (trace && !trace->points.empty()) {
    timeline_->view().set_placeholder(
        qt_text("It could not be traced: " + trace->points.front().note + "."));
  } else {
    timeline_->view().set_placeholder(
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
  if (currentWidget() == timeline_) timeline_->view().add_to(sheet);
}

}  // namespace syncscope
