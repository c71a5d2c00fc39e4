#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/report/scale.h"

class QPainter;
class QRectF;

namespace syncscope {

/// How the user has framed a set of charts.
struct Framing {
  std::map<std::string, Range> zoom;  ///< By linked axis; one that is missing fits its data.
  std::set<std::string> hidden;       ///< Series.
};

struct Theme;

/// Every picture is laid out this wide and then scaled, so it looks the same at any size.
inline constexpr double kSheetWidth = 1000;
inline constexpr double kSheetMargin = 16;

/// A view that is no chart, as it goes into a picture. It owns what it draws.
struct Drawing {
  std::string id;
  double height = 0;
  std::function<void(QPainter&, const Theme&, const QRectF&)> paint;
  bool is_above_charts = false;
};

/// Everything that goes into an exported picture.
struct Sheet {
  std::string title;
  std::string subtitle;  ///< Names the device.
  std::vector<Chart> charts;
  Framing framing;
  std::vector<Drawing> drawings;

  bool empty() const { return charts.empty() && drawings.empty(); }
};

}  // namespace syncscope
