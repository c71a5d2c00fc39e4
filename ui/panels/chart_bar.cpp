#include "ui/panels/chart_bar.h"

#include <QButtonGroup>

#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {

ChartBar::ChartBar(Metric metric, QWidget* parent)
    : QWidget(parent),
      metrics_(new QButtonGroup(this)),
      ceilings_(make_link(
          "measure-ceilings", "Measure the ceilings",
          "Run the fastest built-in kernels on this device, and draw their rates as the roof.")),
      log_x_(make_choice("log-x", "log x",
                         "Space the sizes by their ratios, so that small and large both show.")),
      log_y_(make_choice("log-y", "log y",
                         "Space the values by their ratios. Off, the axis is linear.")) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kChoices{{
      {"Time", "The median time of one launch."},
      {"Bandwidth", "Bytes read and written, over the time. GB is 10⁹ bytes."},
      {"FLOP/s", "Floating-point operations over the time."},
      {"Error ×", "Each timer's reading over that of the most accurate timer in the run."},
  }};
  auto* const row = new QHBoxLayout(this);
  row->setContentsMargins(10, 0, 10, 4);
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
  connect(metrics_, &QButtonGroup::idClicked, this, &ChartBar::changed);
  row->addStretch();
  for (QToolButton* scale : {log_x_, log_y_}) {
    scale->setChecked(true);
    row->addWidget(scale);
    connect(scale, &QToolButton::toggled, this, &ChartBar::changed);
  }
}

std::optional<Metric> ChartBar::chosen_metric() const {
  if (metrics_->checkedId() >= std::ssize(kNames<Metric>)) return std::nullopt;
  return static_cast<Metric>(metrics_->checkedId());
}

void ChartBar::apply_scales(Figure& figure) const {
  if (figure.has_rows()) return;
  figure.x.log = log_x_->isChecked();
  figure.y.log = log_y_->isChecked();
}

void ChartBar::offer_ceilings(bool offered) { ceilings_->setVisible(offered); }

}  // namespace syncscope
