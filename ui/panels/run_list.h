#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QAction;
class QTreeWidget;
class QTreeWidgetItem;

namespace syncscope {

/// The runs of one task, newest first, to bring to the front, overlay, pin, rename and repeat.
class RunList : public QWidget {
  Q_OBJECT

 public:
  RunList(Task task, Workbench& workbench);

  void refresh();

 Q_SIGNALS:
  void repeat_requested(const syncscope::HeldRun& held);

 private:
  QAction* add_command(const char* id, const QString& text, const QString& tip,
                       const QKeySequence& keys,
                       const std::function<void(const HeldRun&)>& command);
  void describe(QTreeWidgetItem& item, const HeldRun& held) const;
  void take_edit(QTreeWidgetItem* item);
  const HeldRun* held_by(const QTreeWidgetItem* item) const;

  Task task_;
  bool overlays_;  ///< Whether this task's runs are curves, which can lie over each other.
  Workbench& workbench_;
  QTreeWidget* tree_;
  QAction* pin_ = nullptr;
  QAction* repeat_ = nullptr;
  QAction* remove_ = nullptr;
};

}  // namespace syncscope
