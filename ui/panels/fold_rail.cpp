#include "ui/panels/fold_rail.h"

#include <QPainter>

#include "ui/flat_style.h"
#include "ui/theme.h"

namespace syncscope {

FoldRail::FoldRail(double towards) : towards_(towards) {
  setFixedWidth(kWidth);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
  setAttribute(Qt::WA_Hover);
  setFocusPolicy(Qt::TabFocus);
  setCursor(Qt::PointingHandCursor);
}

void FoldRail::paintEvent(QPaintEvent*) {
  const Theme& theme = current_theme();
  const bool is_lit = underMouse() || hasFocus();
  QPainter painter(this);
  painter.fillRect(rect(), is_lit ? theme.grid : theme.window);
  painter.fillRect(towards_ > 0 ? width() - 1 : 0, 0, 1, height(), theme.border);
  painter.setRenderHint(QPainter::Antialiasing);
  paint_chevron(painter, {width() / 2.0, 17}, {towards_, 0}, is_lit ? theme.text : theme.muted);
  painter.setFont(scaled_font(1, true));
  painter.translate(width(), 32);
  painter.rotate(90);
  painter.drawText(QRect(0, 0, height() - 32, width()), Qt::AlignVCenter, text());
}

}  // namespace syncscope
