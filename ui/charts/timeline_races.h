#pragma once

#include "ui/charts/timeline_painter.h"

namespace syncscope {

/// The two accesses of each race, and a dashed arrow for the wait that is missing between them.
void paint_races(QPainter& painter, const TimelineLayout& layout, const Theme& theme,
                 const Emphasis& emphasis);

/// The race whose arrow or access is there. Null if there is none.
const MissingEdge* race_at(const TimelineLayout& layout, QPointF point);

}  // namespace syncscope
