#include "ui/program/contents_view.h"

#include <QPainter>

#include "core/report/timer_contents.h"
#include "ui/panels/stacked_bar.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

int height_of_contents_line() { return QFontMetrics(scaled_font(0.88)).height() + 2; }

}  // namespace

ContentsView::ContentsView() {
  setObjectName("timer-contents");
  setAccessibleName("What the timer holds");
}

void ContentsView::show_timers(const std::vector<AuditedTimer>& timers) {
  shown_.clear();
  QStringList described;
  std::size_t lines = 0;
  for (const AuditedTimer& timer : timers) {
    if (timer.parts.empty()) continue;
    shown_.push_back(
        {qt_text(timer.name.empty() ? "What it holds" : "What it holds: " + timer.name),
         timer.parts, bar_of_timer(timer)});
    described << qt_text(describe_contents(timer, false));
    lines += 2 + timer.parts.size();
  }
  setAccessibleDescription(described.join('\n'));
  setFixedHeight(static_cast<int>(lines) * height_of_contents_line() +
                 static_cast<int>(shown_.size()) * 4);
  setVisible(!shown_.empty());
  update();
}

void ContentsView::paintEvent(QPaintEvent*) {
  const Theme& theme = current_theme();
  QPainter painter(this);
  painter.setFont(scaled_font(0.88));
  const QFontMetrics metrics = painter.fontMetrics();
  QRect line(0, 0, width(), height_of_contents_line());
  for (const auto& [heading, parts, bar] : shown_) {
    painter.setPen(theme.muted);
    painter.drawText(line, Qt::AlignVCenter, metrics.elidedText(heading, Qt::ElideRight, width()));
    line.translate(0, line.height());
    paint_stacked_bar(painter, line.adjusted(0, 2, 0, -2), bar);
    line.translate(0, line.height() + 2);
    for (std::size_t i = 0; const TimerPart& part : parts) {
      painter.fillRect(QRect(0, line.center().y() - 4, 9, 9),
                       with_alpha(theme.color(bar[i++].color), part.is_after_stop ? 0.35 : 1));
      const QString time =
          qt_text((part.is_after_stop ? "left out " : "") + format_duration(part.time));
      painter.setPen(theme.text);
      painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, time);
      const QRect room = line.adjusted(15, 0, -metrics.horizontalAdvance(time) - 8, 0);
      painter.drawText(room, Qt::AlignVCenter,
                       metrics.elidedText(qt_text(part.name), Qt::ElideRight, room.width()));
      line.translate(0, line.height());
    }
    line.translate(0, 2);
  }
}

}  // namespace syncscope
