#pragma once

#include "ui/charts/timeline_painter.h"

namespace syncscope {

/// The title and the key, if the layout has room for them.
void paint_timeline_header(QPainter& painter, const TimelineLayout& layout, const Theme& theme);

/// What lies over the rows: the selection, and arrows from calls to their work.
void paint_timeline_marks(QPainter& painter, const TimelineLayout& layout, const Theme& theme,
                          const Emphasis& emphasis);

}  // namespace syncscope
