#pragma once

#include <QFontMetricsF>
#include <QLineF>
#include <QString>
#include <optional>
#include <vector>

#include "ui/charts/plot.h"

namespace syncscope {

struct PlacedLabel {
  QString text;
  QRectF box;
  bool is_on_bar = false;
  bool is_of_mark = false;
};

/// None for a mark that is only a label, or is out of view.
std::optional<QLineF> line_of(const Plot& plot, const Mark& mark);

/// The labels of a plot's bars and marks, clear of its data and of each other. A mark's label for
/// which there is no such place is left out.
std::vector<PlacedLabel> place_labels(const Plot& plot, const QFontMetricsF& metrics);

}  // namespace syncscope
