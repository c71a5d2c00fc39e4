#pragma once

#include <QObject>
#include <QTimer>
#include <filesystem>
#include <map>
#include <memory>

#include "core/engine/engine.h"
#include "core/io/journal.h"
#include "ui/models/preferences.h"
#include "ui/models/run_library.h"

namespace syncscope {

/// The launcher that stands for this machine.
inline const std::string kThisMachine;

/// The window's end of the engines, one for each machine. It collects records on a timer, so
/// however fast they come, the views redraw at a steady pace.
class Workbench : public QObject {
  Q_OBJECT

 public:
  /// Records are written to a journal as they come, until their run is in the history.
  Workbench(Backend& backend, const Home& home);

  const Catalogue& catalogue() const { return backend_.catalogue(); }
  /// It has no devices until the engine has looked, which through a launcher takes a run.
  const Survey& survey(const std::string& launcher = kThisMachine) const;
  RunLibrary& runs() { return runs_; }
  const RunLibrary& runs() const { return runs_; }

  bool is_running() const;
  /// Of the runs that were started last.
  int batch() const { return batch_; }
  bool is_live(const HeldRun& held) const;
  /// Whether more can be measured on the device of a run: where it ran, or else on this machine.
  bool reaches_device_of(const HeldRun& held) const;
  /// A sentence for each run that is drawn over this one, and ran on another device.
  std::vector<std::string> cautions_of_overlays(const HeldRun& held) const;
  /// Runs a plan on each of these machines at once. The runs of the batch `beside` stay in view.
  void start(const Plan& plan, const std::vector<std::string>& launchers, int beside = 0);
  void stop();
  /// Later runs are written to this one too, as a script's are to the recording that it exports.
  void write_runs_to(std::shared_ptr<Journal> journal) { shared_journal_ = std::move(journal); }

 Q_SIGNALS:
  void surveyed();
  void started(const syncscope::Plan& plan);
  void running_changed();
  void progressed(const syncscope::Progress& progress);
  void sensed(const syncscope::Sensors& sensors);
  /// Once for each machine. `run` is null when the plan never started.
  void finished(const syncscope::RunFinished& finish, const syncscope::Run* run);
  /// Something is wrong that ends no run.
  void problem_reported(const QString& message);

 private:
  struct Target {
    std::shared_ptr<Journal> journal;
    std::string run_id;
    std::unique_ptr<Engine> engine;
    Survey survey;
    RunId active = 0;
    HeldRun* live = nullptr;
    bool has_reported_journal = false;
  };

  Target& target(const std::string& launcher);
  void collect(const std::string& launcher, Target& from);
  void receive(const std::string& launcher, Target& from, Record record);

  Backend& backend_;
  std::filesystem::path journals_;
  std::shared_ptr<Journal> shared_journal_;
  RunLibrary runs_;
  std::map<std::string, Target> targets_;
  QTimer timer_;
  int batch_ = 0;
  int beside_ = 0;
};

}  // namespace syncscope
