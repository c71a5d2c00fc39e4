#include "ui/panels/meter_list.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>

#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr double kMeterGap = 8;

double width_of_column(const Table& table, std::size_t column, bool with_heading) {
  const QFontMetricsF metrics(scaled_font(1));
  double widest = with_heading ? std::min(metrics.horizontalAdvance(qt_text(table.header[column])),
                                          7.0 * scaled_font(1).pixelSize())
                               : 0;
  for (const std::vector<Cell>& row : table.rows) {
    const QFontMetricsF its(scaled_font(1, row[1].tone != Tone::plain && column < 2));
    widest = std::max(widest, its.horizontalAdvance(qt_text(row[column].text)));
  }
  return widest + 1;
}

void draw_cell(QPainter& painter, const QRectF& box, Qt::Alignment side, const std::string& text) {
  painter.drawText(
      box, static_cast<int>(side | Qt::AlignVCenter),
      QFontMetricsF(painter.font()).elidedText(qt_text(text), Qt::ElideRight, box.width() + 1));
}

/// The baseline's bar is a thin one beneath.
void draw_meter(QPainter& painter, const QRectF& box, const std::vector<Cell>& row,
                const Theme& theme) {
  const auto filled = [](QRectF track, const Cell& cell) {
    track.setWidth(track.width() * std::clamp(cell.number.value_or(0), 0.0, 1.0));
    return track;
  };
  const bool has_baseline = row.size() > 2;
  const QRectF track(box.left(), box.center().y() - (has_baseline ? 7 : 5), box.width(), 10);
  painter.fillRect(track, theme.grid);
  painter.fillRect(filled(track, row[1]),
                   theme.color(row[1].tone == Tone::plain ? Color::blue : Color::orange));
  if (has_baseline)
    painter.fillRect(filled({box.left(), track.bottom() + 1, box.width(), 3}, row[2]), theme.muted);
}

}  // namespace

int MeterPainter::row_height() { return QFontMetrics(scaled_font(1)).height() + 6; }

void MeterPainter::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
  const bool has_baseline = table.header.size() > 2;
  QRectF baseline(box.right(), box.top(), 0, header_height());
  if (has_baseline) baseline.setLeft(box.right() - width_of_column(table, 2, true));
  QRectF value = baseline;
  value.setRight(baseline.left() - (has_baseline ? kMeterGap : 0));
  // In a narrow list, the heading of the values takes the place of the bars' scale.
  const bool has_scale =
      has_bars && (!has_baseline || box.width() > 27 * scaled_font(1).pixelSize());
  value.setLeft(value.right() - width_of_column(table, 1, has_scale || !has_bars));
  const double room = value.left() - box.left() - kMeterGap;
  QRectF name(box.left(), box.top(),
              has_bars ? std::min(width_of_column(table, 0, true), 0.62 * room) : room,
              header_height());
  QRectF bar(QPointF(name.right() + kMeterGap, box.top()),
             QPointF(value.left() - kMeterGap, name.bottom()));

  painter.setFont(scaled_font(1));
  painter.setPen(theme.muted);
  draw_cell(painter, name, Qt::AlignLeft, table.header[0]);
  draw_cell(painter, value.adjusted(has_bars ? -bar.width() : 0, 0, 0, 0), Qt::AlignRight,
            table.header[1]);
  if (has_baseline) draw_cell(painter, baseline, Qt::AlignRight, table.header[2]);
  painter.setFont(scaled_font(0.85));
  if (has_scale) {
    draw_cell(painter, bar.translated(0, 1), Qt::AlignLeft, "0");
    draw_cell(painter, bar.translated(0, 1), Qt::AlignRight, "100%");
  }
  painter.fillRect(QRectF(box.left(), name.bottom() - 1, box.width(), 1), theme.border);

  double top = name.bottom();
  for (const std::vector<Cell>& row : table.rows) {
    for (QRectF* cell : {&name, &bar, &value, &baseline})
      cell->setRect(cell->left(), top, cell->width(), row_height());
    top += row_height();
    painter.setFont(scaled_font(1, row[1].tone != Tone::plain));
    painter.setPen(theme.text);
    draw_cell(painter, name, Qt::AlignLeft, row[0].text);
    draw_cell(painter, value, Qt::AlignRight, row[1].text);
    if (has_bars) draw_meter(painter, bar, row, theme);
    painter.setFont(scaled_font(1));
    painter.setPen(theme.muted);
    if (has_baseline) draw_cell(painter, baseline, Qt::AlignRight, row[2].text);
  }
}

MeterList::MeterList(const QString& id, const QString& name) {
  setObjectName(id);
  setAccessibleName(name);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void MeterList::show_table(const Table& table) {
  table_ = table;
  std::vector<std::string> lines{join(table.header, " ")};
  for (const std::vector<Cell>& row : table.rows) lines.push_back(join(texts_of(row), " "));
  setAccessibleDescription(qt_text(join(lines, "\n")));
  setMinimumHeight(MeterPainter{table_}.height());
  setHidden(table.rows.empty());
  update();
}

void MeterList::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (!table_.rows.empty()) MeterPainter{table_}.paint(painter, rect(), current_theme());
}

bool MeterList::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const int below = help->y() - MeterPainter::header_height();
  const auto row = static_cast<std::size_t>(below / MeterPainter::row_height());
  QToolTip::showText(help->globalPos(),
                     as_markup(below >= 0 && row < table_.rows.size()
                                   ? qt_text(table_.rows[row][0].detail)
                                   : accessibleName() + ". Each bar is on a scale of 0 to 100%."),
                     this);
  return true;
}

}  // namespace syncscope
