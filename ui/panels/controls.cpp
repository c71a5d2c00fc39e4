#include "ui/panels/controls.h"

#include <QLineEdit>
#include <QStyle>
#include <algorithm>

#include "ui/theme.h"

namespace syncscope {

QLabel* make_label(const QString& text, const char* role) {
  auto* const label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  label->setProperty("role", role);
  // A long word from a file must not widen its panel.
  label->setMinimumWidth(1);
  return label;
}

QLabel* make_headline() {
  QLabel* const label = make_label();
  label->setObjectName("headline");
  label->setFont(scaled_font(1.25, true));
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

void set_role(QWidget* widget, const char* role) {
  widget->setProperty("role", role);
  widget->style()->polish(widget);
}

QToolButton* make_choice(const QString& id, const QString& text, const QString& tip) {
  auto* const button = described(new QToolButton, id, text, tip);
  button->setText(text);
  button->setCheckable(true);
  button->setProperty("role", "choice");
  return button;
}

QToolButton* make_link(const QString& id, const QString& text, const QString& tip) {
  QToolButton* const button = make_choice(id, text, tip);
  button->setCheckable(false);
  button->setProperty("role", "link");
  button->setCursor(Qt::PointingHandCursor);
  return button;
}

QLineEdit* make_filter() {
  auto* const field = described(new QLineEdit, "filter", "Filter the table",
                                "Show only the rows that contain this text.");
  field->setPlaceholderText("Filter");
  field->setClearButtonEnabled(true);
  return field;
}

QVBoxLayout* make_header(std::initializer_list<QWidget*> lines) {
  QVBoxLayout* const column = make_column(nullptr, 0, 3);
  column->setContentsMargins(16, 12, 16, 8);
  for (QWidget* const line : lines) column->addWidget(line);
  return column;
}

QWidget* make_surface(QWidget* content) {
  auto* const surface = new QFrame;
  surface->setObjectName("results");
  make_column(surface, 0, 0)->addWidget(content);
  return surface;
}

QVBoxLayout* make_column(QWidget* parent, int margin, int spacing) {
  auto* const column = new QVBoxLayout(parent);
  column->setContentsMargins(margin, margin, margin, margin);
  column->setSpacing(spacing);
  return column;
}

QWidget* make_stack(QWidget* upper, QWidget* lower) {
  auto* const stack = new QWidget;
  QVBoxLayout* const column = make_column(stack, 0, 0);
  column->addWidget(upper);
  column->addWidget(lower, 1);
  return stack;
}

QScrollArea* make_scroller(QWidget* content) {
  auto* const scroller = new QScrollArea;
  scroller->setWidget(content);
  scroller->setWidgetResizable(true);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return scroller;
}

QSplitter* make_splitter(Qt::Orientation orientation, const QString& id,
                         std::initializer_list<std::pair<QWidget*, int>> panes) {
  auto* const splitter = new QSplitter(orientation);
  splitter->setObjectName(id);
  splitter->setHandleWidth(1);
  QList<int> sizes;
  for (const auto& [pane, size] : panes) {
    splitter->addWidget(pane);
    splitter->setStretchFactor(splitter->count() - 1, size == 0 ? 1 : 0);
    splitter->setCollapsible(splitter->count() - 1, size != 0);
    sizes << std::max(size, 1);
  }
  splitter->setSizes(sizes);
  return splitter;
}

}  // namespace syncscope
