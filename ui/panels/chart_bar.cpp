#include "ui/panels/chart_bar.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <algorithm>

#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {

namespace {

/// Each entry's text, and what choosing it means.
using Entries = std::vector<std::pair<std::string, std::string>>;

/// A list with nothing to choose between is hidden, with its label.
void show_entries(QComboBox& list, const Entries& entries, const std::string& shown,
                  bool is_offered) {
  const auto is_listed = [&](int i) {
    return list.itemText(i) == qt_text(entries[static_cast<std::size_t>(i)].first);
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

}  // namespace

ChartBar::ChartBar(Metric metric, QWidget* parent)
    : QWidget(parent),
      choice_{.metric = metric},
      metrics_(new QButtonGroup(this)),
      groups_(new QButtonGroup(this)),
      ceilings_(make_link(
          "measure-ceilings", "Measure the ceilings",
          "Run the fastest built-in kernels on this device, and draw their rates as the roof.")),
      x_scale_{make_choice("log-x", "log x",
                           "Space the sizes by their ratios, so that small and large both show.")},
      y_scale_{make_choice("log-y", "log y",
                           "Space the values by their ratios. Off, the axis is linear.")} {
  constexpr std::array<std::pair<const char*, const char*>, 5> kChoices{{
      {"Time", "The median time of one launch."},
      {"Bandwidth", "Bytes read and written, over the time. GB is 10⁹ bytes."},
      {"FLOP/s", "Floating-point operations over the time."},
      {"Error ×", "Each timer's reading over that of the most accurate timer in the run."},
      {"Speed-up", "How many times as fast as the baseline each one is."},
  }};
  QVBoxLayout* const column = make_column(this, 0, 4);
  column->setContentsMargins(10, 0, 10, 4);
  auto* const row = new QHBoxLayout;
  column->addLayout(row);
  row->setSpacing(2);
  for (const auto& [text, tip] : kChoices) {
    const auto id = static_cast<int>(metrics_->buttons().size());
    QToolButton* const button =
        make_choice(qt_text("metric-" + name_of(static_cast<Metric>(id))), text, tip);
    button->setChecked(id == static_cast<int>(metric));
    metrics_->addButton(button, id);
    row->addWidget(button);
  }
  QToolButton* const roofline = make_choice("roofline", "Roofline",
                                            "Each size by its arithmetic for each byte, under the "
                                            "rates that the device was seen to reach.");
  metrics_->addButton(roofline, static_cast<int>(kChoices.size()));
  roofline->setHidden(metric == Metric::bandwidth);
  row->addWidget(roofline);
  row->addSpacing(8);
  row->addWidget(ceilings_);
  ceilings_->hide();
  connect(ceilings_, &QToolButton::clicked, this, &ChartBar::ceilings_requested);
  connect(metrics_, &QButtonGroup::idClicked, this, [this](int id) {
    if (id < std::ssize(kNames<Metric>)) choice_.metric = static_cast<Metric>(id);
    Q_EMIT changed();
  });
  row->addStretch();
  for (Scale* scale : {&x_scale_, &y_scale_}) {
    scale->button->setChecked(true);
    row->addWidget(scale->button);
    connect(scale->button, &QToolButton::clicked, this, [this, scale](bool is_log) {
      scale->is_log = is_log;
      Q_EMIT changed();
    });
  }
  column->addWidget(make_rival_row());
  offer(nullptr, {});
}

QWidget* ChartBar::make_rival_row() {
  rival_row_ = new QWidget;
  auto* const row = new QHBoxLayout(rival_row_);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(2);
  groups_->addButton(
      make_choice("group-kernels", "By kernel", "One chart, with each kernel's true time."),
      static_cast<int>(Grouping::kernels));
  groups_->addButton(
      make_choice("group-timers", "By timer",
                  "A chart for each kernel, with the naive timer against the true time."),
      static_cast<int>(Grouping::timers));
  for (QAbstractButton* button : groups_->buttons()) row->addWidget(button);
  connect(groups_, &QButtonGroup::idClicked, this, [this](int id) {
    choose({static_cast<Grouping>(id),
            choice_.metric == Metric::speedup ? Metric::time : choice_.metric, choice_.x,
            choice_.y});
  });
  x_list_ = add_list("x-axis", "x",
                     "The axis that the curves run along. The others part one curve from another.",
                     choice_.x);
  y_list_ = add_list("y-axis", "Rows", "The tuning axis down the side of the heat map.", choice_.y);
  against_list_ = add_list("baseline", "Against", "The one that speed-ups count from.", against_);
  row->addStretch();
  return rival_row_;
}

QComboBox* ChartBar::add_list(const char* id, const char* label, const char* tip,
                              std::string& chosen) {
  auto* const pair = new QWidget;
  auto* const line = new QHBoxLayout(pair);
  line->setContentsMargins(12, 0, 0, 0);
  line->setSpacing(6);
  QLabel* const name = make_label(label, "muted");
  name->setWordWrap(false);
  name->setMinimumWidth(0);
  auto* const list = described(new QComboBox, id, label, tip);
  list->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  list->setMinimumWidth(60);
  list->setMaximumWidth(220);
  line->addWidget(name);
  line->addWidget(list);
  rival_row_->layout()->addWidget(pair);
  connect(list, &QComboBox::activated, this, [this, list, &chosen] {
    chosen = list->currentData().toString().toStdString();
    Q_EMIT changed();
  });
  return list;
}

void ChartBar::offer(const Run* run, const Ranking& ranking) {
  Entries across{{"Automatic", ""}};
  Entries down = across;
  for (const std::string& axis : run ? varied_axes(*run) : std::vector<std::string>()) {
    across.emplace_back(axis, axis);
    if (std::ranges::any_of(ranking.entrants,
                            [&](const Case& entrant) { return entrant.at.contains(axis); }))
      down.emplace_back(axis, axis);
  }
  Entries baselines;
  for (const Case& entrant : ranking.entrants)
    baselines.emplace_back(ranking.label(entrant), name_for_against(entrant));
  show_entries(*x_list_, across, choice_.x, across.size() > 2);
  show_entries(*y_list_, down, choice_.y, down.size() > 2);
  show_entries(*against_list_, baselines, name_for_against(ranking.baseline), !ranking.empty());
  metrics_->button(static_cast<int>(Metric::speedup))
      ->setHidden(ranking.empty() && choice_.metric != Metric::speedup);
  const bool has_several =
      run && run->start.plan.task == Task::sweep &&
      (run->start.workloads.size() > 1 || across.size() > 2 || !ranking.empty());
  rival_row_->setVisible(has_several);
}

std::optional<ChartChoice> ChartBar::choice() const {
  if (metrics_->checkedId() >= std::ssize(kNames<Metric>)) return std::nullopt;
  ChartChoice choice = choice_;
  if (x_list_->findData(qt_text(choice.x)) < 0) choice.x.clear();
  if (rival_row_->isHidden()) choice.group.reset();
  return choice;
}

void ChartBar::choose(const ChartChoice& choice) {
  choice_ = choice;
  metrics_->button(static_cast<int>(choice.metric))->setChecked(true);
  Q_EMIT changed();
}

void ChartBar::settle(Charts& charts) {
  groups_->button(static_cast<int>(charts.group))->setChecked(true);
  bool is_first = true;
  for (Figure& figure : charts.figures) {
    if (figure.has_rows()) continue;
    if (figure.x.names.empty()) figure.x.log = x_scale_.is_log.value_or(figure.x.log);
    figure.y.log = y_scale_.is_log.value_or(figure.y.log);
    if (!std::exchange(is_first, false)) continue;
    x_scale_.button->setChecked(figure.x.log);
    y_scale_.button->setChecked(figure.y.log);
  }
  for (const Scale* scale : {&x_scale_, &y_scale_})
    scale->button->setVisible(charts.figures.empty() || !is_first);
}

void ChartBar::offer_ceilings(bool offered) { ceilings_->setVisible(offered); }

}  // namespace syncscope
