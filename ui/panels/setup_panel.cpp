#include "ui/panels/setup_panel.h"

#include <algorithm>

#include "core/engine/schedule.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "ui/panels/controls.h"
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
      method_(new MethodForm) {
  auto* const content = new QWidget;
  QVBoxLayout* const column = make_column(content, 12, 8);
  column->addWidget(make_label(task == Task::bandwidth ? "Tests" : "Workloads", "heading"));
  column->addWidget(picker_, 1);
  column->addWidget(make_label("Sizes", "heading"));
  if (task == Task::bandwidth) {
    column->addWidget(fields_[nullptr] = new SizeField("sizes", "Bytes in each copy"));
  } else {
    for (const Workload* workload : catalogue.listed()) {
      const WorkloadInfo& info = workload->info();
      column->addWidget(fields_[workload] =
                            new SizeField(qt_text("sizes-" + info.name),
                                          qt_text(info.title + ": " + info.size_unit)));
    }
  }
  column->addWidget(method_);
  make_column(this, 0, 0)->addWidget(make_scroller(content));

  for (const auto& [workload, field] : fields_)
    connect(field, &SizeField::changed, this, &SetupPanel::changed);
  connect(method_, &MethodForm::changed, this, &SetupPanel::changed);
  connect(picker_, &WorkloadPicker::changed, this, [this] {
    workloads_chosen_ = true;
    update_size_fields();
    Q_EMIT changed();
  });
  show_plan(default_plan(task));
}

void SetupPanel::update_size_fields() {
  const std::vector<const Workload*> ticked = picker_->ticked();
  for (const auto& [workload, field] : fields_) {
    const bool wanted = !workload || std::ranges::count(ticked, workload) > 0;
    field->setVisible(wanted);
    if (wanted) field->serve(workload ? std::vector{workload} : ticked, device_);
  }
}

void SetupPanel::set_device(const DeviceInfo& device) {
  device_ = device;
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
  workloads_chosen_ = !names.empty();
  workloads_chosen_ ? picker_->tick_only(names) : set_device(device_);
}

Plan SetupPanel::plan() const {
  Plan plan{.task = task_, .device = device_.id};
  for (const Workload* workload : picker_->ticked()) {
    const SizeField* const field = fields_.at(task_ == Task::bandwidth ? nullptr : workload);
    plan.workloads.push_back({workload->info().name, field->sizes()});
  }
  if (plan.workloads.empty()) throw InputError("Tick at least one thing to measure.");
  method_->fill_in(plan);
  schedule(plan, catalogue_, device_);
  return plan;
}

}  // namespace syncscope
