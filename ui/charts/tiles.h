#pragma once

#include <QPainter>

#include "ui/charts/plot.h"
#include "ui/theme.h"

namespace syncscope {

void paint_tiles(QPainter& painter, const Plot& plot, const Theme& theme);

/// The height that a heat map needs below its axis. Zero for any other chart.
double room_for_heat_key(const Chart& chart);
/// Says what the tiles' colours mean, in the middle of `box`.
void paint_heat_key(QPainter& painter, const Chart& chart, const Theme& theme, const QRectF& box);

}  // namespace syncscope
