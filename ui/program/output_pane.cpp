#include "ui/program/output_pane.h"

#include <QPainter>
#include <QTextBlock>
#include <QToolTip>
#include <algorithm>

#include "core/model/safe_text.h"
#include "core/report/audit_tables.h"
#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

OutputPane::OutputPane() {
  described(this, "output", "Output", "What the program printed.");
  setReadOnly(true);
  setFrameShape(QFrame::NoFrame);
  setFont(fixed_font());
  setMaximumBlockCount(20'000);
  setPlaceholderText("What the program prints will appear here.");
}

void OutputPane::start_over() {
  clear();
  shown_ = 0;
}

void OutputPane::show_output(const std::string& output, bool is_growing) {
  // Whole lines while it runs, so that no character is cut in two.
  const std::size_t end = is_growing ? output.rfind('\n') + 1 : output.size();
  if (end <= shown_) return;
  std::string fresh = output.substr(shown_, end - shown_);
  shown_ = end;
  if (fresh.ends_with('\n')) fresh.pop_back();
  appendPlainText(qt_text(without_colors(std::move(fresh))));
  if (!is_growing) highlight();
}

void OutputPane::mark_times(const std::vector<PrintedTime>& times) {
  marks_.clear();
  for (const PrintedTime& time : times) {
    const std::string timer = timer_title(time.location, time.name);
    const std::string verdict = time.verdict        ? name_of(*time.verdict)
                                : time.is_matched() ? time.note
                                                    : "not matched";
    for (const PrintedNumber& number : time.numbers) {
      const auto column = [&](std::size_t byte) {
        return static_cast<int>(qt_text(number.line.substr(0, byte)).size());
      };
      const auto [first, last] = marks_.equal_range(number.line);
      if (std::any_of(first, last,
                      [&](const auto& known) { return known.second.to == column(number.to); }))
        continue;
      marks_.emplace(
          number.line,
          Mark{column(number.from), column(number.to),
               time.verdict ? tone_of(*time.verdict) : Tone::plain, time.location,
               qt_text(number.truth ? "takes " + format_duration(*number.truth) : verdict),
               qt_text(time.is_matched()
                           ? fmt::format("{} {}.\nVerdict: {}", timer, describe_printed(number),
                                         verdict)
                           : join({"No timer gives this time, so it was not checked.", time.note},
                                  " "))});
    }
  }
  highlight();
}

std::vector<const OutputPane::Mark*> OutputPane::marks_on(const QTextBlock& line) const {
  std::vector<const Mark*> marks;
  if (marks_.empty()) return marks;
  for (auto [mark, end] = marks_.equal_range(printable(line.text().toStdString(), "\t"));
       mark != end; ++mark)
    marks.push_back(&mark->second);
  std::ranges::sort(marks, {}, &Mark::to);
  return marks;
}

QString OutputPane::remark_on(const QTextBlock& line) const {
  QStringList remarks;
  for (const Mark* mark : marks_on(line)) remarks << mark->remark;
  return remarks.join(" · ");
}

void OutputPane::highlight() {
  QList<QTextEdit::ExtraSelection> selections;
  for (QTextBlock line = document()->begin(); line.isValid(); line = line.next()) {
    for (const Mark* mark : marks_on(line)) {
      QTextEdit::ExtraSelection& selection = selections.emplace_back();
      selection.cursor = QTextCursor(line);
      selection.cursor.setPosition(line.position() + std::min(mark->from, line.length() - 1));
      selection.cursor.setPosition(line.position() + std::min(mark->to, line.length() - 1),
                                   QTextCursor::KeepAnchor);
      selection.format.setBackground(
          with_alpha(current_theme().color(mark->tone), mark->tone == Tone::plain ? 0.08 : 0.16));
    }
  }
  setExtraSelections(selections);
  viewport()->update();
}

void OutputPane::paintEvent(QPaintEvent* event) {
  QPlainTextEdit::paintEvent(event);
  const Theme& theme = current_theme();
  QPainter painter(viewport());
  painter.setFont(scaled_font(0.92));
  for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
    QTextCursor end(line);
    end.movePosition(QTextCursor::EndOfBlock);
    QRect room = cursorRect(end);
    if (room.top() > viewport()->height()) break;
    room.setRight(viewport()->width());
    room.setLeft(room.left() + 18);
    for (QString lead = "← "; const Mark* mark : marks_on(line)) {
      const QString text = std::exchange(lead, " · ") + mark->remark;
      painter.setPen(mark->tone == Tone::plain ? theme.muted : theme.color(mark->tone));
      painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, text);
      room.setLeft(
          std::min(room.left() + painter.fontMetrics().horizontalAdvance(text), room.right()));
    }
  }
}

const OutputPane::Mark* OutputPane::mark_at(QPoint point) const {
  const QTextCursor cursor = cursorForPosition(point);
  for (const Mark* mark : marks_on(cursor.block())) {
    if (cursor.positionInBlock() >= mark->from && cursor.positionInBlock() <= mark->to) return mark;
  }
  return nullptr;
}

void OutputPane::mouseReleaseEvent(QMouseEvent* event) {
  QPlainTextEdit::mouseReleaseEvent(event);
  if (const Mark* const mark = mark_at(event->pos());
      mark && !mark->timer.text.empty() && !textCursor().hasSelection())
    Q_EMIT timer_chosen(Location(mark->timer));
}

bool OutputPane::viewportEvent(QEvent* event) {
  const auto* const help =
      event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
  const Mark* const mark = help ? mark_at(help->pos()) : nullptr;
  if (!mark) return QPlainTextEdit::viewportEvent(event);
  QToolTip::showText(help->globalPos(), as_markup(mark->tip), this);
  return true;
}

void OutputPane::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) highlight();
}

}  // namespace syncscope
