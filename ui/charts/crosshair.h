#pragma once

#include <QPainter>

#include "ui/charts/plot.h"
#include "ui/theme.h"

namespace syncscope {

/// Draws the readout for a pointer at `pixel`, in a box that stays within `room`. All three are in
/// the chart's coordinates.
void paint_crosshair(QPainter& painter, const Theme& theme, const Plot& plot, QPointF pixel,
                     const QRectF& room);

}  // namespace syncscope
