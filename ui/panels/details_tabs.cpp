#include "ui/panels/details_tabs.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "core/engine/timeline_runner.h"
#include "core/report/sample_charts.h"
#include "core/report/target_table.h"
#include "ui/charts/chart_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/point_table_view.h"
#include "ui/panels/ranking_panel.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/text_table.h"
#include "ui/panels/timeline_panel.h"
#include "ui/text.h"

namespace syncscope {

DetailsTabs::DetailsTabs(Workbench& workbench, PointRevisits& revisits)
    : workbench_(workbench),
      revisits_(revisits),
      ranking_(new RankingPanel),
      table_(new PointTableView),
      distribution_(new ChartView),
      timeline_(new TimelinePanel),
      changes_(new TablePanel("changes", "Changes against the baseline")),
      source_(new SourcePane),
      targets_(new TextTable("target-times", "The machines side by side")),
      trace_(described(new QPushButton("Trace this point"), "trace", "Trace this point",
                       "Run the selected point again, and record its API calls and its device work "
                       "on a timeline.")) {
  distribution_->setObjectName("distribution");
  distribution_->set_placeholder("Select a point in a chart or in the table to see its samples.");
  add_tab(ranking_, "Ranking", "Which candidate is fastest, and by how much.");
  add_tab(table_, "Table",
          "Every case with every timer. Click a heading to sort, or press Ctrl+C to copy rows.");
  add_tab(distribution_, "Distribution", "The samples of the selected point.");
  add_tab(timeline_, "Timeline", "What the host and the device did during the selected point.");
  add_tab(changes_, "Changes", "Every point compared with the pinned baseline.");
  add_tab(source_, "Source", "Your kernel's file, with the compiler's messages.");
  add_tab(targets_, "Machines", "Each machine's time, and how far it is behind the fastest.");

  for (QWidget* page : std::initializer_list<QWidget*>{ranking_, changes_, source_, targets_})
    offer_tab(page, false);
  setCurrentWidget(table_);
  auto* const corner = new QStackedWidget;
  corner->setContentsMargins(0, 2, 8, 1);
  corner->addWidget(filter_);
  corner->addWidget(new QWidget);
  corner->addWidget(trace_);
  setCornerWidget(corner);

  for (RowView* view :
       std::initializer_list<RowView*>{&ranking_->table(), table_, &changes_->table(), targets_})
    add_filtered(*view);

  connect(trace_, &QPushButton::clicked, this, [this] {
    if (const Point* const point = selected_point()) revisits_.trace(*held_, *point);
  });
  connect(&revisits, &PointRevisits::changed, this, &DetailsTabs::show_timeline);
  connect(table_, &PointTableView::selection_changed, this, [this] {
    if (const Point* const point = selected_point()) ranking_->show_group_of(*point);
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

void DetailsTabs::show_changes(const Report& comparison) {
  const bool has_changes = comparison.section(kChangesSection) != nullptr;
  changes_->show_tables({comparison.table(kChangesSection)});
  if (!has_changes && currentWidget() == changes_) setCurrentWidget(table_);
  offer_tab(changes_, has_changes);
}

void DetailsTabs::turn_to_changes() {
  if (currentWidget() == table_ || currentWidget() == ranking_) setCurrentWidget(changes_);
}

void DetailsTabs::turn_to_ranking() { setCurrentWidget(ranking_); }

void DetailsTabs::show_source(const std::string& file, const std::string& error, bool in_front) {
  source_->show_notes(compiler_notes(error), file);
  if (source_->is_empty() && currentWidget() == source_) setCurrentWidget(table_);
  offer_tab(source_, !source_->is_empty());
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
  offer_tab(targets_, !table.rows.empty());
}

void DetailsTabs::follow(const HeldRun* held, const Report& report) {
  run_ = held ? &held->run : nullptr;
  held_ = held;
  ranking_->follow(report.analysed);
  table_->follow(run_);
  const bool is_ranked = report.analysed && !report.analysed->ranking.empty();
  if (isTabVisible(indexOf(ranking_)) != is_ranked) {
    if (currentWidget() == (is_ranked ? static_cast<QWidget*>(table_) : ranking_))
      setCurrentWidget(is_ranked ? static_cast<QWidget*>(ranking_) : table_);
    offer_tab(ranking_, is_ranked);
  }
  // These two have tabs that select points, and that a live run updates row by row.
  std::vector<Section> sections = report.sections;
  std::erase_if(sections, [](const Section& section) {
    return section.id == kRankingSection || section.id == kPointsSection;
  });
  show_sections(sections, source_);
  show_targets(held);
  show_selection();
}

void DetailsTabs::select_point(std::size_t point) { table_->select_point(point); }

const Point* DetailsTabs::selected_point() const {
  const auto index = table_->selected_point();
  return run_ && index && *index < run_->points.size() ? &run_->points[*index] : nullptr;
}

void DetailsTabs::show_selection() {
  const Point* const point = selected_point();
  if (currentWidget() == distribution_) {
    std::vector<Chart> charts = point ? sample_charts(*run_, *point) : std::vector<Chart>();
    if (charts != distribution_->contents().charts()) {
      distribution_->set_charts(std::move(charts));
      distribution_->reset_zoom();
    }
  }
  show_timeline();
}

void DetailsTabs::show_timeline() {
  const Point* const point = selected_point();
  const Timeline* kept = nullptr;
  if (point) {
    const auto found = std::ranges::find(run_->timelines, timeline_id(*point), &Timeline::id);
    if (found != run_->timelines.end()) kept = &*found;
  }
  const bool is_traceable = point && revisits_.can_revisit(*held_);
  const std::string error = point ? revisits_.error(Task::timeline, *held_, *point) : "";
  trace_->setEnabled(is_traceable && !workbench_.is_running());
  timeline_->view().set_timeline(kept);
  timeline_->view().set_placeholder(
      !error.empty() ? qt_text("This point could not be traced: " + error)
      : !point       ? "Select a point in a chart or in the table to trace it."
      : is_traceable
          ? "Press Trace this point to see its API calls and its device work on a timeline."
          : "This point came from a file or from another machine. Run it again to trace it.");
}

void DetailsTabs::add_to(Sheet& sheet) const {
  if (currentWidget() == timeline_) timeline_->view().add_to(sheet);
}

}  // namespace syncscope
