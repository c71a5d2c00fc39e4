#pragma once

#include <QWidget>
#include <functional>

#include "ui/models/workbench.h"

class QAction;
class QLabel;
class QLineEdit;
class QListView;
class QToolButton;

namespace syncscope {

class RunRows;

/// The runs of one task, to search, bring to the front, overlay, pin, rename, repeat and delete.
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
  void add_commands();
  QLayout* make_links();
  void update_commands();

  Task task_;
  Workbench& workbench_;
  RunRows* rows_;
  QLineEdit* search_;
  QListView* list_;
  QLabel* empty_;
  QAction* pin_ = nullptr;
  QAction* repeat_ = nullptr;
  QAction* close_ = nullptr;
  QAction* remove_ = nullptr;
  QToolButton* undo_;
  int front_number_ = 0;
  bool is_following_ = false;  ///< The selection is changing, and not by the user's doing.
};

}  // namespace syncscope
