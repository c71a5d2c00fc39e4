#include "ui/panels/chart_bar.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <algorithm>
#include <utility>

#include "core/model/kernel_names.h"
#include "core/report/run_charts.h"
#include "ui/panels/controls.h"
#include "ui/panels/flow_layout.h"
#include "ui/text.h"

namespace syncscope {

namespace {

/// Each entry's text, and what choosing it means.
using Entries = std::vector<std::pair<std::string, std::string>>;

/// A list with nothing to choose between is hidden, with its label.
void show_entries(QComboBox& list, const Entries& entries, const std::string& shown,
                  bool is_offered) {
  const auto is_listed = [&](int i) {
    const auto& [text, meaning] = entries[static_cast<std::size_t>(i)];
    return list.itemText(i) == qt_text(text) && list.itemData(i) == qt_text(meaning);
  };
  bool is_same = list.count() == std::ssize(entries);
  for (int i = 0; is_same && i < list.count(); ++i) is_same = is_listed(i);
  if (!is_same) {
    list.clear();
    for (const auto& [text, meaning] : entries) list.addItem(qt_text(text), qt_text(meaning));
  }
  list.setCurrentIndex(std::max(list.findData(qt_text(shown)), 0));
  list.parentWidget()->setVisible(is_offered);
}

constexpr int kBySize = 2;
/// A metric's button has its index as its id, and the other views' come after any of those.
constexpr int kFirstViewId = 1000;

int id_of_view(View view) { return kFirstViewId + static_cast<int>(view); }

QWidget* make_button_row(const QList<QAbstractButton*>& buttons) {
  auto* const widget = new QWidget;
  QHBoxLayout* const row = make_row(widget, {}, 1);
  for (QAbstractButton* button : buttons) row->addWidget(button);
  return widget;
}

}  // namespace

ChartBar::ChartBar(bool are_transfers)
    : are_transfers_(are_transfers),
      choice_{.metric = are_transfers_ ? Metric::bandwidth : Metric::time},
      views_(new QButtonGroup(this)),
      groups_(new QButtonGroup(this)),
      ceilings_(make_link("measure-ceilings", "Measure the ceilings",
                          "Run the fastest built-in kernels on this device, and draw their "
                          "throughput as the ceilings of the roofline.")),
      x_scale_{
          make_choice("log-x", "log x",
                      "Use a logarithmic x axis, so that both small and large sizes are visible.")},
      y_scale_{make_choice("log-y", "log y", "Use a logarithmic y axis.")} {
  auto* const row = new FlowLayout(12, this);
  row->setContentsMargins(10, 0, 10, 0);
  row->addWidget(make_views());
  row->addWidget(make_groups());
  const auto setting = [this](std::string& chosen) {
    return [this, &chosen](const QString& meaning) {
      chosen = meaning.toStdString();
      Q_EMIT changed();
    };
  };
  x_list_ = add_list(
      "x-axis", "x",
      "The parameter on the x axis. Each value of the other parameters gets its own curve.",
      setting(choice_.x));
  y_list_ = add_list("y-axis", "Rows", "The tuning parameter for the rows of the heat map.",
                     setting(choice_.y));
  against_list_ =
      add_list("baseline", "Against", "What speed-ups are measured against.", setting(against_));
  case_list_ = add_list("explained-case", "Case", "The point to explain.",
                        [this](const QString& index) { Q_EMIT point_chosen(index.toULongLong()); });
  case_list_->setMaximumWidth(340);
  row->addWidget(ceilings_);
  row->add_tail(make_scales());
  connect(ceilings_, &QToolButton::clicked, this, &ChartBar::ceilings_requested);
  hide();
}

QWidget* ChartBar::make_views() {
  views_->addButton(make_choice("this-save", "This save", "Show what this save changed."),
                    id_of_view(View::save));
  for (int id = 0; const MetricKind* metric : chart_metrics()) {
    views_->addButton(make_choice("metric-" + qt_text(metric->name), qt_text(metric->title),
                                  qt_text(metric->description)),
                      id++);
  }
  views_->addButton(
      make_choice(
          "roofline", "Roofline",
          "Plot FLOP/s against arithmetic intensity, under the device's measured ceilings."),
      id_of_view(View::roofline));
  views_->addButton(
      make_choice("compare", "Compare",
                  "Compare this run with the pinned baseline, with the largest changes first."),
      id_of_view(View::comparison));
  views_->addButton(make_choice("explain-point", "Explain",
                                "Show what limits the selected point, and on which source line."),
                    id_of_view(View::explanation));
  connect(views_, &QButtonGroup::idClicked, this, [this](int id) {
    if (id < kFirstViewId) choice_.metric = static_cast<Metric>(id);
    view_ = id < kFirstViewId ? View::curves : static_cast<View>(id - kFirstViewId);
    Q_EMIT view_chosen(view_);
    Q_EMIT changed();
  });
  return make_button_row(views_->buttons());
}

QWidget* ChartBar::make_groups() {
  groups_->addButton(
      are_transfers_ ? make_choice("group-kernels", "All tests",
                                   "Show a bar for each test, against the link's peak bandwidth.")
                     : make_choice("group-kernels", "By kernel",
                                   "Show every kernel's true time in one chart."),
      static_cast<int>(Grouping::kernels));
  if (are_transfers_)
    groups_->addButton(
        make_choice("group-sizes", "By size",
                    "Show a chart for each direction, with pinned and pageable memory together."),
        kBySize);
  groups_->addButton(
      make_choice("group-timers", "By timer",
                  "Show a chart for each workload, with the naive timer against the true time."),
      static_cast<int>(Grouping::timers));
  connect(groups_, &QButtonGroup::idClicked, this, &ChartBar::choose_group);
  return make_button_row(groups_->buttons());
}

void ChartBar::choose_group(int id) {
  ChartChoice choice = choice_;
  choice.group = id == kBySize ? Grouping::kernels : static_cast<Grouping>(id);
  if (choice.metric == Metric::speedup) choice.metric = Metric::time;
  if (are_transfers_) {
    choice.x = id == kBySize ? kSizeAxis : "";
    if (id == static_cast<int>(Grouping::kernels) || choice.metric == Metric::error)
      choice.metric = Metric::bandwidth;
  }
  choose(choice);
}

QWidget* ChartBar::make_scales() {
  for (Scale* scale : {&x_scale_, &y_scale_}) {
    connect(scale->button, &QToolButton::clicked, this, [this, scale](bool is_log) {
      scale->is_log = is_log;
      Q_EMIT changed();
    });
  }
  return make_button_row({x_scale_.button, y_scale_.button});
}

QComboBox* ChartBar::add_list(const char* id, const char* label, const char* tip,
                              const std::function<void(const QString&)>& take) {
  auto* const pair = new QWidget;
  QLabel* const name = make_label(label, "muted");
  name->setWordWrap(false);
  name->setMinimumWidth(0);
  auto* const list = described(new QComboBox, id, label, tip);
  list->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  list->setMinimumWidth(60);
  list->setMaximumWidth(170);
  make_row(pair, {name, list}, 6);
  layout()->addWidget(pair);
  connect(list, &QComboBox::activated, this,
          [list, take] { take(list->currentData().toString()); });
  return list;
}

void ChartBar::offer_views(const Run& run, const Ranking& ranking, bool is_save) {
  for (int id = 0; id < std::ssize(chart_metrics()); ++id)
    views_->button(id)->setVisible(has_metric(run, ranking, static_cast<Metric>(id)));
  views_->button(id_of_view(View::roofline))
      ->setVisible(has_metric(run, ranking, Metric::bandwidth) &&
                   has_metric(run, ranking, Metric::flop_rate));
  views_->button(id_of_view(View::explanation))
      ->setVisible(!are_transfers_ && (!run.is_imported() || !run.explanations.empty()));
  views_->button(id_of_view(View::save))->setVisible(is_save);
  // The choice itself stays, for the next run that has it.
  const Metric metric = has_metric(run, ranking, choice_.metric) ? choice_.metric : Metric::time;
  views_->button(view() == View::curves ? static_cast<int>(metric) : id_of_view(view()))
      ->setChecked(true);
}

std::string ChartBar::x_for(const Run* run) const {
  if (!run || choice_.x.empty()) return {};
  return std::ranges::count(varied_axes(*run), choice_.x) > 0 ? choice_.x : "";
}

void ChartBar::offer(const AnalysedRun* analysed, bool is_save) {
  setVisible(analysed != nullptr);
  if (!analysed) return;
  const Run& run = analysed->run;
  const Ranking& ranking = analysed->ranking;
  offer_views(run, ranking, is_save);

  Entries across{{"Automatic", ""}};
  Entries down = across;
  for (const std::string& axis : varied_axes(run)) {
    across.emplace_back(axis, axis);
    if (std::ranges::any_of(ranking.candidates,
                            [&](const Case& candidate) { return candidate.at.contains(axis); }))
      down.emplace_back(axis, axis);
  }
  Entries baselines;
  for (const Case& candidate : ranking.candidates)
    baselines.emplace_back(ranking.label(candidate), name_for_against(candidate));
  const bool shows_curves = view() == View::curves;
  show_entries(*x_list_, across, choice_.x, shows_curves && !are_transfers_ && across.size() > 2);
  show_entries(*y_list_, down, choice_.y, shows_curves && down.size() > 2);
  show_entries(*against_list_, baselines, name_for_against(ranking.baseline),
               shows_curves && !ranking.empty());
  has_several_ = run.start.workloads.size() > 1 || across.size() > 2 || !ranking.empty();
  groups_->buttons().front()->parentWidget()->setVisible(shows_curves && has_several_ &&
                                                         !run.job().lists_kernels);
}

void ChartBar::offer_cases(const AnalysedRun& analysed, const Point* selected) {
  Entries cases;
  std::string shown;
  for (const CurveSet& set : analysed.sets) {
    if (!set.truest() || view() != View::explanation) continue;
    for (const CurvePoint& reading : set.truest()->readings) {
      const Point& point = *reading.point;
      cases.emplace_back(
          join({abridged(set.workload.title), format_case(set.workload, point.at)}, ", "),
          std::to_string(&point - analysed.run.points.data()));
      if (selected && static_cast<const Case&>(point) == *selected) shown = cases.back().second;
    }
  }
  show_entries(*case_list_, cases, shown, cases.size() > 1);
}

View ChartBar::view() const {
  return view_ != View::curves && views_->button(id_of_view(view_))->isHidden() ? View::curves
                                                                                : view_;
}

ChartChoice ChartBar::choice() const {
  ChartChoice choice = choice_;
  if (x_list_->findData(qt_text(choice.x)) < 0) choice.x.clear();
  if (!has_several_) choice.group.reset();
  return choice;
}

void ChartBar::choose(const ChartChoice& choice) {
  choice_ = choice;
  view_ = View::curves;
  Q_EMIT view_chosen(view_);
  Q_EMIT changed();
}

void ChartBar::apply_scales(ChartSet& chart_set) {
  bool is_first = true;
  for (Chart& chart : chart_set.charts) {
    if (chart.has_rows()) continue;
    if (chart.x.names.empty()) chart.x.log = x_scale_.is_log.value_or(chart.x.log);
    chart.y.log = y_scale_.is_log.value_or(chart.y.log);
    if (!std::exchange(is_first, false)) continue;
    x_scale_.button->setChecked(chart.x.log);
    y_scale_.button->setChecked(chart.y.log);
  }
  x_scale_.button->parentWidget()->setVisible(!is_first);
  const bool is_by_size = are_transfers_ && chart_set.group == Grouping::kernels && !is_first;
  groups_->button(is_by_size ? kBySize : static_cast<int>(chart_set.group))->setChecked(true);
}

void ChartBar::offer_ceilings(bool offered) { ceilings_->setVisible(offered); }

}  // namespace syncscope
