#include "ui/panels/method_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QSpinBox>
#include <algorithm>

#include "core/io/plan_file.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/timers/timer.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {
namespace {

QDoubleSpinBox* make_number(double least, double most, double step, const char* suffix) {
  auto* const box = new QDoubleSpinBox;
  box->setDecimals(3);
  box->setRange(least, most);
  box->setSingleStep(step);
  box->setSuffix(suffix);
  return box;
}

}  // namespace

MethodForm::MethodForm()
    : summary_(make_line("timers-ticked", "muted")),
      cache_(described(new QComboBox, "cache", "Cache mode",
                       "Hot reuses the same buffers, so small data stays in the cache. Cold "
                       "flushes the cache before each sample. Rotating cycles through buffers that "
                       "add up to several times the cache size.")) {
  cache_->addItems({"Hot cache", "Cold cache", "Rotating buffers"});
  QWidget* const timers = make_timer_boxes();
  QWidget* const sampling = make_sampling_form();
  QHBoxLayout* const timer_row = make_row(
      nullptr,
      {make_section("timers", "Timers", "Choose how each launch is timed.", timers), {summary_, 1}},
      8);
  QHBoxLayout* const sampling_row =
      make_row(nullptr,
               {make_section("sampling", "Sampling",
                             "Set the precision, the sample count and the time limits.", sampling),
                {cache_, 1}},
               8);
  QVBoxLayout* const column = make_column(this, 0, 6);
  column->addLayout(timer_row);
  column->addWidget(timers);
  column->addLayout(sampling_row);
  column->addWidget(sampling);
}

QWidget* MethodForm::make_timer_boxes() {
  auto* const boxes = new QWidget;
  QVBoxLayout* const column = make_column(boxes, 0, 2);
  for (const TimerKind& timer : timer_kinds()) {
    const QString title = qt_text(timer.title);
    auto* const box = timers_.emplace_back(described(
        new QCheckBox(title), qt_text("timer-" + timer.name), title, qt_text(timer.description)));
    column->addWidget(box);
    connect(box, &QCheckBox::clicked, this, [this] {
      timers_chosen_ = true;
      show_summary();
      Q_EMIT changed();
    });
  }
  rank_by_ = described(new QComboBox, "rank-by", "Rank by",
                       "The timer that names the winner. Otherwise a function or a callable must "
                       "win both on the GPU and in a loop, and not lose under a sustained load.");
  rank_by_->addItem("All must agree", QString());
  for (const TimerKind& timer : timer_kinds()) {
    if (!timer.apparent) rank_by_->addItem(qt_text(timer.title), qt_text(timer.name));
  }
  rank_by_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(rank_by_, &QComboBox::activated, this, &MethodForm::changed);
  auto* const form = new QFormLayout;
  form->setContentsMargins(0, 4, 0, 0);
  form->addRow(rank_by_->accessibleName(), rank_by_);
  column->addLayout(form);
  return boxes;
}

QWidget* MethodForm::make_sampling_form() {
  precision_ =
      described(make_number(0.001, 100, 0.5, " %"), "precision", "Precision",
                "Sampling stops when the median is known to this precision, or to within 0.1 µs.");
  time_limit_ = described(make_number(0.001, 3600, 0.1, " s"), "time-limit", "Time per point",
                          "If a point has not reached the precision after this long, it is marked "
                          "and the sweep continues.");
  samples_ =
      described(new QSpinBox, "samples", "Samples",
                "Take exactly this many samples, regardless of the precision and the time limit.");
  samples_->setRange(0, static_cast<int>(kMostSamples));
  samples_->setSpecialValueText("As needed");
  launch_limit_ = described(
      make_number(0, 3600, 1, " s"), "launch-limit", "Launch limit",
      "A running kernel cannot be stopped, so any size that is predicted to take longer than this "
      "is skipped. The default is 2 s, or less on a GPU that drives a display.");
  launch_limit_->setSpecialValueText("Default");
  setup_limit_ = described(make_number(0, 86400, 1, " s"), "setup-limit", "Setup limit",
                           "The time limit for an import, a setup function or a callable's first "
                           "calls. The default is 600 s, or 30 s if they are idle.");
  setup_limit_->setSpecialValueText("Default");
  auto* const sampling = new QWidget;
  auto* const form = new QFormLayout(sampling);
  form->setContentsMargins(0, 4, 0, 0);
  for (QWidget* field : std::initializer_list<QWidget*>{precision_, time_limit_, samples_,
                                                        launch_limit_, setup_limit_}) {
    form->addRow(field->accessibleName(), field);
  }
  return sampling;
}

std::vector<std::string> MethodForm::ticked() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < timers_.size(); ++i) {
    if (timers_[i]->isChecked() && timers_[i]->isEnabled()) names.push_back(timer_kinds()[i].name);
  }
  return names;
}

void MethodForm::show_summary() { summary_->setText(qt_text(join(ticked(), ", "))); }

void MethodForm::tick(const std::vector<std::string>& timers) {
  for (std::size_t i = 0; i < timers_.size(); ++i) {
    timers_[i]->setChecked(std::ranges::count(timers, timer_kinds()[i].name) > 0);
  }
  show_summary();
}

void MethodForm::set_device(const DeviceInfo& device, std::vector<std::string> default_timers) {
  for (std::size_t i = 0; i < timers_.size(); ++i) {
    const TimerKind& timer = timer_kinds()[i];
    const bool is_lacking = timer.needs_gpu && !device.is_gpu && !device.name.empty();
    timers_[i]->setDisabled(is_lacking);
    timers_[i]->setText(qt_text(timer.title + (is_lacking ? " (needs a GPU)" : "")));
  }
  default_timers_ = std::move(default_timers);
  timers_chosen_ ? show_summary() : tick(default_timers_);
}

void MethodForm::show_plan(const Plan& plan) {
  timers_chosen_ = !plan.timers.empty();
  tick(timers_chosen_ ? plan.timers : default_timers_);
  rank_by_->setCurrentIndex(std::max(rank_by_->findData(qt_text(plan.rank_by)), 0));
  cache_->setCurrentIndex(static_cast<int>(plan.cache));
  precision_->setValue(plan.sampling.precision * 100);
  time_limit_->setValue(plan.sampling.time_limit.count() / 1e6);
  samples_->setValue(static_cast<int>(plan.sampling.count.value_or(0)));
  launch_limit_->setValue(plan.launch_limit ? std::max(plan.launch_limit->count() / 1e6, 0.001)
                                            : 0);
  setup_limit_->setValue(plan.setup_limit ? std::max(plan.setup_limit->count() / 1e6, 0.1) : 0);
}

void MethodForm::fill_in(Plan& plan) const {
  if (timers_chosen_) plan.timers = ticked();
  if (timers_chosen_ && plan.timers.empty()) throw InputError("Tick at least one timer.");
  plan.rank_by = rank_by_->currentData().toString().toStdString();
  plan.cache = static_cast<CacheMode>(cache_->currentIndex());
  plan.sampling.precision = precision_setting(precision_->value());
  plan.sampling.time_limit = seconds_setting("time limit", time_limit_->value());
  if (samples_->value() > 0) plan.sampling.count = samples_setting(samples_->value());
  if (launch_limit_->value() > 0)
    plan.launch_limit = seconds_setting("launch limit", launch_limit_->value());
  if (setup_limit_->value() > 0)
    plan.setup_limit = seconds_setting("setup limit", setup_limit_->value());
}

}  // namespace syncscope
