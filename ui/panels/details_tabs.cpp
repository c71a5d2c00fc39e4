#include "ui/panels/details_tabs.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>

#include "core/analysis/sample_figures.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/timeline_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/point_table_view.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"

namespace syncscope {
namespace {

Plan trace_plan(const Run& run, const Point& point) {
  return {.task = Task::timeline,
          .device = run.start.device.id,
          .workloads = {{point.workload, std::to_string(point.size)}},
          .launch_limit = run.start.plan.launch_limit};
}

}  // namespace

DetailsTabs::DetailsTabs(const Workbench& workbench, QWidget* parent)
    : QTabWidget(parent),
      workbench_(workbench),
      table_(new PointTableView),
      distribution_(new FigureView),
      timeline_(new TimelineView),
      peers_(new TextTable("peers", "GPU to GPU rates")),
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
  add(table_, "Table", "Every point. Click a heading to sort; Ctrl+C copies rows.");
  add(distribution_, "Distribution", "The selected point's samples.");
  add(timeline_, "Timeline", "When the host and the device did what, for the selected point.");
  add(peers_, "GPU to GPU", "The rate from each GPU to each other one.");

  auto* const search = described(new QLineEdit, "filter", "Filter the table",
                                 "Show only the rows that contain this text.");
  search->setPlaceholderText("Filter");
  search->setClearButtonEnabled(true);
  auto* const corner = new QStackedWidget;
  corner->setContentsMargins(0, 2, 8, 1);
  corner->addWidget(search);
  corner->addWidget(new QWidget);
  corner->addWidget(trace_);
  setCornerWidget(corner);

  connect(search, &QLineEdit::textChanged, table_, &PointTableView::filter);
  connect(trace_, &QPushButton::clicked, this, &DetailsTabs::request_trace);
  connect(&workbench, &Workbench::running_changed, this, &DetailsTabs::show_selection);
  connect(table_, &PointTableView::selection_changed, this, [this] {
    show_selection();
    Q_EMIT selection_changed();
  });
  connect(this, &QTabWidget::currentChanged, this, [this, corner](int tab) {
    corner->setCurrentIndex(tab < corner->count() ? tab : 1);
    show_selection();
  });
}

void DetailsTabs::follow(const Run* run, const std::vector<CurveSet>& sets) {
  run_ = run;
  table_->follow(run);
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
  return workbench_.latest([&](const Run& run) {
    return run.start.plan == wanted && run.start.device.name == run_->start.device.name;
  });
}

void DetailsTabs::show_selection() {
  const Point* const point = selected_point();
  if (currentWidget() == distribution_) {
    std::vector<Figure> figures = point ? sample_figures(*point) : std::vector<Figure>();
    if (figures != distribution_->charts().figures()) {
      distribution_->set_figures(std::move(figures));
      distribution_->reset_zoom();
    }
  }
  const Run* const trace = point ? trace_of(*point) : nullptr;
  const auto is_here = [&](const DeviceInfo& device) {
    return device.id == run_->start.device.id && device.name == run_->start.device.name;
  };
  const bool traceable = point && std::ranges::any_of(workbench_.survey().devices, is_here);
  trace_->setEnabled(traceable && !workbench_.is_running());
  timeline_->set_timeline(trace && !trace->timelines.empty() ? &trace->timelines.front() : nullptr);
  if (trace && !trace->points.empty()) {
    timeline_->set_placeholder(
        qt_text("It could not be traced: " + trace->points.front().note + "."));
  } else {
    timeline_->set_placeholder(
        !point      ? "Select a point, in a chart or in the table, to trace it."
        : traceable ? "Press Trace this point to see its calls and its work in time."
                    : "This point was measured on a device that is not in this machine.");
  }
}

void DetailsTabs::request_trace() {
  if (const Point* const point = selected_point())
    Q_EMIT trace_requested(trace_plan(*run_, *point));
}

void DetailsTabs::add_to(Sheet& sheet) const {
  if (currentWidget() == timeline_) timeline_->add_to(sheet);
}

}  // namespace syncscope
