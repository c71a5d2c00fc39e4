#include "ui/panels/finding_line.h"

#include <QPainter>
#include <array>

#include "core/model/format.h"
#include "core/report/finding_text.h"
#include "ui/flat_style.h"
#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr QMargins kTitleMargins(24, 4, 15, 5);

std::string line_of_finding(const Finding& finding) {
  constexpr std::array kVerdicts{"Reproduced", "Not reproduced", "Not measured here"};
  if (finding.verdict) return kVerdicts.at(static_cast<std::size_t>(*finding.verdict));
  return finding.title;
}

}  // namespace

FindingLine::FindingLine(const Finding& finding)
    : warns_(finding.severity == Severity::warning),
      is_wrong_result_(finding.comes_first),
      title_(qt_text(line_of_finding(finding))),
      origin_(finding.verdict ? QString() : qt_text(origin_of_finding(finding))) {
  described(this, "finding", qt_text(name_of(finding.severity) + ": " + finding.title),
            qt_text(finding.title + ". " + finding.observation));
  setText(origin_.isEmpty() ? title_ : origin_ + ": " + title_);
  setCheckable(true);
  setAttribute(Qt::WA_Hover);
  setFocusPolicy(Qt::TabFocus);
  setCursor(Qt::PointingHandCursor);
  QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
}

/// A kernel's name can be wider than the list, and must then break in the middle.
QString FindingLine::title_in(const QRect& room) const {
  QStringList words = title_.split(' ');
  for (QString& word : words) {
    if (fontMetrics().horizontalAdvance(word) > room.width())
      word = word.split(QString(), Qt::SkipEmptyParts).join(u'\u200B');
  }
  return words.join(' ');
}

int FindingLine::heightForWidth(int width) const {
  const QRect room = QRect(0, 0, width, 1000) - kTitleMargins;
  return (fontMetrics().boundingRect(room, Qt::TextWordWrap, title_in(room)) + kTitleMargins)
             .height() +
         (origin_.isEmpty() ? 0 : fontMetrics().height());
}

void FindingLine::paintEvent(QPaintEvent*) {
  const Theme& theme = current_theme();
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(hasFocus() ? QPen(theme.accent) : QPen(Qt::NoPen));
  painter.setBrush(underMouse() || isChecked() ? QBrush(theme.grid) : QBrush());
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);

  const double middle = (fontMetrics().height() + 9) / 2.0;
  const QRectF badge(4, middle - 7, 14, 14);
  painter.setPen(warns_ ? QPen(Qt::NoPen) : QPen(theme.muted, 1.1));
  painter.setBrush(warns_ ? QBrush(is_wrong_result_ ? theme.danger : theme.warning) : QBrush());
  painter.drawEllipse(badge.adjusted(0.5, 0.5, -0.5, -0.5));
  painter.setFont(scaled_font(0.8, true));
  painter.setPen(warns_ ? theme.surface : theme.muted);
  painter.drawText(badge, Qt::AlignCenter, warns_ ? "!" : "i");

  painter.setFont(font());
  painter.setPen(theme.text);
  const QRect room = rect() - kTitleMargins;
  painter.drawText(room, Qt::TextWordWrap, title_in(room));
  painter.setFont(scaled_font(0.92));
  painter.setPen(theme.muted);
  painter.drawText(room, Qt::AlignBottom,
                   painter.fontMetrics().elidedText(origin_, Qt::ElideLeft, room.width()));
  paint_chevron(painter, {width() - 8.0, middle}, isChecked() ? QPointF(0, 1) : QPointF(1, 0),
                theme.muted);
}

}  // namespace syncscope
