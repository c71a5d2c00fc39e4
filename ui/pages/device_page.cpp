#include "ui/pages/device_page.h"

#include <fmt/format.h>

#include <QFormLayout>
#include <utility>

#include "core/model/format.h"
#include "core/report/sweep_figure.h"
#include "ui/charts/figure_view.h"
#include "ui/panels/controls.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/text_table.h"
#include "ui/text.h"

namespace syncscope {
namespace {

bool is_calibration(const Run& run) { return run.start.plan.task == Task::calibration; }

}  // namespace

DevicePage::DevicePage(const Workbench& workbench, QWidget* parent)
    : Page(parent),
      workbench_(workbench),
      name_(make_label({}, "heading")),
      properties_(new QFormLayout),
      headline_(make_headline()),
      source_(make_label({}, "muted")),
      charts_(new FigureView),
      caption_(make_label({}, "muted")),
      errors_(new TextTable("timer-errors", "Each timer's error")),
      findings_(new FindingsPanel) {
  setObjectName("calibration");
  charts_->setObjectName("charts");
  charts_->set_placeholder("Press Run to try every timer on kernels whose length is known.");
  name_->setObjectName("device-name");
  properties_->setRowWrapPolicy(QFormLayout::WrapAllRows);
  properties_->setVerticalSpacing(1);
  auto* const facts = new QWidget;
  QVBoxLayout* const lines = make_column(facts, 12, 8);
  lines->addWidget(name_);
  lines->addLayout(properties_);
  lines->addStretch();

  auto* const results = new QWidget;
  QVBoxLayout* const column = make_column(results, 0, 0);
  column->addLayout(make_header({headline_, source_}));
  column->addWidget(charts_, 1);
  column->addLayout(make_header({caption_, errors_}));
  errors_->setFixedHeight(
      (fontMetrics().height() + 7) * static_cast<int>(timer_kinds().size() + 1) + 8);
  make_column(this, 0, 0)
      ->addWidget(make_splitter(
          Qt::Horizontal, "columns",
          {{make_scroller(facts), 250}, {make_surface(results), 0}, {findings_, 270}}));
}

void DevicePage::set_device(const DeviceInfo& device) {
  if (!device_.id.empty() && device.id != device_.id)
    dismissed_ = workbench_.runs().latest(is_calibration);
  device_ = device;
  refresh();
}

void DevicePage::show_properties(const DeviceInfo& device) {
  name_->setText(qt_text(device.name));
  const Properties properties = device_properties(device, run_);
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

void DevicePage::refresh() {
  run_ = workbench_.runs().latest(is_calibration);
  if (run_ == dismissed_) {
    run_ = workbench_.runs().latest(
        [&](const Run& run) { return is_calibration(run) && run.start.device == device_; });
  }
  show_properties(run_ ? run_->start.device : device_);
  std::vector<Figure> figures;
  for (const CurveSet& set : run_ ? curve_sets(*run_) : std::vector<CurveSet>()) {
    if (!set.curves.empty()) figures.push_back(sweep_figure(*run_, set, Metric::time));
  }
  charts_->set_figures(std::move(figures));
  const Table errors = run_ ? timer_error_table(*run_) : Table();
  errors_->show_table(errors);
  errors_->setVisible(run_ != nullptr);
  errors_->setToolTip(as_markup(qt_text(join(errors.notes, "\n"))));
  caption_->setText(qt_text(errors.title));
  headline_->setText(
      run_ && run_->calibration
          ? qt_text(fmt::format("Gated events add {} here, which the calibrated timer takes off.",
                                format_duration(run_->calibration->fixed_cost)))
          : "How far off is each timer here?");
  source_->setText(run_ ? qt_text(describe_run(*run_))
                        : "A spin kernel runs for a set time, so each timer's error can be seen.");
  findings_->set_findings(run_ ? run_->findings : std::vector<Finding>(),
                          "What the calibration shows will appear here.");
}

Sheet DevicePage::sheet() const {
  return {headline_->text().toStdString(), source_->text().toStdString(),
          charts_->charts().figures(), charts_->framing()};
}

Recording DevicePage::shown_runs() const { return run_ ? Recording{{*run_}} : Recording{}; }

}  // namespace syncscope
