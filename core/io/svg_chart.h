#pragma once

#include <string>

#include "core/model/figure.h"

namespace syncscope {

/// A plain picture of a figure's series, bars or tiles, for where there is no Qt.
std::string format_svg(const Figure& figure);

}  // namespace syncscope
