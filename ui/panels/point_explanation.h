#pragma once

#include "core/report/report.h"
#include "ui/models/point_revisits.h"
#include "ui/models/save_series.h"
#include "ui/panels/explain_view.h"

namespace syncscope {

/// The explanation of a sweep's selected point, or the offer to measure it.
class PointExplanation : public ExplainView {
 public:
  PointExplanation(Workbench& workbench, PointRevisits& revisits);

  /// Shows it, and gives the report its headline. `point` and `save` may be null.
  void show_point(const HeldRun& held, const Point* point, const JudgedSave* save, Report& report);

 private:
  /// The same case in the pinned baseline or before the save, or else another candidate's.
  ExplainedBaseline baseline_for(const HeldRun& held, const Case& one, const JudgedSave* save,
                                 const Ranking& ranking) const;
  void show_offer(const HeldRun& held, const Point* point);

  Workbench& workbench_;
  PointRevisits& revisits_;
};

}  // namespace syncscope
