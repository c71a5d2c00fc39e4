#include "ui/panels/top_bar.h"

#include <QAction>
#include <QPushButton>
#include <QTabBar>
#include <tuple>
#include <utility>

#include "ui/panels/controls.h"
#include "ui/theme.h"

namespace syncscope {

TopBar::TopBar(QWidget* device_picker) : tabs_(new QTabBar) {
  setObjectName("topBar");
  setFixedHeight(scaled_font(3).pixelSize());
  tabs_->setObjectName("pages");
  tabs_->setAccessibleName("Pages");
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);
  tabs_->setExpanding(false);
  tabs_->setFont(scaled_font(1.05, true));

  auto* const row = new QHBoxLayout(this);
  row->setContentsMargins(4, 0, 12, 0);
  row->setSpacing(8);
  row->addWidget(tabs_, 1, Qt::AlignBottom);
  row->addWidget(device_picker);
}

void TopBar::set_actions(QAction* run, QAction* stop, QAction* export_chart) {
  QWidget* before = tabs_;
  for (const auto& [action, id, text] : {std::tuple{run, "run", "▶  Run"},
                                         {stop, "stop", "■  Stop"},
                                         {export_chart, "export", "Export…"}}) {
    auto* const button = described(new QPushButton(text), id, action->iconText(), {});
    layout()->addWidget(button);
    setTabOrder(std::exchange(before, button), button);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    const auto follow = [button, source = action] {
      button->setEnabled(source->isEnabled());
      button->setToolTip(source->toolTip());
    };
    connect(action, &QAction::changed, button, follow);
    follow();
  }
}

}  // namespace syncscope
