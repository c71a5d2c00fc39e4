#include "ui/program/histogram.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "core/model/format.h"
#include "core/statistics/statistics.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

Histogram::Histogram() {
  setObjectName("histogram");
  setAccessibleName("Histogram");
  setFixedHeight(scaled_font(6).pixelSize());
}

/// From 0 to 1.
double Histogram::position_of_time(Duration time) const {
  const auto scaled = [](Duration one) { return std::log(std::max(one.count(), 1e-3)); };
  const double length = scaled(longest_) - scaled(shortest_);
  return length > 0 ? std::clamp((scaled(time) - scaled(shortest_)) / length, 0.0, 1.0) : 0.5;
}

void Histogram::show_times(std::vector<Duration> times, std::optional<Duration> marked,
                           bool is_sample) {
  constexpr std::size_t kBars = 32;
  setVisible(times.size() > 1);
  if (times.size() < 2) return;
  const auto [shortest, longest] = std::ranges::minmax(times);
  shortest_ = shortest;
  longest_ = longest;
  marked_ = marked;
  counts_.assign(kBars, 0);
  for (const Duration time : times)
    ++counts_[std::min(static_cast<std::size_t>(position_of_time(time) * kBars), kBars - 1)];
  const std::string count = format_number(static_cast<double>(times.size()), 9);
  caption_ = qt_text(fmt::format("Median {}, of {}{}", format_duration(median_of(std::move(times))),
                                 is_sample ? "a sample of " : "", count));
  setAccessibleDescription(caption_);
  update();
}

void Histogram::paintEvent(QPaintEvent*) {
  if (counts_.empty()) return;
  const Theme& theme = current_theme();
  QPainter painter(this);
  painter.setFont(scaled_font(0.88));
  const int line = painter.fontMetrics().height();
  const QRectF area = rect().adjusted(0, line + 3, 0, -line - 2);
  painter.setPen(theme.muted);
  painter.drawText(rect(), Qt::AlignTop, caption_);
  painter.drawText(rect(), Qt::AlignBottom, qt_text(format_duration(shortest_)));
  painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, qt_text(format_duration(longest_)));
  painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme.border);
  const double pitch = area.width() / static_cast<double>(counts_.size());
  const double most = std::ranges::max(counts_);
  for (double left = area.left(); const double count : counts_) {
    const double height = count > 0 ? std::max(area.height() * count / most, 2.0) : 0;
    painter.fillRect(QRectF(std::round(left), area.bottom() - height,
                            std::round(left + pitch) - std::round(left) - 1, height),
                     theme.color(Color::blue));
    left += pitch;
  }
  if (marked_)
    painter.fillRect(QRectF(area.left() + position_of_time(*marked_) * (area.width() - 2),
                            area.top() - 1, 2, area.height() + 3),
                     theme.text);
}

}  // namespace syncscope
