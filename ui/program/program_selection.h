#pragma once

#include <QObject>

#include "core/profile/selected_run.h"
#include "core/report/focus.h"
#include "ui/charts/timeline_rows.h"
#include "ui/models/run_library.h"

namespace syncscope {

/// What the Program page shows of its run: a stretch of time, and one thing in it. Every view
/// changes it, and every view follows it.
class ProgramSelection : public QObject {
  Q_OBJECT

 public:
  enum class Change { none, update, other_run };

  /// It keeps a copy of the run. A live one stands still while something is selected. It emits
  /// nothing.
  Change follow(const HeldRun* held, bool is_live);

  const Run& run() const { return run_; }
  /// The run, or the profile of the selected stretch.
  const Run& shown() const { return part_ ? *part_ : run_; }
  /// Null with no timeline, as the index is.
  const std::shared_ptr<const TimelineRows>& rows() const { return rows_; }
  const trace::TimelineIndex* index() const { return rows_ ? &rows_->index() : nullptr; }
  /// Why the run's timeline cannot be shown.
  const std::string& error() const { return error_; }

  const std::optional<trace::Stretch>& stretch() const { return stretch_; }
  const std::optional<Focus>& focus() const { return focus_; }
  /// A race's finding, which is selected in place of a focus.
  const std::optional<Finding>& race() const { return race_; }
  /// Where that lies in the timeline, if it does.
  std::optional<MissingEdge> edge() const;
  /// The run's findings that are races, in the order of their table.
  std::vector<Finding> races() const;
  /// The wait on the focus's line, if an audit of races has judged it. Else null.
  const SyncCost* judged_wait() const;
  bool is_empty() const { return !stretch_ && !focus_ && !race_; }
  /// The spans of the focus in the stretch, or a sample of them.
  const std::vector<trace::FoundSpan>& instances() const { return instances_; }
  /// A steady step of median length, or else the last.
  std::optional<std::size_t> typical_step() const;
  FocusMaker maker() const { return {run_, shown(), index()}; }

  void select_stretch(std::optional<trace::Stretch> stretch);
  /// A focus with no span gets a typical one. `source` is the view that has it already.
  void select(std::optional<Focus> focus, const QObject* source = nullptr);
  void select_race(const Finding& race, const QObject* source = nullptr);
  void select_race(const MissingEdge& edge, const QObject* source);
  void select_neighbour(bool is_later);
  void clear();

 Q_SIGNALS:
  void stretch_changed();
  void focus_changed(const QObject* source);

 private:
  void index_timeline(bool is_same_run);
  void work_out_stretch();
  trace::Window steady_time() const;
  void find_instances();

  int number_ = 0;
  bool is_live_ = false;
  Run run_;
  std::optional<Run> part_;
  std::shared_ptr<const TimelineRows> rows_;
  std::string error_;
  std::optional<trace::Stretch> stretch_;
  std::optional<Focus> focus_;
  std::optional<Finding> race_;
  std::vector<trace::FoundSpan> instances_;
};

}  // namespace syncscope
