#pragma once

#include <QWidget>

#include "ui/models/kernel_list.h"
#include "ui/models/source_watcher.h"

class QCheckBox;
class QLabel;
class QListWidget;

class QToolButton;

namespace syncscope {

class LaunchForm;

/// The user's files: their kernels to tick, the launch of the selected one, and the watch.
class KernelPanel : public QWidget {
  Q_OBJECT

 public:
  KernelPanel();

  KernelList& kernels() { return kernels_; }
  void open(const std::filesystem::path& file);
  /// A save reruns only what the user has run, so a plan that was just opened stays still.
  void show_choices(const std::vector<KernelChoice>& choices);
  void note_run(const std::vector<KernelChoice>& choices);

 Q_SIGNALS:
  void open_requested();
  /// A file that has been run was saved. With `runs_again`, rerun_wanted follows once it is
  /// compiled.
  void saved(bool runs_again);
  void rerun_wanted();
  /// The selected row's file, with why it does not compile. Both are empty with no row.
  void file_shown(const std::string& file, const std::string& error);

 private:
  void list_rows();
  void show_selected();
  void update_watch();
  void take_save(const KernelSource& source);
  void rerun_if_due();
  const KernelRow* selected() const;

  KernelList kernels_;
  SourceWatcher watcher_;
  QListWidget* list_;
  QLabel* state_;
  QToolButton* read_;
  QToolButton* close_;

  LaunchForm* form_;
  QCheckBox* watch_;
  std::vector<KernelSource> were_run_;
  bool rerun_is_due_ = false;
};

}  // namespace syncscope
