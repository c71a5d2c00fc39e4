#pragma once

#include <QObject>
#include <QTimer>
#include <deque>
#include <functional>

#include "core/engine/engine.h"

namespace syncscope {

/// The runs that the window holds, and its end of the engine. It collects records on a timer, so
/// however fast they come, the views redraw at a steady pace.
class Workbench : public QObject {
  Q_OBJECT

 public:
  explicit Workbench(Backend& backend, QObject* parent = nullptr);

  const Catalogue& catalogue() const { return catalogue_; }
  /// It has no devices until the engine has looked.
  const Survey& survey() const { return survey_; }

  /// Oldest first. A run stays at its address for as long as the workbench lives.
  const std::deque<Run>& runs() const { return runs_; }
  /// The newest run that is `wanted`, or null.
  const Run* latest(const std::function<bool(const Run&)>& wanted) const;
  void add(Recording recording);

  bool is_running() const { return active_ != 0; }
  void start(Plan plan);
  void stop() { engine_.stop(); }

 Q_SIGNALS:
  void surveyed();
  void runs_changed();
  void running_changed();
  void progressed(const syncscope::Progress& progress);
  void sensed(const syncscope::Sensors& sensors);
  /// `run` is null when the plan never started.
  void finished(const syncscope::RunFinished& finish, const syncscope::Run* run);

 private:
  void collect();
  void receive(Record record);

  const Catalogue& catalogue_;
  Engine engine_;
  QTimer timer_;
  Survey survey_;
  std::deque<Run> runs_;
  RunId active_ = 0;
  Run* live_ = nullptr;
};

}  // namespace syncscope
