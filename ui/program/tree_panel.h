#pragma once

#include <QSortFilterProxyModel>
#include <QWidget>
#include <set>

#include "core/report/step_comparison.h"
#include "ui/program/program_selection.h"
#include "ui/program/tree_rows.h"

class QCheckBox;
class QComboBox;
class QTreeView;

namespace syncscope {

/// The selection's GPU time and idle time from the top down, grouped as the user chooses.
class TreePanel : public QWidget {
  Q_OBJECT

 public:
  explicit TreePanel(ProgramSelection& selection);

  /// With a comparison, which must last until the next call, it shows what was gained and lost.
  void refresh(bool is_other_run, const StepComparison* comparison);
  void filter(const QString& text);
  /// Null for a run that has no tree.
  const std::shared_ptr<const ProfileNode>& root() const { return rows_->contents().root; }
  /// As if the user had clicked it.
  void choose(const TreeBranch& branch);
  void add_to(Sheet& sheet) const;
  /// Its controls, for the corner of the tabs.
  QWidget* tools() const { return tools_; }

 Q_SIGNALS:
  void tree_changed();
  void marked(const syncscope::TreeBranch& branch);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  std::optional<TotalsBy> grouping() const;
  void offer_groupings(const ProgramProfile& profile);
  void rebuild();
  void open_largest();
  void reopen(const QModelIndex& parent);
  void follow_focus();
  void fit_columns();

  ProgramSelection& selection_;
  TreeRows* rows_;
  QSortFilterProxyModel sorted_;
  QTreeView* view_;
  QComboBox* grouping_;
  QCheckBox* merges_;
  QWidget* tools_;
  const StepComparison* comparison_ = nullptr;
  ProfileSteps steps_;
  std::optional<std::set<QString>> opened_;  ///< By their names from the root. None for a new tree.
  bool is_opened_to_fit_ = false;            ///< Until the user opens or closes a branch.
  bool has_chosen_grouping_ = false;
  bool is_following_ = false;
};

}  // namespace syncscope
