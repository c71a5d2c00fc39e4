#include "ui/panels/sizes_form.h"

#include <QHBoxLayout>
#include <QMenu>
#include <algorithm>
#include <utility>

#include "ui/panels/controls.h"
#include "ui/panels/size_field.h"
#include "ui/text.h"

namespace syncscope {
namespace {

void discard_field(SizeField* field) {
  field->hide();
  // Later, since it may be its own button that was clicked.
  field->setParent(nullptr);
  field->deleteLater();
}

}  // namespace

SizesForm::SizesForm(const QString& title)
    : shared_(new SizeField("sizes")),
      add_(make_link("own-sizes", "Override…",
                     "Give one of the ticked workloads sizes of its own.")) {
  auto* const menu = new QMenu(this);
  menu->setObjectName("own-sizes-menu");
  add_->setMenu(menu);
  add_->setPopupMode(QToolButton::InstantPopup);
  QSizePolicy policy = add_->sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  add_->setSizePolicy(policy);
  QHBoxLayout* const heading = make_row(nullptr, {{make_label(title, "heading"), 1}, add_});
  QVBoxLayout* const column = make_column(this, 0, 4);
  column->addLayout(heading);
  column->addWidget(shared_);

  connect(shared_, &SizeField::changed, this, &SizesForm::changed);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { list_choices(*menu); });
}

void SizesForm::list_choices(QMenu& menu) {
  menu.clear();
  for (const Workload* workload : ticked_) {
    menu.addAction(as_menu_text(workload->info().title), this,
                   [this, workload] {
                     add_override(workload, shared());
                     serve_fields();
                     overrides_.at(workload)->findChild<QLineEdit*>()->setFocus();
                   })
        ->setDisabled(overrides_.contains(workload));
  }
  for (SizedKernel kernel : kernels_) {
    kernel.sizes = shared().empty() ? kernel.guessed : shared();
    menu.addAction(as_menu_text(kernel.name), this,
                   [this, kernel] {
                     add_override(kernel);
                     kernel_overrides_.at(kernel.row)->findChild<QLineEdit*>()->setFocus();
                     Q_EMIT kernel_sizes_typed(kernel.row, kernel.sizes);
                   })
        ->setDisabled(kernel_overrides_.contains(kernel.row));
  }
}

SizeField* SizesForm::make_override(const std::string& id, const std::string& title,
                                    const std::string& sizes, const std::function<void()>& share) {
  auto* const field = new SizeField(qt_text("sizes-" + id));
  field->set_sizes(sizes);
  QToolButton* const remove =
      make_link(qt_text("share-sizes-" + id), "✕", "Use the shared sizes again.");
  remove->setAccessibleName("Use the shared sizes");
  QHBoxLayout* const heading = make_row(nullptr, {{make_label(qt_text(title)), 1}, remove});
  static_cast<QVBoxLayout*>(field->layout())->insertLayout(0, heading);
  layout()->addWidget(field);
  connect(remove, &QToolButton::clicked, this, [this, share] {
    share();
    serve_fields();
    Q_EMIT changed();
  });
  return field;
}

void SizesForm::add_override(const Workload* workload, const std::string& sizes) {
  const WorkloadInfo& info = workload->info();
  overrides_[workload] =
      make_override(info.name, info.title + ": " + info.size_unit, sizes,
                    [this, workload] { discard_field(overrides_.extract(workload).mapped()); });
  connect(overrides_[workload], &SizeField::changed, this, &SizesForm::changed);
}

void SizesForm::add_override(const SizedKernel& kernel) {
  const std::size_t row = kernel.row;
  SizeField* const field = kernel_overrides_[row] =
      make_override(kernel.name, kernel.name, kernel.sizes, [this, row] {
        discard_field(kernel_overrides_.extract(row).mapped());
        Q_EMIT kernel_sizes_typed(row, {});
      });
  connect(field, &SizeField::changed, this,
          [this, row, field] { Q_EMIT kernel_sizes_typed(row, field->sizes()); });
}

void SizesForm::serve_kernels(std::vector<SizedKernel> kernels) {
  kernels_ = std::move(kernels);
  // A field stays while it has its kernel's sizes, even while they are empty for being retyped.
  std::erase_if(kernel_overrides_, [this](const auto& entry) {
    const auto kernel = std::ranges::find(kernels_, entry.first, &SizedKernel::row);
    const bool stays =
        kernel != kernels_.end() && kernel->sizes == entry.second->sizes() &&
        entry.second->template findChild<QLineEdit*>(qt_text("sizes-" + kernel->name));
    if (!stays) discard_field(entry.second);
    return !stays;
  });
  for (const SizedKernel& kernel : kernels_) {
    if (!kernel.sizes.empty() && !kernel_overrides_.contains(kernel.row)) add_override(kernel);
  }
  serve_fields();
}

void SizesForm::serve(std::vector<const Workload*> ticked, const DeviceInfo& device,
                      const Space& space) {
  ticked_ = std::move(ticked);
  device_ = device;
  space_ = space;
  serve_fields();
}

void SizesForm::serve_fields() {
  std::vector<const Workload*> sharing = ticked_;
  for (const auto& [workload, field] : overrides_) {
    const bool is_ticked = std::erase(sharing, workload) > 0;
    field->setVisible(is_ticked);
    if (is_ticked) field->serve({workload}, {}, device_, space_);
  }
  std::vector<std::string> guessed;
  for (const SizedKernel& kernel : kernels_) {
    if (kernel_overrides_.contains(kernel.row)) {
      kernel_overrides_.at(kernel.row)
          ->serve({}, {shared().empty() ? kernel.guessed : shared()}, device_, space_);
    } else {
      guessed.push_back(kernel.guessed);
    }
  }
  add_->setVisible(ticked_.size() + kernels_.size() > 1);
  shared_->serve(std::move(sharing), guessed, device_, space_);
}

void SizesForm::show_sizes(const std::string& shared,
                           const std::map<const Workload*, std::string>& own) {
  for (const auto& [workload, field] : std::exchange(overrides_, {})) discard_field(field);
  for (const auto& [workload, sizes] : own) add_override(workload, sizes);
  shared_->set_sizes(shared);
  serve_fields();
}

std::string SizesForm::shared() const { return shared_->sizes(); }

std::string SizesForm::sizes_of(const Workload* workload) const {
  return overrides_.contains(workload) ? overrides_.at(workload)->sizes() : shared();
}

}  // namespace syncscope
