#include "ui/panels/setup_panel.h"

#include <QButtonGroup>
#include <QHBoxLayout>
#include <QToolButton>
#include <algorithm>
#include <set>

#include "core/engine/schedule.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "ui/panels/axes_form.h"
#include "ui/panels/controls.h"
#include "ui/panels/kernel_panel.h"
#include "ui/panels/method_form.h"
#include "ui/panels/size_field.h"
#include "ui/panels/workload_picker.h"
#include "ui/text.h"

namespace syncscope {
namespace {

std::vector<const Workload*> offered_for(Task task, const Catalogue& catalogue) {
  return task == Task::bandwidth ? catalogue.bandwidth_tests() : catalogue.listed();
}

}  // namespace

SetupPanel::SetupPanel(Task task, const Catalogue& catalogue, QWidget* parent)
    : QWidget(parent),
      task_(task),
      catalogue_(catalogue),
      picker_(new WorkloadPicker(offered_for(task, catalogue))),
      kernels_(new KernelPanel),
      show_built_in_(make_choice("built-in", "Built-in",
                                 "Kernels and cuBLAS calls that come with SyncScope.")),
      show_own_(make_choice("own", "Your own", "Kernels from your .cu files.")),
      axes_(new AxesForm),
      method_(new MethodForm) {
  auto* const content = new QWidget;
  QVBoxLayout* const column = make_column(content, 12, 8);
  QWidget* const built_in = make_built_in();
  column->addLayout(make_switch(built_in));
  column->addWidget(built_in, 1);
  column->addWidget(kernels_, 1);
  column->addWidget(axes_);
  column->addWidget(method_);
  kernels_->hide();
  make_column(this, 0, 0)->addWidget(make_scroller(content));

  for (const auto& [workload, field] : fields_)
    connect(field, &SizeField::changed, this, &SetupPanel::changed);
  connect(method_, &MethodForm::changed, this, &SetupPanel::changed);
  connect(&kernels_->kernels(), &KernelList::changed, this, &SetupPanel::changed);
  connect(axes_, &AxesForm::changed, this, [this] { take_axes(true); });
  connect(this, &SetupPanel::changed, this, &SetupPanel::update_switch);
  connect(this, &SetupPanel::changed, this, &SetupPanel::review_axes);
  connect(picker_, &WorkloadPicker::changed, this, [this] {
    workloads_chosen_ = true;
    update_size_fields();
    Q_EMIT changed();
  });
  show_plan(default_plan(task));
}

QWidget* SetupPanel::make_built_in() {
  auto* const built_in = new QWidget;
  QVBoxLayout* const column = make_column(built_in, 0, 8);
  column->addWidget(picker_, 1);
  if (task_ == Task::bandwidth) {
    column->addWidget(fields_[nullptr] = new SizeField("sizes", "Bytes in each copy"));
    return built_in;
  }
  for (const Workload* workload : catalogue_.listed()) {
    const WorkloadInfo& info = workload->info();
    column->addWidget(fields_[workload] =
                          new SizeField(qt_text("sizes-" + info.name),
                                        qt_text(info.title + ": " + info.size_unit)));
  }
  return built_in;
}

QHBoxLayout* SetupPanel::make_switch(QWidget* built_in) {
  auto* const row = new QHBoxLayout;
  auto* const group = new QButtonGroup(this);
  row->setSpacing(2);
  if (task_ == Task::bandwidth) row->addWidget(make_label("Tests", "heading"), 1);
  for (QToolButton* button : {show_built_in_, show_own_}) {
    group->addButton(button);
    row->addWidget(button, 1);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    if (task_ == Task::bandwidth) button->hide();
  }
  show_built_in_->setChecked(true);
  connect(show_built_in_, &QToolButton::toggled, built_in, &QWidget::setVisible);
  connect(show_own_, &QToolButton::toggled, kernels_, &QWidget::setVisible);
  return row;
}

// A plan holds what is ticked on both sides, so the side that is out of view shows its count.
void SetupPanel::update_switch() {
  const auto label = [](QToolButton* button, auto count) {
    button->setText(button->accessibleName() + (count > 0 ? QString(" (%1)").arg(count) : ""));
  };
  label(show_built_in_, picker_->ticked().size());
  label(show_own_, std::ranges::count(kernels_->kernels().rows(), true, &KernelRow::ticked));
}

void SetupPanel::open_kernels(const std::filesystem::path& file) {
  if (kernels_->kernels().rows().empty()) picker_->tick_only({});
  show_own_->setChecked(true);
  kernels_->open(file);
}

void SetupPanel::update_size_fields() {
  const std::vector<const Workload*> ticked = picker_->ticked();
  for (const auto& [workload, field] : fields_) {
    const bool wanted = !workload || std::ranges::count(ticked, workload) > 0;
    field->setVisible(wanted);
    if (wanted) field->serve(workload ? std::vector{workload} : ticked, device_, space_);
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
  axes_->setHidden(task_ == Task::bandwidth && typed == Plan{});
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
  method_->set_default_timers(default_timers(task_, task_ == Task::bandwidth, device));
  if (workloads_chosen_) return update_size_fields();
  std::vector<std::string> names{"vector-add"};
  if (task_ == Task::bandwidth) {
    for (const Workload* test : catalogue_.bandwidth_tests()) {
      const bool has_meaning = device.is_gpu || test->info().limit != Limit::link;
      if (has_meaning && test->unsupported_on(device).empty()) names.push_back(test->info().name);
    }
  }
  picker_->tick_only(names);
  workloads_chosen_ = false;
}

void SetupPanel::show_plan(const Plan& plan) {
  std::vector<std::string> names;
  std::map<const Workload*, std::vector<std::string>> sizes;
  for (const WorkloadChoice& choice : plan.workloads) {
    names.push_back(choice.name);
    std::vector<std::string>& lists =
        sizes[task_ == Task::bandwidth ? nullptr : &catalogue_.find(choice.name)];
    const std::string& list = choice.sizes.empty() ? plan.sizes : choice.sizes;
    if (std::ranges::count(lists, list) == 0) lists.push_back(list);
  }
  if (plan.workloads.empty()) sizes[nullptr] = {plan.sizes};
  for (const auto& [workload, field] : fields_) field->set_sizes(join(sizes[workload], ","));
  method_->show_plan(plan);
  std::vector<KernelChoice> own = plan.kernels;
  for (KernelChoice& choice : own) {
    if (choice.sizes.empty()) choice.sizes = plan.sizes;
  }
  kernels_->show_choices(own);
  {
    // Opening a plan compiles nothing, whatever its axes.
    const QSignalBlocker quiet(axes_);
    axes_->show_plan(plan);
  }
  take_axes(false);
  (own.empty() ? show_built_in_ : show_own_)->setChecked(true);
  workloads_chosen_ = !names.empty() || !own.empty();
  workloads_chosen_ ? picker_->tick_only(names) : set_device(device_);
}

Plan SetupPanel::plan() const {
  Plan plan{.task = task_, .device = device_.id};
  for (const Workload* workload : picker_->ticked()) {
    const SizeField* const field = fields_.at(task_ == Task::bandwidth ? nullptr : workload);
    plan.workloads.push_back({workload->info().name, field->sizes()});
  }
  plan.kernels = kernels_->kernels().ticked();
  if (plan.workloads.empty() && plan.kernels.empty())
    throw InputError("Tick at least one thing to measure.");
  axes_->fill_in(plan);
  method_->fill_in(plan);
  schedule(plan, catalogue_, device_);
  return plan;
}

}  // namespace syncscope
