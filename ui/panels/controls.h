#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QToolButton>
#include <functional>
#include <string>
#include <vector>

namespace syncscope {

// The small parts that every panel is made of. A `role` picks a rule of the theme's style sheet.

/// It wraps, and never reads its text as markup.
QLabel* make_label(const QString& text = {}, const char* role = nullptr);
/// One line, cut short with an ellipsis where it has no room.
QLabel* make_line(const QString& id, const char* role = nullptr);
QLabel* make_headline();
void set_role(QWidget* widget, const char* role);
/// A label with no text takes no room.
void show_or_hide(QLabel& label, std::string_view text);
/// The first line of each, and few enough letters that they cannot push a chart or a table out.
QString shortened(const std::vector<std::string>& notes);
/// Shows them shortened, and whole in the label's tooltip.
void show_notes(QLabel& label, const std::vector<std::string>& notes, const QString& prefix = {});

/// Gives a control its name for tests, its name for screen readers, and its tooltip.
template <class Widget>
Widget* described(Widget* widget, const QString& id, const QString& name, const QString& tip) {
  widget->setObjectName(id);
  widget->setAccessibleName(name);
  widget->setToolTip("<qt>" + tip.toHtmlEscaped() + "</qt>");
  return widget;
}

/// A flat button that stays down while it is chosen.
QToolButton* make_choice(const QString& id, const QString& text, const QString& tip);

/// A button that looks like a link.
QToolButton* make_link(const QString& id, const QString& text, const QString& tip);

/// A field under its name, with `example` in grey. With `browse` it has a link that fills it in.
QWidget* make_titled_field(QLineEdit* field, const char* example,
                           const std::function<QString()>& browse = {});
/// A heading that shows and hides `body`, and scrolls it into view.
QToolButton* make_section(const QString& id, const QString& title, const QString& tip,
                          QWidget* body);

/// Lines of text with the margins of a page's middle column.
QVBoxLayout* make_header(std::initializer_list<QWidget*> lines);
/// Puts `content` on the lighter background that results have.
QWidget* make_surface(QWidget* content);
QVBoxLayout* make_column(QWidget* parent, int margin, int spacing);
/// A widget in a row, and its share of the spare width.
struct RowItem {
  RowItem(QWidget* item, int share = 0) : widget(item), stretch(share) {}
  QWidget* widget;
  int stretch;
};
/// It has no margins. With no `spacing`, it takes that of its parent or of the style.
QHBoxLayout* make_row(QWidget* parent, std::initializer_list<RowItem> items, int spacing = -1);
/// `upper` over `lower`, which takes the room that is left.
QWidget* make_stack(QWidget* upper, QWidget* lower);
/// Scrolls up and down only.
QScrollArea* make_scroller(QWidget* content);
}  // namespace syncscope
