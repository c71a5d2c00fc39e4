#include "ui/panels/run_list.h"

#include <QAction>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QMouseEvent>
#include <QToolButton>
#include <QTreeWidget>
#include <QTreeWidgetItem>
#include <algorithm>
#include <utility>

#include "core/model/format.h"
#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr int kRunNumberRole = Qt::UserRole;
constexpr int kMostRunRows = 5;

std::string subject_of(const Run& run) {
  const std::vector<std::string>& command = run.start.plan.audit.command;
  if (!command.empty()) return std::filesystem::path(command.front()).filename();
  const std::vector<WorkloadInfo>& workloads = run.start.workloads;
  if (workloads.size() == 1) return workloads.front().title;
  return format_plural(workloads.size(),
                       run.start.plan.task == Task::bandwidth ? "test" : "workload");
}

/// A click on a tick box only ticks. Qt would also select the row, and so bring its run forward.
class RunTree : public QTreeWidget {
 protected:
  void mousePressEvent(QMouseEvent* event) override {
    QTreeWidgetItem* const item = itemAt(event->pos());
    const int box = style()->pixelMetric(QStyle::PM_IndicatorWidth) + 8;
    if (!item || item->data(0, Qt::CheckStateRole).isNull() || event->pos().x() > box)
      return QTreeWidget::mousePressEvent(event);
    item->setCheckState(0, item->checkState(0) == Qt::Checked ? Qt::Unchecked : Qt::Checked);
    ticked_ = true;
  }
  void mouseReleaseEvent(QMouseEvent* event) override {
    if (!std::exchange(ticked_, false)) QTreeWidget::mouseReleaseEvent(event);
  }
  void mouseMoveEvent(QMouseEvent* event) override {
    if (!ticked_) QTreeWidget::mouseMoveEvent(event);
  }

 private:
  bool ticked_ = false;
};

}  // namespace

RunList::RunList(Task task, Workbench& workbench)
    : task_(task),
      overlays_(Plan{.task = task}.is_sweep()),
      workbench_(workbench),
      tree_(described(
          new RunTree, "runs", "Runs",
          overlays_ ? "Select a run to show it, and tick others to lay them over it. F2 renames."
                    : "Select a run to show it. F2 renames.")) {
  tree_->setColumnCount(2);
  tree_->setHeaderHidden(true);
  tree_->setRootIsDecorated(false);
  tree_->setUniformRowHeights(true);
  tree_->setAllColumnsShowFocus(true);
  tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
  tree_->header()->setSectionResizeMode(QHeaderView::Stretch);

  RunLibrary& runs = workbench.runs();
  pin_ = add_command("pin", "Pin as baseline", "Compare every other run with this one.", {},
                     [&runs](const HeldRun& held) { runs.toggle_baseline(held.number); });
  repeat_ = add_command("repeat", "Run again", "Fill in this run's plan, and run it.", {},
                        [this](const HeldRun& held) { Q_EMIT repeat_requested(held); });
  QAction* const rename =
      add_command("rename", "Rename", "Name this run.", Qt::Key_F2,
                  [this](const HeldRun&) { tree_->editItem(tree_->currentItem()); });
  remove_ = add_command("remove", "Remove", "Take this run out of the window.", Qt::Key_Delete,
                        [&runs](const HeldRun& held) { runs.remove(held.number); });
  pin_->setVisible(overlays_);

  auto* const links = new QHBoxLayout;
  links->setSpacing(12);
  for (QAction* action : {pin_, repeat_}) {
    if (!action->isVisible()) continue;
    QToolButton* const link =
        make_link(action->objectName() + "-link", action->text(), action->toolTip());
    link->setDefaultAction(action);
    links->addWidget(link);
  }
  links->addStretch();
  QVBoxLayout* const column = make_column(this, 12, 6);
  column->setContentsMargins(12, 12, 12, 0);
  column->addWidget(make_label("Runs", "heading"));
  column->addWidget(tree_);
  column->addLayout(links);

  connect(tree_, &QTreeWidget::itemDoubleClicked, rename, &QAction::trigger);
  connect(tree_, &QTreeWidget::itemChanged, this, &RunList::take_edit);
  connect(tree_, &QTreeWidget::currentItemChanged, this,
          [this, &runs](const QTreeWidgetItem* item) {
            if (const HeldRun* const held = held_by(item)) runs.bring_to_front(held->number);
          });
  connect(&workbench, &Workbench::running_changed, this, &RunList::refresh);
  hide();
}

QAction* RunList::add_command(const char* id, const QString& text, const QString& tip,
                              const QKeySequence& keys,
                              const std::function<void(const HeldRun&)>& command) {
  QAction* const action = tree_->addAction(text, keys, this, [this, command] {
    if (const HeldRun* const held = held_by(tree_->currentItem())) command(*held);
  });
  action->setObjectName(id);
  action->setToolTip(tip);
  action->setShortcutContext(Qt::WidgetShortcut);
  return action;
}

const HeldRun* RunList::held_by(const QTreeWidgetItem* item) const {
  if (!item) return nullptr;
  const std::list<HeldRun>& all = workbench_.runs().all();
  const auto found =
      std::ranges::find(all, item->data(0, kRunNumberRole).toInt(), &HeldRun::number);
  return found != all.end() ? &*found : nullptr;
}

void RunList::take_edit(QTreeWidgetItem* item) {
  const HeldRun* const held = held_by(item);
  if (!held) return;
  RunLibrary& runs = workbench_.runs();
  const std::string name = item->text(0).trimmed().toStdString();
  if (name != held->label()) return runs.rename(held->number, name);
  if (overlays_) runs.set_shown(held->number, item->checkState(0) == Qt::Checked);
}

void RunList::describe(QTreeWidgetItem& item, const HeldRun& held) const {
  const RunLibrary& runs = workbench_.runs();
  const bool pinned = runs.baseline(task_) == &held;
  const bool is_cut = !held.run.early_end().empty() && !workbench_.is_live(held);
  item.setData(0, kRunNumberRole, held.number);
  item.setText(0, qt_text(held.label()));
  item.setText(1, qt_text(pinned   ? "baseline"
                          : is_cut ? held.run.early_end()
                                   : subject_of(held.run)));
  item.setForeground(1, pinned || is_cut ? current_theme().warning : current_theme().muted);
  item.setToolTip(0, as_markup(qt_text(describe_run(held.run))));
  if (overlays_) item.setCheckState(0, runs.is_shown(held) ? Qt::Checked : Qt::Unchecked);
}

void RunList::refresh() {
  const RunLibrary& runs = workbench_.runs();
  std::vector<const HeldRun*> listed;
  for (const HeldRun& held : runs.all()) {
    if (held.task() == task_) listed.push_back(&held);
  }
  const auto rows = static_cast<int>(listed.size());
  const QSignalBlocker not_the_users_doing(tree_);
  while (tree_->topLevelItemCount() > rows) delete tree_->topLevelItem(0);
  while (tree_->topLevelItemCount() < rows) {
    auto* const item = new QTreeWidgetItem;
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    tree_->insertTopLevelItem(0, item);
  }
  const HeldRun* const front = runs.front(task_);
  for (int row = rows; const HeldRun* held : listed) {
    QTreeWidgetItem* const item = tree_->topLevelItem(--row);
    describe(*item, *held);
    if (held == front && (item != tree_->currentItem() || !item->isSelected()))
      tree_->setCurrentItem(item);
  }
  if (!front) tree_->setCurrentItem(nullptr);
  setVisible(rows > 0);
  tree_->setFixedHeight(std::clamp(rows, 1, kMostRunRows) * std::max(tree_->sizeHintForRow(0), 1) +
                        4);

  pin_->setText(front && front == runs.baseline(task_) ? "Unpin" : "Pin as baseline");
  pin_->setEnabled(front != nullptr);
  repeat_->setEnabled(front && !front->run.is_imported() && !workbench_.is_running());
  remove_->setEnabled(front && !workbench_.is_live(*front));
}

}  // namespace syncscope
