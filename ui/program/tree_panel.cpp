#include "ui/program/tree_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QResizeEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTreeView>
#include <algorithm>

#include "core/report/profile_tables.h"
#include "ui/panels/controls.h"
#include "ui/program/tree_delegate.h"
#include "ui/text.h"

namespace syncscope {
namespace {

QString path_of_row(const QModelIndex& index) {
  return index.isValid() ? path_of_row(index.parent()) + '\n' + index.data().toString() : QString();
}

}  // namespace

TreePanel::TreePanel(ProgramSelection& selection)
    : selection_(selection),
      rows_(new TreeRows(this)),
      view_(new QTreeView),
      grouping_(described(new QComboBox, "group-by", "Group by",
                          "Choose what the tree and the flame graph start from.")),
      merges_(described(new QCheckBox("Merge layers"), "merge-layers", "Merge layers",
                        "Show a model's numbered layers as one branch.")),
      tools_(new QWidget) {
  sorted_.setSourceModel(rows_);
  sorted_.setSortRole(Qt::UserRole);
  sorted_.setFilterKeyColumn(-1);
  sorted_.setFilterCaseSensitivity(Qt::CaseInsensitive);
  sorted_.setRecursiveFilteringEnabled(true);
  view_->setObjectName("tree");
  view_->setAccessibleName("Where the time goes");
  view_->setModel(&sorted_);
  view_->setFrameShape(QFrame::NoFrame);
  view_->setUniformRowHeights(true);
  view_->setAllColumnsShowFocus(true);
  view_->setIndentation(scaled_font(1.2).pixelSize());
  view_->setItemDelegateForColumn(TreeRows::kBar, new ShareDelegate(view_));
  view_->header()->setSortIndicator(-1, Qt::AscendingOrder);
  view_->setSortingEnabled(true);
  make_column(this, 0, 0)->addWidget(view_);
  merges_->setChecked(true);
  grouping_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  make_row(tools_, {merges_, grouping_}, 8);

  const auto regroup = [this] {
    opened_.reset();
    rebuild();
  };
  connect(grouping_, &QComboBox::activated, this, [this, regroup] {
    has_chosen_grouping_ = true;
    regroup();
  });
  connect(merges_, &QCheckBox::toggled, this, regroup);
  connect(view_, &QTreeView::expanded, this, [this](const QModelIndex& index) {
    if (opened_) opened_->insert(path_of_row(index));
    is_opened_to_fit_ = is_opened_to_fit_ && is_following_;
  });
  connect(view_, &QTreeView::collapsed, this, [this](const QModelIndex& index) {
    if (opened_) opened_->erase(path_of_row(index));
    is_opened_to_fit_ = is_opened_to_fit_ && is_following_;
  });
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
    const QModelIndex row = view_->selectionModel()->selectedRows().value(0);
    if (!is_following_ && row.isValid()) choose(TreeRows::branch_of(sorted_.mapToSource(row)));
  });
  connect(&selection, &ProgramSelection::focus_changed, this, [this](const QObject* source) {
    if (source != this) follow_focus();
  });
}

std::optional<TotalsBy> TreePanel::grouping() const {
  const int chosen = grouping_->currentData().toInt();
  return chosen > 0 ? std::optional(static_cast<TotalsBy>(chosen - 1)) : std::nullopt;
}

/// Only those that the profile has names for. A model is best known by its modules.
void TreePanel::offer_groupings(const ProgramProfile& profile) {
  const QVariant chosen = grouping_->currentData();
  grouping_->clear();
  grouping_->addItem("By caller", 0);
  for (const TotalsBy one :
       {TotalsBy::range, TotalsBy::module, TotalsBy::operation, TotalsBy::line, TotalsBy::kernel}) {
    if (std::ranges::any_of(profile.paths,
                            [&](const CallPath& path) { return !group_of(path, one).empty(); }))
      grouping_->addItem(qt_text("By " + name_of(one)), static_cast<int>(one) + 1);
  }
  std::optional<TotalsBy> first = selection_.run().start.plan.audit.grouping;
  if (!first && is_telling(profile, TotalsBy::module)) first = TotalsBy::module;
  grouping_->setCurrentIndex(std::max(grouping_->findData(has_chosen_grouping_ ? chosen
                                                          : first ? static_cast<int>(*first) + 1
                                                                  : 0),
                                      0));
}

void TreePanel::refresh(bool is_other_run, const StepComparison* comparison) {
  const std::optional<TotalsBy> before = grouping();
  if (const ProgramProfile* const profile = last_profile(selection_.run());
      profile && !grouping_->view()->isVisible())
    offer_groupings(*profile);
  if (is_other_run || (comparison_ == nullptr) != (comparison == nullptr) || before != grouping())
    opened_.reset();
  comparison_ = comparison;
  rebuild();
}

void TreePanel::rebuild() {
  const QScopedValueRollback following(is_following_, true);
  steps_ = comparison_ ? comparison_->candidate : ProfileSteps{last_profile(selection_.shown())};
  TreeRows::Contents contents{.rows = selection_.rows(), .compares = comparison_ != nullptr};
  if (steps_.profile) {
    const ProgramLoop& loop = steps_.profile->loops[steps_.loop];
    TreeOptions options{grouping(), merges_->isChecked(), true, true};
    if (comparison_) options.baseline = comparison_->baseline;
    contents.root = std::make_shared<ProfileNode>(profile_tree(steps_, options));
    contents.step = std::max(loop.mean * steps_.steps, Duration{1e-3});
    contents.share_heading = share_heading(loop);
  }
  const int scrolled = view_->verticalScrollBar()->value();
  rows_->show_tree(std::move(contents));
  merges_->setVisible(grouping() == TotalsBy::module);
  if (opened_) {
    reopen({});
    view_->doItemsLayout();
    view_->verticalScrollBar()->setValue(scrolled);
  } else if (root()) {
    open_largest();
  }
  fit_columns();
  Q_EMIT tree_changed();
  follow_focus();
}

void TreePanel::reopen(const QModelIndex& parent) {
  for (int row = 0; row < sorted_.rowCount(parent) && opened_; ++row) {
    const QModelIndex index = sorted_.index(row, 0, parent);
    if (!opened_->contains(path_of_row(index))) continue;
    view_->expand(index);
    reopen(index);
  }
}

/// The largest first, as long as each branch that matters stays in view.
void TreePanel::open_largest() {
  view_->collapseAll();
  opened_.emplace();
  is_opened_to_fit_ = true;
  const auto most_rows =
      static_cast<std::size_t>(std::max(height() / std::max(view_->sizeHintForRow(0), 1) - 2, 9));
  const auto weight = [this](const QModelIndex& index) {
    return std::chrono::abs(rows_->node_at(index).change());
  };
  const Duration least = root()->children.empty() ? Duration{} : 0.12 * weight(rows_->index(0, 0));
  std::vector<QModelIndex> closed{{}};
  for (std::size_t shown = 0; !closed.empty();) {
    const auto largest = std::ranges::max_element(closed, {}, weight);
    const QModelIndex index = *largest;
    closed.erase(largest);
    const std::vector<ProfileNode>& children = rows_->node_at(index).children;
    const bool has_more = std::ranges::any_of(children, [&](const ProfileNode& child) {
      return child.kind != ProfileNode::Kind::work &&
             (children.size() > 1 || !child.children.empty());
    });
    const bool has_room =
        shown + children.size() <= most_rows || children.size() == 1 || index == rows_->index(0, 0);
    if (index.isValid() && (!has_more || !has_room || rows_->node_at(index).name == kOtherNodes))
      continue;
    view_->expand(sorted_.mapFromSource(index));
    shown += children.size();
    for (int row = 0; row < rows_->rowCount(index); ++row) {
      if (weight(rows_->index(row, 0, index)) >= least)
        closed.push_back(rows_->index(row, 0, index));
    }
  }
}

void TreePanel::filter(const QString& text) {
  const QScopedValueRollback following(is_following_, true);
  sorted_.setFilterFixedString(text);
  const QSignalBlocker not_a_choice(view_);
  if (!text.isEmpty()) return view_->expandAll();
  view_->collapseAll();
  reopen({});
}

void TreePanel::choose(const TreeBranch& branch) {
  if (branch.empty() || !root()) return selection_.select(std::nullopt);
  const QModelIndex index = rows_->index_of(branch);
  {
    const QScopedValueRollback following(is_following_, true);
    view_->setCurrentIndex(sorted_.mapFromSource(index));
    view_->scrollTo(view_->currentIndex());
  }
  Q_EMIT marked(branch);
  selection_.select(selection_.maker().on_node(rows_->node_at(index), steps_.loop), this);
}

void TreePanel::follow_focus() {
  const QScopedValueRollback following(is_following_, true);
  const std::optional<Focus>& focus = selection_.focus();
  const TreeBranch branch = focus && root() ? branch_to(*root(), steps_, *focus) : TreeBranch();
  const QModelIndex index = sorted_.mapFromSource(rows_->index_of(branch));
  view_->selectionModel()->setCurrentIndex(
      index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  if (index.isValid()) view_->scrollTo(index);
  Q_EMIT marked(branch);
}

void TreePanel::fit_columns() {
  const int em = scaled_font(1).pixelSize();
  const std::array widths{0, 7 * em, std::clamp(width() / 4, 12 * em, 22 * em), 7 * em,
                          std::clamp(width() / 6, 10 * em, 18 * em)};
  int rest = width() - 14;
  for (int column = 1; column < TreeRows::kColumns; ++column) {
    view_->setColumnWidth(column, widths.at(static_cast<std::size_t>(column)));
    rest -= widths.at(static_cast<std::size_t>(column));
  }
  view_->setColumnWidth(TreeRows::kName, std::clamp(rest, 14 * em, 44 * em));
}

void TreePanel::resizeEvent(QResizeEvent* event) {
  fit_columns();
  if (!is_opened_to_fit_ || !root() || selection_.focus() ||
      event->size().height() == event->oldSize().height() ||
      !sorted_.filterRegularExpression().pattern().isEmpty())
    return;
  const QScopedValueRollback following(is_following_, true);
  open_largest();
}

void TreePanel::add_to(Sheet& sheet) const {
  if (root()) sheet.drawings.push_back(drawing_of_tree(*view_, rows_->contents().compares));
}

}  // namespace syncscope
