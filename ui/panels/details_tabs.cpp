#include "ui/panels/details_tabs.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "core/report/explanation_report.h"
#include "core/report/sample_charts.h"
#include "core/report/target_table.h"
#include "core/sources/source.h"
#include "ui/charts/chart_view.h"
#include "ui/models/follow_ups.h"
#include "ui/panels/controls.h"
#include "ui/panels/explanation_panel.h"
#include "ui/panels/point_table_view.h"
#include "ui/panels/ranking_panel.h"
#include "ui/panels/source_pane.h"
#include "ui/panels/text_table.h"
#include "ui/panels/timeline_panel.h"
#include "ui/text.h"

namespace syncscope {

DetailsTabs::DetailsTabs(Workbench& workbench)
    : workbench_(workbench),
      ranking_(new RankingPanel),
      table_(new PointTableView),
      distribution_(new ChartView),
      timeline_(new TimelinePanel),
      changes_(new TablePanel("changes", "Changes against the baseline")),
      source_(new SourcePane),
      targets_(new TextTable("target-times", "The machines side by side")),
      trace_(described(new QPushButton("Trace this point"), "trace", "Trace this point",
                       "Run the selected point again, and record its API calls and its device work "
                       "on a timeline.")),
      explanation_(new ExplanationPanel),
      explain_(described(new QPushButton("Explain this point"), "explain", "Explain this point",
                         "Run the selected point again, and find out what limits its speed.")) {
  distribution_->setObjectName("distribution");
  distribution_->set_placeholder("Select a point in a chart or in the table to see its samples.");
  add_tab(ranking_, "Ranking", "Which candidate is fastest, and by how much.");
  add_tab(table_, "Table",
          "Every case with every timer. Click a heading to sort, or press Ctrl+C to copy rows.");
  add_tab(distribution_, "Distribution", "The samples of the selected point.");
  add_tab(timeline_, "Timeline", "What the host and the device did during the selected point.");
  add_tab(explanation_, "Explain",
          "What limits the selected point, and how much time a fix could save.");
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
  corner->addWidget(explain_);
  setCornerWidget(corner);

  for (RowView* view :
       std::initializer_list<RowView*>{&ranking_->table(), table_, &changes_->table(), targets_})
    add_filtered(*view);

  connect(trace_, &QPushButton::clicked, this, &DetailsTabs::request_trace);
  connect(explain_, &QPushButton::clicked, this, &DetailsTabs::request_explanation);
  connect(&workbench, &Workbench::finished, this, &DetailsTabs::take_explanation);
  connect(&workbench, &Workbench::running_changed, this, &DetailsTabs::show_selection);
  connect(table_, &PointTableView::selection_changed, this, [this] {
    if (const Point* const point = selected_point()) ranking_->show_group_of(*point);
    explain_error_.clear();
    show_selection();
    Q_EMIT selection_changed();
  });
  connect(this, &QTabWidget::currentChanged, this, [this, corner] {
    corner->setCurrentIndex(currentWidget() == distribution_ || currentWidget() == source_ ? 1
                            : currentWidget() == timeline_                                 ? 2
                            : currentWidget() == explanation_                              ? 3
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
  file_ = file;
  compile_error_ = error;
  show_marks();
  if (in_front) setCurrentWidget(source_);
}

/// The compiler's messages are about the file as it is now, so they come first.
void DetailsTabs::show_marks() {
  const Point* const point = selected_point();
  const Explanation* const why =
      point && compile_error_.empty() ? run_->explanation_of(*point) : nullptr;
  source_->set_run(why ? held_ : nullptr);
  source_->show_notes(
      why ? explanation_notes(*why) : compiler_notes(compile_error_), file_,
      why ? QDateTime::fromString(qt_text(run_->start.date), Qt::ISODate) : QDateTime());
  if (source_->is_empty() && currentWidget() == source_) setCurrentWidget(table_);
  offer_tab(source_, !source_->is_empty());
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

const Run* DetailsTabs::trace_of(const Point& point) const {
  const Plan wanted = timeline_plan(*run_, point);
  const HeldRun* const trace = workbench_.runs().latest([&](const Run& run) {
    return run.start.plan == wanted && run.start.device.name == run_->start.device.name;
  });
  return trace ? &trace->run : nullptr;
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
  const Run* const trace = point ? trace_of(*point) : nullptr;
  const bool traceable = point && workbench_.reaches_device_of(*held_) &&
                         (held_->launcher || !runs_users_code(run_->start.plan));
  trace_->setEnabled(traceable && !workbench_.is_running());
  show_explanation(traceable);
  show_marks();
  timeline_->view().set_timeline(trace && !trace->timelines.empty() ? &trace->timelines.front()
                                                                    : nullptr);
  if (trace && !trace->points.empty()) {
    timeline_->view().set_placeholder(
        qt_text("This point could not be traced: " + trace->points.front().note + "."));
  } else {
    timeline_->view().set_placeholder(
        !point ? "Select a point in a chart or in the table to trace it."
        : traceable
            ? "Press Trace this point to see its API calls and its device work on a timeline."
            : "This point came from a file or from another machine. Run it again to trace it.");
  }
}

void DetailsTabs::request_trace() {
  if (const Point* const point = selected_point())
    workbench_.start(timeline_plan(*run_, *point), {held_->launcher.value_or(kThisMachine)});
}

void DetailsTabs::show_explanation(bool can_measure) {
  const Point* const point = selected_point();
  const bool is_kernel =
      point && point->summary && !run_->workload(point->workload).is_bandwidth_test();
  const bool is_explainable = can_measure && is_kernel && run_->start.device.is_gpu;
  explain_->setEnabled(is_explainable && !workbench_.is_running());
  if (currentWidget() != explanation_) return;
  const Explanation* const why = point ? run_->explanation_of(*point) : nullptr;
  if (why && explain_error_.empty()) return explanation_->show_explanation(*run_, *why);
  explanation_->show_placeholder(
      !explain_error_.empty() ? qt_text("This point could not be explained: " + explain_error_)
      : !is_kernel            ? "Select a kernel's point in a chart or in the table to explain it."
      : is_explainable ? "Press Explain this point to see what limits it, and on which source line."
      : !run_->start.device.is_gpu
          ? "Only work that ran on a GPU can be explained."
          : "This point came from a file or from another machine. Run it again to explain it.");
}

void DetailsTabs::request_explanation() {
  const Point* const point = selected_point();
  if (!point) return;
  explained_run_ = held_->number;
  explained_case_ = *point;
  explain_error_.clear();
  workbench_.start(explanation_plan(*run_, *point), {held_->launcher.value_or(kThisMachine)});
}

void DetailsTabs::take_explanation(const RunFinished& finish, const Run* run) {
  const int number = std::exchange(explained_run_, 0);
  const auto held = std::ranges::find(workbench_.runs().all(), number, &HeldRun::number);
  if (held == workbench_.runs().all().end() || (run && !is_explanation(*run))) return;
  const auto is_as_timed = [&](const KernelListing& listing) {
    return std::ranges::count(held->run.listings, listing.fingerprint,
                              &KernelListing::fingerprint) > 0;
  };
  if (!run || run->explanations.empty()) {
    explain_error_ = !finish.error.empty()         ? finish.error
                     : run && !run->points.empty() ? run->points.back().note
                                                   : "the run was stopped.";
  } else if (!std::ranges::all_of(run->listings, is_as_timed)) {
    explain_error_ = "its source has changed since this run. Run it again.";
  } else {
    // Run on its own, a workload may have had a shorter name.
    Explanation explanation = run->explanations.front();
    static_cast<Case&>(explanation) = explained_case_;
    workbench_.runs().add_explanation(number, std::move(explanation), run->excerpts);
  }
  show_selection();
}

void DetailsTabs::add_to(Sheet& sheet) const {
  if (currentWidget() == timeline_) timeline_->view().add_to(sheet);
}

}  // namespace syncscope
