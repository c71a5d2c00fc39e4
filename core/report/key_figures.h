#pragma once

#include <string>
#include <vector>

#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"
#include "core/report/table.h"

namespace syncscope {

struct KeyFigure {
  std::string label;
  std::string value;
  std::string remark;
  Tone tone = Tone::plain;

  bool operator==(const KeyFigure&) const = default;
};

/// The few numbers behind the headline of a run that has no ranking.
std::vector<KeyFigure> key_figures(const Run& run, const std::vector<CurveSet>& sets);

/// How many of a program's timers have each verdict, and the time of its kernels.
std::vector<KeyFigure> audit_key_figures(const AuditReport& report);

/// The first few of the featured contest, and its baseline, in cells that need no headings.
Table leaders_table(const Run& run, const Ranking& ranking);

}  // namespace syncscope
