#pragma once

#include <QPainter>
#include <algorithm>

#include "ui/theme.h"

namespace syncscope {

/// A line's or an instruction's share of the samples: its number, over a bar from 0 to 100%.
inline void paint_share_bar(QPainter& painter, const QRectF& box, double share, const QString& text,
                            const Theme& theme = current_theme()) {
  painter.fillRect(QRectF(box.topLeft(),
                          QSizeF(std::max(box.width() * std::min(share, 1.0), 1.5), box.height())),
                   with_alpha(theme.color(Color::orange), 0.6));
  painter.setPen(theme.text);
  painter.drawText(box.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                   text);
}

}  // namespace syncscope
