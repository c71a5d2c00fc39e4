#include "ui/panels/setup_panel.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QHBoxLayout>
#include <QToolButton>
#include <algorithm>
#include <map>
#include <set>

#include "core/engine/schedule.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "ui/panels/axes_form.h"
#include "ui/panels/controls.h"
#include "ui/panels/explain_boxes.h"
#include "ui/panels/kernel_panel.h"
#include "ui/panels/method_form.h"
#include "ui/panels/sizes_form.h"
#include "ui/panels/workload_picker.h"
#include "ui/theme.h"

namespace syncscope {

SetupPanel::SetupPanel(Task task, bool measures_copies, const Catalogue& catalogue)
    : task_(task),
      measures_copies_(measures_copies),
      catalogue_(catalogue),
      picker_(
          new WorkloadPicker(measures_copies ? catalogue.bandwidth_tests() : catalogue.listed())),
      kernels_(new KernelPanel),
      show_built_in_(make_choice("built-in", "Built-in",
                                 "Kernels and cuBLAS calls that come with SyncScope.")),
      show_own_(make_choice("own", "Your own",
                            "Kernels from your .cu files, and callables from your .py files.")),
      both_(described(new QCheckBox, "both-sides", "Time built-in and own workloads",
                      "Run the built-in workloads and your own kernels together, and rank them.")),
      offer_(make_link("use-settings", "Use the shown run's settings",
                       "The run in the chart used different settings. Click to copy them here; "
                       "nothing is run.")),
      sizes_(new SizesForm(measures_copies ? "Bytes per copy" : "Sizes")),
      axes_(new AxesForm),
      method_(new MethodForm),
      explain_(new ExplainBoxes) {
  auto* const content = new QWidget;
  QVBoxLayout* const column = make_column(content, 12, 8);
  column->setContentsMargins(12, 2, 12, 12);
  column->addLayout(make_switch());
  for (QWidget* part : std::initializer_list<QWidget*>{picker_, kernels_, both_, sizes_, axes_,
                                                       method_, explain_, offer_})
    column->addWidget(part);
  column->insertStretch(column->indexOf(offer_));
  kernels_->hide();
  offer_->hide();
  make_column(this, 0, 0)->addWidget(make_scroller(content));

  connect(sizes_, &SizesForm::changed, this, &SetupPanel::changed);
  connect(sizes_, &SizesForm::kernel_sizes_typed, this,
          [this](std::size_t index, const std::string& sizes) {
            KernelRow row = kernels_->kernels().rows().at(index);
            row.choice.sizes = sizes;
            kernels_->kernels().set_row(index, std::move(row));
          });
  connect(offer_, &QToolButton::clicked, this,
          [this] { Q_EMIT plan_wanted(offered_.value_or(Plan{})); });
  for (QAbstractButton* button : std::initializer_list<QAbstractButton*>{show_own_, both_})
    connect(button, &QAbstractButton::toggled, this, [this] {
      update_size_fields();
      Q_EMIT changed();
    });
  connect(this, &SetupPanel::changed, this, &SetupPanel::review_offer);
  explain_->setHidden(measures_copies);
  connect(method_, &MethodForm::changed, this, &SetupPanel::changed);
  connect(&kernels_->kernels(), &KernelList::changed, this, &SetupPanel::changed);
  connect(axes_, &AxesForm::changed, this, [this] { take_axes(true); });
  connect(this, &SetupPanel::changed, this, &SetupPanel::update_switch);
  connect(this, &SetupPanel::changed, this, &SetupPanel::follow_kernels);
  connect(this, &SetupPanel::changed, this, &SetupPanel::review_axes);
  connect(picker_, &WorkloadPicker::changed, this, [this] {
    workloads_chosen_ = true;
    update_size_fields();
    Q_EMIT changed();
  });
  show_plan(default_plan(task));
}

// By the panel's height and not by what is in it, so that a tick moves nothing.
void SetupPanel::resizeEvent(QResizeEvent* event) {
  QWidget::resizeEvent(event);
  const int em = scaled_font(1).pixelSize();
  picker_->setFixedHeight(
      std::clamp(height() - 29 * em, 13 * em, (measures_copies_ ? 17 : 44) * em));
}

QHBoxLayout* SetupPanel::make_switch() {
  auto* const row = new QHBoxLayout;
  auto* const group = new QButtonGroup(this);
  row->setSpacing(2);

  for (QToolButton* button : {show_built_in_, show_own_}) {
    group->addButton(button);
    row->addWidget(button, 1);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    if (measures_copies_) button->hide();
  }
  show_built_in_->setChecked(true);
  connect(show_built_in_, &QToolButton::toggled, picker_, &QWidget::setVisible);
  connect(show_own_, &QToolButton::toggled, kernels_, &QWidget::setVisible);
  return row;
}

void SetupPanel::update_switch() {
  const auto label = [](QToolButton* button, auto count) {
    button->setText(button->accessibleName() + (count > 0 ? QString(" (%1)").arg(count) : ""));
  };
  const auto built_in = std::ssize(picker_->ticked());
  const auto own = std::ranges::count(kernels_->kernels().rows(), true, &KernelRow::ticked);
  label(show_built_in_, built_in);
  label(show_own_, own);
  both_->setText(show_own_->isChecked() ? "Also time the built-in ones" : "Also time your own");
  both_->setVisible(show_own_->isChecked() ? built_in > 0 && !kernels_->kernels().rows().empty()
                                           : own > 0);
}

void SetupPanel::follow_kernels() {
  Plan wanted{.task = task_};
  const KernelList& list = kernels_->kernels();
  std::vector<SizedKernel> sized;
  for (std::size_t index = 0; index < list.rows().size(); ++index) {
    KernelRow row = list.rows()[index];
    if (!row.ticked || !(show_own_->isChecked() || both_->isChecked())) continue;
    const KernelChoice& choice = wanted.kernels.emplace_back(list.as_run(row));
    row.choice.sizes.clear();
    if (!uses_capture(choice) || !choice.sizes.empty())
      sized.push_back({index, choice.name.empty() ? file_name_of(choice) : choice.name,
                       list.guesses_of(row).sizes, choice.sizes});
  }
  const bool has_own_sizes = !sized.empty();
  sizes_->serve_kernels(std::move(sized));
  sizes_->setHidden(wanted_workloads().empty() && !wanted.kernels.empty() && !has_own_sizes);
  method_->set_device(device_, default_timers(wanted, measures_copies_, device_));
}

void SetupPanel::open_kernels(const std::filesystem::path& file) {
  show_own_->setChecked(true);
  kernels_->open(file);
}

std::vector<const Workload*> SetupPanel::wanted_workloads() const {
  return show_built_in_->isChecked() || both_->isChecked() ? picker_->ticked()
                                                           : std::vector<const Workload*>();
}

void SetupPanel::update_size_fields() { sizes_->serve(wanted_workloads(), device_, space_); }

void SetupPanel::offer_plan_of(const Run* run) {
  const std::optional<Plan> plan =
      run && !run->is_imported() ? std::optional(run->start.plan) : std::nullopt;
  if (std::exchange(offered_, plan) != plan) review_offer();
}

void SetupPanel::review_offer() {
  const auto subject = [](Plan plan) {
    for (WorkloadChoice& choice : plan.workloads)
      choice.sizes = choice.sizes.empty() ? plan.sizes : choice.sizes;
    for (KernelChoice& choice : plan.kernels)
      choice.sizes = choice.sizes.empty() ? plan.sizes : choice.sizes;
    std::ranges::sort(plan.workloads, {}, &WorkloadChoice::name);
    return Plan{.workloads = plan.workloads, .kernels = plan.kernels, .axes = plan.axes};
  };
  try {
    offer_->setVisible(offered_ && subject(*offered_) != subject(plan()));
  } catch (const InputError&) {
    offer_->setVisible(offered_.has_value());
  }
}

void SetupPanel::take_axes(bool may_compile) {
  Plan typed;
  axes_->fill_in(typed);
  try {
    space_ = Space(Plan{.axes = typed.axes});
    kernels_->kernels().set_space(space_, may_compile);
    update_size_fields();
  } catch (const InputError&) {
    // review_axes shows it.
  }
  Q_EMIT changed();
}

void SetupPanel::review_axes() {
  Plan typed;
  axes_->fill_in(typed);
  // The bandwidth tests have no axes of their own, but a plan may bring a condition.
  axes_->setHidden(measures_copies_ && typed == Plan{});
  if (typed == Plan{}) return axes_->show_status({}, false);
  try {
    const Plan whole = plan();
    std::size_t cases = 0;
    for (const Sweep& sweep : schedule(whole, catalogue_, device_)) cases += sweep.cases.size();
    std::set<std::string> axes;
    for (const AxisGroup& group : space_.groups())
      axes.insert(group.names.begin(), group.names.end());
    // Which axes a user's kernel reads is known only once it is compiled.
    axes_->show_status(whole.kernels.empty()
                           ? format_plural(cases, "case")
                           : format_plural(Space(whole).combinations(axes).size(), "combination"),
                       false);
  } catch (const InputError& error) {
    axes_->show_status(error.what(), true);
  }
}

void SetupPanel::set_device(const DeviceInfo& device) {
  device_ = device;
  kernels_->kernels().set_architecture(device.architecture);
  follow_kernels();
  if (workloads_chosen_) return update_size_fields();
  std::vector<std::string> names{"vector-add"};
  if (measures_copies_) {
    for (const Workload* test : catalogue_.bandwidth_tests()) {
      const bool has_meaning = device.is_gpu || test->info().limit != Limit::link;
      if (has_meaning && test->unsupported_on(device).empty()) names.push_back(test->info().name);
    }
  }
  picker_->tick_only(names);
  workloads_chosen_ = false;
}

void SetupPanel::show_sizes(const Plan& plan, std::vector<KernelChoice>& own) {
  std::map<const Workload*, std::vector<std::string>> lists;
  for (const WorkloadChoice& choice : plan.workloads)
    lists[&catalogue_.find(choice.name)].push_back(choice.sizes.empty() ? plan.sizes
                                                                        : choice.sizes);
  std::map<const Workload*, std::string> sizes;
  std::map<std::string, int> uses;
  for (const auto& [workload, its] : lists) ++uses[sizes[workload] = join(its, ",")];
  for (KernelChoice& choice : own)
    ++uses[choice.sizes = choice.sizes.empty() ? plan.sizes : choice.sizes];

  // An own kernel that is given none takes the shared ones, so with one such nothing is shared.
  const std::string shared =
      uses.empty() ? plan.sizes
      : uses.contains("")
          ? ""
          : std::ranges::max_element(uses, {}, &decltype(uses)::value_type::second)->first;
  std::erase_if(sizes, [&](const auto& entry) { return entry.second == shared; });
  for (KernelChoice& choice : own) {
    if (choice.sizes == shared) choice.sizes.clear();
  }
  sizes_->show_sizes(shared, sizes);
}

void SetupPanel::show_plan(const Plan& plan) {
  std::vector<KernelChoice> own = plan.kernels;
  show_sizes(plan, own);
  method_->show_plan(plan);
  explain_->show_plan(plan);
  kernels_->show_choices(own);
  {
    // Opening a plan compiles nothing, whatever its axes.
    const QSignalBlocker quiet(axes_);
    axes_->show_plan(plan);
  }
  take_axes(false);
  (own.empty() ? show_built_in_ : show_own_)->setChecked(true);
  both_->setChecked(!own.empty() && !plan.workloads.empty());

  std::vector<std::string> names;
  names.reserve(plan.workloads.size());
  for (const WorkloadChoice& choice : plan.workloads) names.push_back(choice.name);
  if (!names.empty()) return picker_->tick_only(names);
  workloads_chosen_ = workloads_chosen_ && !own.empty();
  set_device(device_);
}

Plan SetupPanel::plan() const {
  Plan plan{.task = task_, .device = device_.id};
  for (const Workload* workload : wanted_workloads())
    plan.workloads.push_back({workload->info().name, sizes_->sizes_of(workload)});
  if (show_own_->isChecked() || both_->isChecked()) plan.kernels = kernels_->kernels().ticked();
  for (KernelChoice& choice : plan.kernels) {
    if (trimmed(choice.sizes).empty() && !uses_capture(choice)) choice.sizes = sizes_->shared();
  }

  if (plan.workloads.empty() && plan.kernels.empty())
    throw InputError("Tick at least one workload to measure.");
  axes_->fill_in(plan);
  method_->fill_in(plan);
  explain_->fill_in(plan);
  schedule(plan, catalogue_, device_);
  return plan;
}

}  // namespace syncscope
