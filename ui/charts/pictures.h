#pragma once

#include <QByteArray>
#include <QImage>

#include "ui/charts/sheet.h"

namespace syncscope {

// A sheet with its title, legend and device, always on white, as a paper wants it.

inline constexpr int kDefaultPictureWidth = 2000;
inline constexpr int kSmallestPictureSide = 200;
inline constexpr int kLargestPictureSide = 10'000;

/// `size` in pixels. With no height, it takes what its charts need, and shrinks if that is too
/// much.
QImage sheet_image(const Sheet& sheet, QSize size = {kDefaultPictureWidth, 0});
QByteArray sheet_png(const Sheet& sheet, QSize size);
QByteArray sheet_svg(const Sheet& sheet);
QByteArray sheet_pdf(const Sheet& sheet);

}  // namespace syncscope
