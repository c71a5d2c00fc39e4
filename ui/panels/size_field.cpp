#include "ui/panels/size_field.h"

#include <QHBoxLayout>
#include <QLineEdit>
#include <algorithm>
#include <set>
#include <span>

#include "core/engine/schedule.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "ui/panels/controls.h"
#include "ui/panels/range_fields.h"
#include "ui/text.h"

namespace syncscope {

SizeField::SizeField(const QString& id)
    : range_(new RangeFields(id)),
      edit_(described(
          new QLineEdit, id, "Sizes as text",
          "Write FROM:TO:STEP, where the step x2 doubles and +100 adds 100, or list sizes "
          "separated by commas (1000, 64K, 2^20, 1e6). Leave this empty for the default sizes.")),
      status_(make_label({}, "muted")) {
  status_->setObjectName(id + "-status");
  status_->setAlignment(Qt::AlignTop);
  status_->setMinimumHeight(2 * fontMetrics().height());
  auto* const as_text = new QHBoxLayout;
  as_text->setSpacing(6);
  QLabel* const label = make_line({}, "muted");
  label->setText("As text");
  as_text->addWidget(label);
  as_text->addWidget(edit_, 1);
  QVBoxLayout* const column = make_column(this, 0, 4);
  column->addWidget(range_);
  column->addLayout(as_text);
  column->addWidget(status_);
  connect(edit_, &QLineEdit::textEdited, this, &SizeField::show_range);
  connect(range_, &RangeFields::edited, edit_, &QLineEdit::setText);
  connect(edit_, &QLineEdit::textChanged, this, [this] {
    review();
    Q_EMIT changed();
  });
}

void SizeField::serve(std::vector<const Workload*> workloads,
                      const std::vector<std::string>& guessed, const DeviceInfo& device,
                      const Space& space) {
  workloads_ = std::move(workloads);
  device_ = device;
  space_ = space;
  std::set<std::string> defaults(guessed.begin(), guessed.end());
  for (const Workload* workload : workloads_) defaults.insert(workload->default_sizes(device));
  has_one_default_ = defaults.size() == 1;
  const std::string before = usual_;
  usual_ = !workloads_.empty()                         ? workloads_.front()->default_sizes(device)
           : has_one_default_ && !space.has(kSizeAxis) ? *defaults.begin()
                                                       : "";
  edit_->setPlaceholderText(defaults.size() > 1 ? "Varies by workload" : qt_text(usual_));
  // It would rewrite a range that is being typed.
  if (usual_ != before) show_range();
  review();
}

void SizeField::show_range() { range_->show_range(edit_->text(), qt_text(usual_)); }

std::string SizeField::sizes() const { return edit_->text().trimmed().toStdString(); }

void SizeField::set_sizes(const std::string& sizes) {
  edit_->setText(qt_text(sizes));
  show_range();
}

std::string SizeField::summary_of(const std::vector<Size>& longest) const {
  if (longest.empty())
    return workloads_.empty() && !space_.has(kSizeAxis)
               ? "Each kernel uses its default sizes until you set these."
               : "Set by the axes";
  const std::string count = format_plural(longest.size(), "size");
  if (sizes().empty() && !has_one_default_) return "Up to " + count;
  std::vector<std::string> shown;
  for (const Size size : std::span(longest).first(std::min<std::size_t>(longest.size(), 3)))
    shown.push_back(format_count(size));
  return count + ": " + join(shown, ", ") +
         (longest.size() > 3 ? " … " + format_count(longest.back()) : "");
}

void SizeField::review() {
  try {
    const std::string own = sizes().empty() ? usual_ : sizes();
    std::vector<Size> longest =
        workloads_.empty() && !own.empty() ? parse_sizes(own) : std::vector<Size>();
    Bytes needed;
    for (const Workload* workload : workloads_) {
      const std::vector<Size> listed = sizes_for(*workload, sizes(), device_);
      std::set<std::string> read;
      for (const auto& [axis, role] : workload->axes_in(space_)) read.insert(axis);
      std::vector<AxisGroup> largest;
      if (read.contains(kSizeAxis) && !space_.has(kSizeAxis)) {
        if (listed.size() > longest.size()) longest = listed;
        largest.push_back(axis_of_sizes(kSizeAxis, {listed.back()}));
      }
      for (const Coordinates& at : space_.combinations(read, largest))
        needed = std::max(needed, workload->device_memory(at));
    }
    // Too large is allowed: those sizes are marked, and the rest are measured.
    const bool fits = device_.id.empty() || needed <= device_.memory;
    std::string text = summary_of(longest);
    if (needed.count > 0) text += "\nNeeds " + format_bytes(needed);
    if (!fits) text += ", and the device has " + format_bytes(device_.memory);
    status_->setText(with_units_bound(text));
    set_role(status_, fits ? "muted" : "warning");
  } catch (const InputError& error) {
    status_->setText(qt_text(capitalised(error.what())));
    set_role(status_, "error");
  }
}

}  // namespace syncscope
