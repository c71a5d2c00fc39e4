#pragma once

#include <QObject>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/run_card.h"
#include "ui/models/preferences.h"
#include "ui/models/run_keeper.h"
#include "ui/models/source_finder.h"

namespace syncscope {

/// A run, with the window's own state for it.
struct HeldRun {
  Run run;  ///< Empty until it is loaded.
  RunCard card;
  bool is_loaded = true;
  int number = 0;  ///< From 1, in the order of arrival. It is never used again.
  /// Where this window measured it; an empty text is this machine. Any other run has none.
  std::optional<std::string> launcher;
  int batch = 0;               ///< Runs that were started or opened together show together.
  int beside = 0;              ///< Another batch that shows with it.
  std::optional<bool> ticked;  ///< Whether the user has ticked or unticked it.
  int document = 0;            ///< The file that it is open from; 0 for a run of the user's own.
  std::string document_name;
  SourceFinder sources;

  /// That of the page on which it is listed.
  Task task() const { return card.task; }
  std::string label() const;
  /// The same, with its file's name where it could be taken for another's.
  std::string full_label() const;
  /// Where this machine has a source file that the run names. Empty if it has none.
  QString find_source(const std::string& named) const;
};

/// The runs that the window lists: those of the history, which are loaded when they are first
/// shown, and those of open files. On each page one run is in front, and others may be overlaid.
class RunLibrary : public QObject {
  Q_OBJECT

 public:
  explicit RunLibrary(const Home& home);

  /// Takes in the journals of windows that ended midway, lists the history, and shows the newest
  /// run of each task.
  void restore(const std::filesystem::path& journals);
  /// Follows what other windows have done to the history.
  void catch_up();

  /// Oldest first. A run stays at its address until it is removed.
  const std::list<HeldRun>& all() const { return runs_; }
  /// The newest loaded run that is `wanted`, or null.
  const HeldRun* latest(const std::function<bool(const Run&)>& wanted) const;
  const HeldRun* front(Task task) const { return find(fronts_, task); }
  const HeldRun* baseline(Task task) const { return find(baselines_, task); }
  bool is_shown(const HeldRun& held) const;
  /// The shown runs of a task, but for the one in front.
  std::vector<const HeldRun*> overlaid(Task task) const;
  /// With how the window shows each of them.
  Recording recording_of(const std::vector<const HeldRun*>& runs) const;

  int new_batch() { return ++batches_; }
  /// A run of the user's own, which comes to the front. Whoever fills it in emits `changed`.
  HeldRun& add(HeldRun held);
  /// Puts one that has ended in the history.
  void keep(HeldRun& held, const std::shared_ptr<Journal>& journal = {});
  /// Keeps runs that have no file, as a pasted table has none.
  void adopt(Recording recording);
  /// Shows a file's runs as they were saved. Gives the number of that document. Their sources
  /// are also looked for in `folder`.
  int open(Recording recording, const std::string& name, const QString& folder = {});
  void close(int document);

  void bring_to_front(int number);
  void set_shown(int number, bool shown);
  /// Pinning the baseline again unpins it.
  void toggle_baseline(int number);
  void rename(int number, const std::string& name);
  // What was measured later, which is then kept with the run.
  void add_explanation(int number, Explanation explanation,
                       const std::vector<SourceExcerpt>& excerpts = {});
  void add_timeline(int number, Timeline timeline);

  void remove(int number);
  /// The run that undo_remove would bring back, or null.
  const HeldRun* last_removed() const { return removed_.empty() ? nullptr : &removed_.back(); }
  void undo_remove();

 Q_SIGNALS:
  void changed();
  /// A run has left the library. It may be freed after this, so every view must let go of it.
  void removed();
  void problem_reported(const QString& message);

 private:
  const HeldRun* find(const std::map<Task, int>& chosen, Task task) const;
  HeldRun& at(int number);
  std::vector<const RunCard*> cards() const;
  /// False, after saying why, if it cannot be read.
  bool load(HeldRun& held);
  void update_card(const HeldRun& held);
  void pin(Task task, int number);
  void announce_removal();

  RunKeeper keeper_;
  std::shared_ptr<Preferences> preferences_;
  std::list<HeldRun> runs_;
  std::list<HeldRun> removed_;
  std::map<Task, int> fronts_;
  std::map<Task, int> baselines_;
  int numbers_ = 0;
  int batches_ = 0;
};

}  // namespace syncscope
