#include "ui/panels/size_field.h"

#include <QLineEdit>
#include <algorithm>
#include <set>

#include "core/engine/schedule.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {

SizeField::SizeField(const QString& id, const QString& title, QWidget* parent)
    : QWidget(parent),
      edit_(described(
          new QLineEdit, id, "Sizes of " + title,
          "Sizes between commas (1000, 64K, 2^20, 1e6), or a range: 2:1M:x2 doubles, and "
          "100:1000:+100 adds. K, M and G are powers of 1024. Leave it empty for the default.")),
      status_(make_label({}, "muted")) {
  status_->setObjectName(id + "-status");
  QVBoxLayout* const column = make_column(this, 0, 2);
  column->addWidget(make_label(title));
  column->addWidget(edit_);
  column->addWidget(status_);
  connect(edit_, &QLineEdit::textChanged, this, [this] {
    review();
    Q_EMIT changed();
  });
}

void SizeField::serve(std::vector<const Workload*> workloads, const DeviceInfo& device,
                      const Space& space) {
  workloads_ = std::move(workloads);
  device_ = device;
  space_ = space;
  if (!workloads_.empty())
    edit_->setPlaceholderText(qt_text(workloads_.front()->default_sizes(device)));
  review();
}

std::string SizeField::sizes() const { return edit_->text().trimmed().toStdString(); }

void SizeField::set_sizes(const std::string& sizes) { edit_->setText(qt_text(sizes)); }

void SizeField::review() {
  try {
    std::size_t count = 0;
    Bytes needed;
    for (const Workload* workload : workloads_) {
      const std::vector<Size> listed = sizes_for(*workload, sizes(), device_);
      std::set<std::string> read;
      for (const auto& [axis, role] : workload->axes_in(space_)) read.insert(axis);
      std::vector<AxisGroup> largest;
      if (read.contains(kSizeAxis) && !space_.has(kSizeAxis)) {
        count = std::max(count, listed.size());
        largest.push_back(axis_of_sizes(kSizeAxis, {listed.back()}));
      }
      for (const Coordinates& at : space_.combinations(read, largest))
        needed = std::max(needed, workload->device_memory(at));
    }
    // Too large is allowed: those sizes are marked, and the rest are measured.
    const bool fits = device_.id.empty() || needed <= device_.memory;
    std::string text =
        count == 0 && !workloads_.empty() ? "Set by the axes" : format_plural(count, "size");
    if (needed.count > 0) text += " · needs " + format_bytes(needed);
    if (!fits) text += ", and the device has " + format_bytes(device_.memory);
    status_->setText(qt_text(text));
    set_role(status_, fits ? "muted" : "warning");
  } catch (const InputError& error) {
    status_->setText(qt_text(error.what()).section(": ", 1));
    set_role(status_, "error");
  }
}

}  // namespace syncscope
