#include "ui/panels/source_text.h"

#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <algorithm>
#include <cmath>
#include <map>

#include "ui/panels/code_highlighter.h"
#include "ui/panels/controls.h"
#include "ui/panels/share_bar.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr int kDotRoom = 16;

}  // namespace

SourceText::SourceText()
    : margin_(new QWidget(this)), highlighter_(new CodeHighlighter(document())) {
  described(this, "source", "Source", {})->setToolTip({});
  setFont(fixed_font());
  setReadOnly(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setFrameShape(NoFrame);
  setTabChangesFocus(true);
  setTabStopDistance(4 * fontMetrics().horizontalAdvance('0'));
  fit_margin();
  margin_->installEventFilter(this);
  connect(this, &QPlainTextEdit::updateRequest, margin_, [this] { margin_->update(); });
  connect(this, &QPlainTextEdit::cursorPositionChanged, this, &SourceText::tint_rows);
  connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { is_scrolled_ = true; });
}

void SourceText::add_rows(int line, const std::string* code,
                          const std::vector<const SourceMark*>& marks) {
  if (line > (rows_.empty() ? 0 : rows_.back().line) + 1)
    rows_.push_back({.kind = Row::Kind::gap, .text = kLeftOutLines.toString()});
  const std::size_t marked = rows_.size();
  rows_.push_back({.line = line, .text = code ? QString::fromStdString(*code) : QString()});
  for (const SourceMark* mark : marks) {
    rows_[marked].heat += mark->heat;
    if (mark->text.empty()) continue;
    if (mark->heat == 0)
      rows_[marked].tone = std::max(rows_[marked].tone.value_or(Tone::plain), mark->tone);
    rows_.push_back({line, Row::Kind::message, mark->tone, mark->heat,
                     kNoteStart.toString() + qt_text(mark->text)});
  }
}

void SourceText::show_source(const NumberedLines& lines, const std::vector<SourceMark>& marks,
                             SourceLanguage language) {
  // Qt would start a block at each of these, and the numbers would slip.
  static const QRegularExpression breaks("[\r\n\\x{2029}\\x{FDD0}\\x{FDD1}]");
  std::map<int, std::vector<const SourceMark*>> shown;
  for (const auto& [line, code] : lines) shown.try_emplace(shown.end(), line);
  for (const SourceMark& mark : marks) {
    // A bare number with next to no heat would only bury the lines that are there.
    if (mark.line > 0 && (lines.contains(mark.line) || !mark.text.empty() || mark.heat >= 0.01))
      shown[mark.line].push_back(&mark);
  }
  rows_.clear();
  for (const auto& [line, its] : shown)
    add_rows(line, lines.contains(line) ? &lines.at(line) : nullptr, its);
  QStringList blocks;
  for (Row& row : rows_) blocks << std::exchange(row.text, {}).replace(breaks, " ");
  highlighter_->set_language(language);
  setPlainText(blocks.join('\n'));
  fit_margin();
  tint_rows();
}

void SourceText::fit_margin() {
  const int digit = fontMetrics().horizontalAdvance('0');
  const bool has_heat = std::ranges::any_of(rows_, [](const Row& row) { return row.heat > 0; });
  const int last = std::max(rows_.empty() ? 0 : rows_.back().line, 10);
  heat_width_ = has_heat ? 7 * digit : 0;
  setViewportMargins(
      heat_width_ + kDotRoom + static_cast<int>(QString::number(last).size()) * digit + 8, 0, 0, 0);
  margin_->setGeometry(0, 0, viewportMargins().left(), height());
}

bool SourceText::go_to(int line) {
  const auto row = std::ranges::find(rows_, line, &Row::line);
  if (row == rows_.end() || line < 1) return false;
  setTextCursor(QTextCursor(document()->findBlockByNumber(static_cast<int>(row - rows_.begin()))));
  centerCursor();
  is_scrolled_ = false;
  return true;
}

const SourceText::Row* SourceText::current_row() const {
  const auto block = static_cast<std::size_t>(textCursor().blockNumber());
  return block < rows_.size() && rows_[block].kind != Row::Kind::gap ? &rows_[block] : nullptr;
}

int SourceText::current_line() const { return current_row() ? current_row()->line : 1; }

void SourceText::announce_line() {
  is_scrolled_ = true;
  if (current_row()) Q_EMIT line_chosen(current_line());
}

void SourceText::mousePressEvent(QMouseEvent* event) {
  QPlainTextEdit::mousePressEvent(event);
  if (event->button() == Qt::LeftButton) announce_line();
}

void SourceText::keyPressEvent(QKeyEvent* event) {
  const int before = current_line();
  QPlainTextEdit::keyPressEvent(event);
  if (current_line() != before) announce_line();
}

void SourceText::tint_rows() {
  const Theme& theme = current_theme();
  QList<QTextEdit::ExtraSelection> tints;
  for (int block = 0; const Row& row : rows_) {
    const int number = block++;
    const bool is_current = current_row() && row.line == current_line();
    if (!row.tone && row.heat == 0 && !is_current) continue;
    const bool has_verdict = row.tone.value_or(Tone::plain) != Tone::plain;
    QTextEdit::ExtraSelection tint{QTextCursor(document()->findBlockByNumber(number)), {}};
    if (!tint.cursor.movePosition(QTextCursor::NextBlock, QTextCursor::KeepAnchor))
      tint.cursor.movePosition(QTextCursor::End, QTextCursor::KeepAnchor);
    tint.format.setProperty(QTextFormat::FullWidthSelection, true);
    const QColor tone = theme.color(row.tone.value_or(Tone::plain));
    if (row.kind == Row::Kind::message) {
      tint.format.setBackground(with_alpha(tone, has_verdict && is_current ? 0.1 : 0.04));
      tint.format.setForeground(row.heat > 0 ? theme.muted : tone);
    } else if (is_current) {
      tint.format.setBackground(with_alpha(has_verdict ? tone : theme.accent, 0.2));
    } else if (row.heat > 0) {
      tint.format.setBackground(
          with_alpha(theme.color(Color::orange), 0.3 * std::sqrt(std::min(row.heat, 1.0))));
    } else {
      tint.format.setBackground(with_alpha(tone, 0.06));
    }
    tints << tint;
  }
  setExtraSelections(tints);
}

void SourceText::paint_margin() {
  const Theme& theme = current_theme();
  QPainter painter(margin_);
  painter.fillRect(margin_->rect(), theme.window);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(font());
  for (QTextBlock block = firstVisibleBlock();
       block.isValid() && block.blockNumber() < std::ssize(rows_); block = block.next()) {
    const QRectF box(0, blockBoundingGeometry(block).translated(contentOffset()).top(),
                     margin_->width() - 6, fontMetrics().height());
    if (box.top() > height()) return;
    const Row& row = rows_[static_cast<std::size_t>(block.blockNumber())];
    if (row.kind != Row::Kind::code) continue;
    painter.setPen(row.line == current_line() ? theme.text : theme.muted);
    painter.drawText(box, Qt::AlignRight, QString::number(row.line));
    if (row.heat >= 0.005)
      paint_share_bar(painter, {4, box.top() + 1, heat_width_ - 4.0, box.height() - 2}, row.heat,
                      QString("%1%").arg(qRound(100 * row.heat)));
    if (!row.tone) continue;
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.color(*row.tone));
    painter.drawEllipse(QPointF(heat_width_ + 9, box.center().y()), 3.5, 3.5);
  }
}

bool SourceText::eventFilter(QObject* watched, QEvent* event) {
  if (watched == margin_ && event->type() == QEvent::Paint) {
    paint_margin();
  } else if (watched == margin_ && event->type() == QEvent::MouseButtonPress) {
    setTextCursor(cursorForPosition({0, static_cast<QMouseEvent*>(event)->pos().y()}));
    announce_line();
  } else {
    return QPlainTextEdit::eventFilter(watched, event);
  }
  return true;
}

void SourceText::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  margin_->setGeometry(0, 0, viewportMargins().left(), height());
  // A line is often chosen while the pane is hidden, and has not yet its size.
  if (!is_scrolled_) centerCursor();
}

void SourceText::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() != QEvent::PaletteChange) return;
  highlighter_->rehighlight();
  tint_rows();
}

}  // namespace syncscope
