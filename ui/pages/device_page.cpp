#include "ui/pages/device_page.h"

#include <QFormLayout>
#include <QTabWidget>
#include <utility>

#include "core/model/format.h"
#include "core/report/tables.h"
#include "core/timers/timer.h"
#include "ui/charts/chart_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

DevicePage::DevicePage(const PageKind& kind, Workbench& workbench)
    : Page(kind, workbench),
      name_(make_label()),
      properties_(new QFormLayout),
      errors_(new TextTable("timer-errors", "Each timer's error")) {
  name_->setObjectName("device-name");
  properties_->setRowWrapPolicy(QFormLayout::WrapAllRows);
  properties_->setVerticalSpacing(1);
  auto* const facts = new QWidget;
  QVBoxLayout* const lines = make_column(facts, 12, 8);
  lines->setContentsMargins(12, 2, 12, 12);
  name_->setFont(scaled_font(1, true));
  lines->addWidget(name_);
  lines->addLayout(properties_);
  lines->addStretch();

  auto* const details = new QTabWidget;
  details->setAccessibleName("Details");
  details->addTab(errors_, "Each timer's error in µs, by kernel duration");
  const int rows =
      static_cast<int>(std::ranges::count(timer_kinds(), false, &TimerKind::is_back_to_back)) + 3;
  lay_out({.left_title = "Device",
           .left = make_scroller(facts),
           .chart = charts_,
           .lower = details,
           .lower_height = rows * (fontMetrics().height() + 6) + 4});
}

void DevicePage::set_device(const DeviceInfo& device) {
  if (front() && !device_.id.empty() && device.id != device_.id) dismissed_ = front()->number;
  device_ = device;
  refresh();
}

void DevicePage::show_properties(const DeviceInfo& device, const Run* run) {
  name_->setText(qt_text(device.name));
  const Properties properties = device_properties(device, run);
  if (properties == std::exchange(shown_, properties)) return;
  while (properties_->rowCount() > 0) properties_->removeRow(0);
  for (const auto& [name, value] : properties) {
    QLabel* const text = make_label(qt_text(value));
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text->setContentsMargins(0, 0, 0, 6);
    QLabel* const label = make_label(qt_text(name), "muted");
    label->setWordWrap(false);
    properties_->addRow(label, text);
  }
}

const HeldRun* DevicePage::shown_run() const {
  if (front() && front()->number != dismissed_) return front();
  return workbench_.runs().latest(
      [&](const Run& run) { return run.task() == task() && run.start.device == device_; });
}

void DevicePage::refresh() {
  const HeldRun* const held = shown_run();
  const Report report = report_on(held);
  show_properties(held ? held->run.start.device : device_, held ? &held->run : nullptr);
  charts_->set_charts(report.charts({}, {}).charts);
  const Table errors = report.table(kTimerErrorsSection);
  errors_->show_table(errors);
  errors_->setToolTip(as_markup(qt_text(join({errors.title, join(errors.notes, "\n")}, "\n"))));
  show_report(report, false);
}

}  // namespace syncscope
