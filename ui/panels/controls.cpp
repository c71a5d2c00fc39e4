#include "ui/panels/controls.h"

#include <QPainter>
#include <QStyle>
#include <QTimer>

#include "core/model/format.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

namespace {

class ElidedLabel : public QLabel {
 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter(this).drawText(
        contentsRect(), Qt::AlignVCenter,
        fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1));
  }
};

void scroll_into_view(QWidget* part) {
  for (QWidget* above = part; above; above = above->parentWidget()) {
    if (auto* const scroller = qobject_cast<QScrollArea*>(above))
      return scroller->ensureWidgetVisible(part, 0, 12);
  }
}

}  // namespace

QLabel* make_line(const QString& id, const char* role) {
  auto* const label = new ElidedLabel;
  label->setObjectName(id);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  label->setMinimumWidth(1);
  return label;
}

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
  label->setFont(scaled_font(1.2, true));
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

void set_role(QWidget* widget, const char* role) {
  if (widget->property("role").toString() == role) return;
  widget->setProperty("role", role);
  widget->style()->polish(widget);
}

void show_or_hide(QLabel& label, std::string_view text) {
  label.setText(with_units_bound(text));
  label.setHidden(text.empty());
}

QString shortened(const std::vector<std::string>& notes) {
  constexpr qsizetype kMostLetters = 320;
  QStringList lines;
  for (const std::string& note : notes) lines << qt_text(note).section('\n', 0, 0);
  const QString all = lines.join(' ');
  return all.size() > kMostLetters ? all.left(kMostLetters) + "…" : all;
}

void show_notes(QLabel& label, const std::vector<std::string>& notes, const QString& prefix) {
  label.setText(notes.empty() ? QString() : prefix + shortened(notes));
  label.setToolTip(as_markup(qt_text(join(notes, "\n")).left(4000)));
  label.setHidden(notes.empty());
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

QWidget* make_titled_field(QLineEdit* field, const char* example,
                           const std::function<QString()>& browse) {
  QHBoxLayout* const row = make_row(nullptr, {{make_label(field->accessibleName()), 1}});
  if (browse) {
    QToolButton* const link = make_link(field->objectName() + "-browse", "Browse…",
                                        "Choose from the files on this machine.");
    row->addWidget(link);
    QObject::connect(link, &QToolButton::clicked, field, [field, browse] {
      if (const QString chosen = browse(); !chosen.isEmpty()) field->setText(chosen);
    });
  }
  field->setPlaceholderText(example);
  auto* const whole = new QWidget;
  QVBoxLayout* const column = make_column(whole, 0, 4);
  column->addLayout(row);
  column->addWidget(field);
  return whole;
}

QToolButton* make_section(const QString& id, const QString& title, const QString& tip,
                          QWidget* body) {
  QToolButton* const button = make_choice(id, title, tip);
  button->setProperty("role", "section");
  const auto follow = [=](bool is_open) {
    button->setText(title + (is_open ? " ▾" : " ▸"));
    body->setVisible(is_open);
    // Later, since the panel has not grown yet.
    if (is_open) QTimer::singleShot(30, body, [body] { scroll_into_view(body); });
  };
  QObject::connect(button, &QToolButton::toggled, body, follow);
  follow(false);
  return button;
}

QVBoxLayout* make_header(std::initializer_list<QWidget*> lines) {
  QVBoxLayout* const column = make_column(nullptr, 0, 3);
  column->setContentsMargins(16, 8, 16, 4);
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

QHBoxLayout* make_row(QWidget* parent, std::initializer_list<RowItem> items, int spacing) {
  auto* const row = new QHBoxLayout(parent);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(spacing);
  for (const RowItem& item : items) row->addWidget(item.widget, item.stretch);
  return row;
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

}  // namespace syncscope
