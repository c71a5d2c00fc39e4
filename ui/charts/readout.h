#pragma once

#include <optional>
#include <string>

#include "ui/charts/plot.h"

namespace syncscope {

struct Hit {
  const Series* series = nullptr;
  Vertex vertex;
};

/// The vertex nearest to a pixel, if one is close enough to be meant.
std::optional<Hit> nearest_vertex(const Plot& plot, QPointF pixel);
std::optional<Vertex> vertex_at(const Figure& figure, const std::string& series, double x);

/// What lies under a pixel, with units: a bar, or every series at the nearest vertex's x.
std::string readout(const Plot& plot, QPointF pixel);

}  // namespace syncscope
