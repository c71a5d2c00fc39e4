#include "ui/panels/workspace.h"

#include <QHBoxLayout>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <algorithm>

#include "ui/panels/controls.h"
#include "ui/panels/fold_rail.h"

namespace syncscope {
namespace {

/// The panes with a size of 0 take the room that is left.
QSplitter* make_splitter(Qt::Orientation orientation, const QString& id,
                         std::initializer_list<std::pair<QWidget*, int>> panes) {
  auto* const splitter = new QSplitter(orientation);
  splitter->setObjectName(id);
  splitter->setHandleWidth(1);
  QList<int> sizes;
  for (const auto& [pane, size] : panes) {
    splitter->addWidget(pane);
    splitter->setStretchFactor(splitter->count() - 1, size == 0 ? 1 : 0);
    splitter->setCollapsible(splitter->count() - 1, false);
    sizes << std::max(size, 1);
  }
  splitter->setSizes(sizes);
  return splitter;
}

QToolButton* make_fold_button(const QString& id, Qt::ArrowType arrow, const QString& name) {
  auto* const button =
      described(new QToolButton, id, name, name + ". Press F11 to show only the chart.");
  button->setArrowType(arrow);
  button->setFixedSize(22, 20);
  button->setProperty("role", "fold");
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

}  // namespace

Workspace::Workspace(const Parts& parts)
    : head_(parts.head), tabs_(parts.lower), lower_share_(parts.lower_share) {
  make_side(Side::left, parts.left_title, parts.left, 256);
  make_side(Side::right, "Runs", parts.right, 296);
  make_lower(parts.lower_height);

  QSplitter* const rows =
      make_splitter(Qt::Vertical, "rows",
                    {{make_stack(head_, parts.chart), 0}, {parts.lower, parts.lower_height}});
  columns_ = make_splitter(Qt::Horizontal, "columns",
                           {{pane(Side::left).widget, pane(Side::left).size},
                            {make_surface(rows), 0},
                            {pane(Side::right).widget, pane(Side::right).size}});
  make_row(this, {pane(Side::left).button, {columns_, 1}, pane(Side::right).button}, 0);

  // A panel that the user has sized is one that they want.
  connect(columns_, &QSplitter::splitterMoved, this,
          [this](int, int handle) { pane(handle == 1 ? Side::left : Side::right).chosen = true; });
  connect(rows, &QSplitter::splitterMoved, this, [this] {
    if (is_open(Side::lower)) pane(Side::lower).chosen = is_lower_sized_ = true;
  });
  show_panes();
}

void Workspace::make_side(Side side, const QString& title, QWidget* content, int width) {
  const bool is_left = side == Side::left;
  const QString id = is_left ? "left" : "right";
  QToolButton* const fold =
      make_fold_button("fold-" + id, is_left ? Qt::LeftArrow : Qt::RightArrow, "Hide " + title);
  auto* const header = new QWidget;
  make_row(header, {{make_label(title, "heading"), 1}, fold})->setContentsMargins(12, 6, 6, 2);
  auto* const rail = described(new FoldRail(is_left ? 1 : -1), "unfold-" + id, "Show " + title,
                               "Show this panel.");
  rail->setText(title);
  pane(side) = {make_stack(header, content), rail, width};
  pane(side).widget->setMinimumWidth(200);
  for (QAbstractButton* button : std::initializer_list<QAbstractButton*>{fold, rail})
    connect(button, &QAbstractButton::clicked, this, [this, side] { toggle(side); });
}

void Workspace::make_lower(int height) {
  QToolButton* const fold =
      make_fold_button("fold-lower", Qt::DownArrow, "Show or hide the details");
  pane(Side::lower) = {tabs_, fold, height};
  auto* const corner = new QWidget;
  make_column(corner, 4, 0)->addWidget(fold);
  tabs_->setCornerWidget(corner, Qt::TopLeftCorner);
  connect(fold, &QToolButton::clicked, this, [this] { toggle(Side::lower); });
  connect(tabs_, &QTabWidget::tabBarClicked, this, [this] {
    if (!is_open(Side::lower)) toggle(Side::lower);
  });
}

bool Workspace::wants_room_of(Side folding) const {
  const auto taken = [this](Side side, int folded) {
    return is_open(side) ? pane(side).size : folded;
  };
  const int wide =
      width() - taken(Side::left, FoldRail::kWidth) - taken(Side::right, FoldRail::kWidth);
  const int high = height() - std::max(head_height_, head_->heightForWidth(wide)) -
                   (has_details_ ? taken(Side::lower, tabs_->tabBar()->sizeHint().height()) : 0);
  if (!has_result_) return folding == Side::lower ? high < 220 : wide < 520;
  if (lower_share_ > 0)
    return folding == Side::lower ? high < (needs_height_ ? 250 : 130)
                                  : wide < (folding == Side::left ? 1000 : 600);
  // Half of a laptop's screen is enough on any larger one.
  constexpr int kEnough = 1366 * 768 / 2;
  return wide * high < std::min(kEnough, window()->width() * window()->height() * 53 / 100);
}

void Workspace::arrange() {
  // Its size means nothing yet.
  if (!isVisible()) return show_panes();
  for (const Side side : {Side::left, Side::right, Side::lower}) {
    Pane& one = pane(side);
    if (one.is_open && one.widget->isVisible())
      one.size = side == Side::lower ? one.widget->height() : one.widget->width();
    one.is_open = one.is_held || one.chosen.value_or(true);
  }
  const bool follows_height = lower_share_ > 0 && !is_lower_sized_;
  if (follows_height) pane(Side::lower).size = qRound(lower_share_ * height());
  head_height_ = std::max(head_height_, head_->heightForWidth(width()));
  // With nothing to show yet, the setup is what the user needs.
  for (const Side side : {Side::lower, has_result_ ? Side::left : Side::right,
                          has_result_ ? Side::right : Side::left}) {
    Pane& one = pane(side);
    if (!one.chosen && !one.is_held &&
        (wants_room_of(side) || (side == Side::left && !needs_left_)))
      one.is_open = false;
  }
  show_panes();
  if (follows_height && is_open(Side::lower))
    static_cast<QSplitter*>(tabs_->parentWidget())
        ->setSizes({height() - pane(Side::lower).size, pane(Side::lower).size});
}

void Workspace::show_panes() {
  head_->setHidden(is_chart_only_);
  for (const Side side : {Side::left, Side::right}) {
    pane(side).widget->setHidden(is_chart_only_ || !is_open(side));
    pane(side).button->setHidden(is_chart_only_ || is_open(side));
  }
  const bool shows_details = is_open(Side::lower);
  tabs_->setHidden(is_chart_only_ || !has_details_);
  const int folded = tabs_->tabBar()->sizeHint().height();
  if (shows_details != (tabs_->maximumHeight() == QWIDGETSIZE_MAX)) {
    tabs_->setMaximumHeight(shows_details ? QWIDGETSIZE_MAX : folded);
    static_cast<QSplitter*>(tabs_->parentWidget())
        ->setSizes({1, shows_details ? pane(Side::lower).size : folded});
  }
  tabs_->currentWidget()->parentWidget()->setVisible(shows_details);
  if (QWidget* const tools = tabs_->cornerWidget()) tools->setVisible(shows_details);
  static_cast<QToolButton*>(pane(Side::lower).button)
      ->setArrowType(shows_details ? Qt::DownArrow : Qt::UpArrow);
  Q_EMIT arranged();
}

void Workspace::resizeEvent(QResizeEvent* event) {
  QWidget::resizeEvent(event);
  head_height_ = 0;
  arrange();
}

void Workspace::showEvent(QShowEvent*) { arrange(); }

void Workspace::set_has_result(bool has_result) {
  if (has_result_ != has_result) head_height_ = 0;
  has_result_ = has_result;
  arrange();
}

void Workspace::set_right_title(const QString& title) { pane(Side::right).button->setText(title); }

void Workspace::set_has_details(bool has_details) {
  has_details_ = has_details;
  arrange();
}

void Workspace::set_needs_left(bool needs_left) {
  needs_left_ = needs_left;
  arrange();
}

void Workspace::set_chart_only(bool is_only) {
  is_chart_only_ = is_only;
  show_panes();
}

void Workspace::toggle(Side side) {
  pane(side).chosen = !is_open(side);
  pane(side).is_held = false;
  arrange();
}

void Workspace::hold_open(Side side) {
  pane(side).is_held = true;
  arrange();
}

void Workspace::widen_left(int least) {
  const QList<int> widths = columns_->sizes();
  if (const int missing = least - widths[0]; missing > 0 && is_open(Side::left))
    columns_->setSizes(
        {least, widths[1] - missing, is_open(Side::right) ? widths[2] : pane(Side::right).size});
}

QByteArray Workspace::folds() const {
  QByteArray folds;
  for (const Pane& one : panes_) folds += !one.chosen ? '-' : *one.chosen ? 'o' : 'f';
  return folds;
}

void Workspace::restore_folds(const QByteArray& folds) {
  for (qsizetype index = 0; Pane & one : panes_) {
    const QByteArray letter = folds.mid(index++, 1);
    if (letter == "o" || letter == "f") one.chosen = letter == "o";
  }
}

}  // namespace syncscope
