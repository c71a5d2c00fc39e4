#include "ui/panels/notice_bar.h"

#include "ui/panels/controls.h"

namespace syncscope {

NoticeBar::NoticeBar(QWidget* parent) : QFrame(parent), text_(make_label()) {
  setObjectName("notice");
  text_->setObjectName("notice-text");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* const row = new QHBoxLayout(this);
  row->setContentsMargins(14, 6, 10, 6);
  row->setSpacing(12);
  row->addWidget(text_, 1);
  QToolButton* const example =
      make_link("example", "See a GPU's results", "Open a recording from a real GPU.");
  QToolButton* const dismiss = make_link("dismiss", "Dismiss", "Hide this message.");
  row->addWidget(example_ = example);
  row->addWidget(dismiss);
  connect(example, &QToolButton::clicked, this, &NoticeBar::example_requested);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  hide();
}

void NoticeBar::show_notice(const QString& text, bool offer_example) {
  text_->setText(text);
  set_role(text_, nullptr);
  example_->setVisible(offer_example);
  show();
}

void NoticeBar::show_error(const QString& text) {
  show_notice(text);
  set_role(text_, "error");
}

void NoticeBar::clear_error() {
  if (text_->property("role") == "error") hide();
}

}  // namespace syncscope
