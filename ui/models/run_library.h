#pragma once

#include <QObject>
#include <functional>
#include <list>
#include <map>
#include <optional>

#include "core/model/recording.h"

namespace syncscope {

/// A run, and what the window knows of it beside.
struct HeldRun {
  Run run;
  int number = 0;  ///< From 1, in the order of arrival. It is never used again.
  /// Where this window measured it; an empty text is this machine. A run from a file has none.
  std::optional<std::string> launcher;
  int batch = 0;               ///< Runs that were started or opened together show together.
  int beside = 0;              ///< Another batch that shows with it.
  std::optional<bool> ticked;  ///< The user's own word on whether it shows.

  Task task() const { return run.start.plan.task; }
  std::string label() const;
};

/// The runs that the window holds. For each task, one is in front and others may lie over it.
class RunLibrary : public QObject {
  Q_OBJECT

 public:
  /// Oldest first. A run stays at its address until it is removed.
  const std::list<HeldRun>& all() const { return runs_; }
  /// The newest run that is `wanted`, or null.
  const Run* latest(const std::function<bool(const Run&)>& wanted) const;
  const HeldRun* front(Task task) const { return find(fronts_, task); }
  const HeldRun* baseline(Task task) const { return find(baselines_, task); }
  bool is_shown(const HeldRun& held) const;
  /// The shown runs of a task, but for the one in front.
  std::vector<const HeldRun*> overlaid(Task task) const;

  int new_batch() { return ++batches_; }
  /// It comes to the front. Whoever fills it in emits `changed`.
  HeldRun& add(HeldRun held);
  void add(Recording recording);

  void bring_to_front(int number);
  void set_shown(int number, bool shown);
  /// Pinning the baseline again unpins it.
  void toggle_baseline(int number);
  void rename(int number, const std::string& name);
  void remove(int number);

 Q_SIGNALS:
  void changed();
  /// A run has left the library. It is freed after this, so every view must let go of it.
  void removed();

 private:
  const HeldRun* find(const std::map<Task, int>& chosen, Task task) const;
  HeldRun& at(int number);

  std::list<HeldRun> runs_;
  std::map<Task, int> fronts_;
  std::map<Task, int> baselines_;
  int numbers_ = 0;
  int batches_ = 0;
};

}  // namespace syncscope
