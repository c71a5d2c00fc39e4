#pragma once

#include <Qt>
#include <optional>

#include "core/report/scale.h"

namespace syncscope {

/// What a key does to a view: zoom about its middle, or pan by a share of it.
struct KeyMove {
  double zoom = 1;
  double right = 0;
  double up = 0;

  Range applied(Range range, Direction direction) const {
    return range.zoomed(zoom, (range.low + range.high) / 2)
        .shifted(range.length() * (direction == Direction::x ? right : up));
  }
};

inline std::optional<KeyMove> key_move(int key) {
  switch (key) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return KeyMove{.zoom = 1.5};
    case Qt::Key_Minus:
      return KeyMove{.zoom = 1 / 1.5};
    case Qt::Key_Left:
      return KeyMove{.right = -0.1};
    case Qt::Key_Right:
      return KeyMove{.right = 0.1};
    case Qt::Key_Up:
      return KeyMove{.up = 0.1};
    case Qt::Key_Down:
      return KeyMove{.up = -0.1};
    default:
      return std::nullopt;
  }
}

}  // namespace syncscope
