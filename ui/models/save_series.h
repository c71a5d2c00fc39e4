#pragma once

#include <QObject>
#include <QTime>
#include <optional>

#include "core/report/edit_verdict.h"
#include "ui/models/workbench.h"

namespace syncscope {

/// One save of the user's files, or a run of them that no save caused.
struct Save {
  int ordinal = 0;  ///< From 1. It is 0 for such a run.
  QTime time;
  int batch = 0;  ///< Of its runs, one for each machine. It is 0 while it compiles.
  bool has_ended = false;
  std::string name;     ///< "Save 3", "Run 12"
  std::string label;    ///< "1.3× slower"
  std::string verdict;  ///< In whole sentences.
  Tone tone = Tone::plain;
  OutputVerdict outputs = OutputVerdict::unchecked;
  std::optional<Duration> true_time;

  /// Why it did not compile or start, and the files that the error names, as they were then.
  std::string error;
  std::vector<SourceExcerpt> texts;
};

/// A save's run, and what it is compared with.
struct JudgedSave {
  const Save* save = nullptr;
  const HeldRun* before = nullptr;  ///< Null if no earlier run has a time.
  std::string before_name;
  EditVerdict verdict;
};

/// Follows the runs of one set of the user's files from save to save. A run of others starts anew.
class SaveSeries : public QObject {
  Q_OBJECT

 public:
  SaveSeries(Task task, Workbench& workbench);

  /// The next run of these files is a save's. With `runs_now`, it is listed already.
  void note_save(bool runs_now);
  /// The last save cannot be run. With no `error`, it only has to wait for Run.
  void refuse_save(const std::string& error);
  /// Brings its run to the front, or else its error.
  void choose(std::size_t index);

  /// Oldest first.
  const std::vector<Save>& all() const { return saves_; }
  /// The one that the page is to show: a chosen error, or else that of the run in front. Or null.
  const Save* shown() const;
  /// Whether a save is being compiled or run.
  bool is_busy() const {
    return !saves_.empty() && saves_.back().ordinal > 0 && !saves_.back().has_ended;
  }
  /// None unless a save caused that run.
  std::optional<JudgedSave> judge(const HeldRun& held) const;

 Q_SIGNALS:
  void changed();

 private:
  bool is_waiting() const { return is_busy() && saves_.back().batch == 0; }
  void add_save();
  void take_start(const Plan& plan);
  void take_end(const RunFinished& finish, const Run* run);
  /// Fills in its card. Gives the compiler's messages, if they left the run with no result.
  std::string describe(Save& save, const HeldRun& held) const;
  void fail(std::size_t index, const std::string& error);
  void show_error(std::size_t index);
  int front_number() const;
  /// Of the same machine as `like`, if that is given.
  const HeldRun* run_of(const Save& save, const HeldRun* like = nullptr) const;

  Task task_;
  Workbench& workbench_;
  std::vector<std::string> files_;
  std::vector<Save> saves_;
  int ordinals_ = 0;
  bool is_saved_ = false;  ///< Since the last run.
  /// An error shows until another run comes to the front.
  std::optional<std::size_t> shown_error_;
  int front_at_error_ = 0;
};

}  // namespace syncscope
