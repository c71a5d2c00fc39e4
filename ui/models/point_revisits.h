#pragma once

#include <QObject>

#include "ui/models/workbench.h"

namespace syncscope {

/// Runs one point of a run again, for its timeline or its explanation, and keeps that in the run.
class PointRevisits : public QObject {
  Q_OBJECT

 public:
  explicit PointRevisits(Workbench& workbench);

  /// Whether its device is at hand, and it names no code that only a file has vouched for.
  bool can_revisit(const HeldRun& held) const;
  void trace(const HeldRun& held, const Point& point);
  void explain(const HeldRun& held, const Point& point);

  /// Whether that is being measured now. `task` is a timeline or an explanation.
  bool is_awaited(Task task, const HeldRun& held, const Case& one) const;
  /// Why the last request gave nothing, if it was for this.
  std::string error(Task task, const HeldRun& held, const Case& one) const;

 Q_SIGNALS:
  void changed();

 private:
  bool was_asked(Task task, const HeldRun& held, const Case& one) const;
  void start(const HeldRun& held, const Point& point, const Plan& plan);
  void take(const RunFinished& finish, const Run* run);

  Workbench& workbench_;
  // The last request.
  Task task_ = Task::timeline;
  int number_ = 0;
  Case case_;
  int batch_ = 0;  ///< 0 once it has ended.
  std::string error_;
};

}  // namespace syncscope
