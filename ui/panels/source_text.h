#pragma once

#include <QPlainTextEdit>
#include <optional>
#include <vector>

#include "core/model/source_pieces.h"
#include "core/report/quoted_lines.h"

namespace syncscope {

class CodeHighlighter;

/// A source with its line numbers and marks in the margin, and each mark's text under its line.
class SourceText : public QPlainTextEdit {
  Q_OBJECT

 public:
  SourceText();

  /// It may lack some lines. A mark at one of those stands alone, with its number.
  void show_source(const NumberedLines& lines, const std::vector<SourceMark>& marks,
                   SourceLanguage language);
  /// False if that line is not shown.
  bool go_to(int line);
  /// Of the cursor, from 1.
  int current_line() const;

 Q_SIGNALS:
  /// By the user's click or key.
  void line_chosen(int line);

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Row {
    enum class Kind { code, message, gap };

    int line = 0;
    Kind kind = Kind::code;
    std::optional<Tone> tone;
    double heat = 0;
    QString text;
  };

  void add_rows(int line, const std::string* code, const std::vector<const SourceMark*>& marks);
  const Row* current_row() const;
  void announce_line();
  void fit_margin();
  void tint_rows();
  void paint_margin();

  QWidget* margin_;
  CodeHighlighter* highlighter_;
  std::vector<Row> rows_;     ///< One for each block of the document.
  int heat_width_ = 0;        ///< Of the margin's bars; 0 if no line has one.
  bool is_scrolled_ = false;  ///< By the user, since the last line was chosen.
};

}  // namespace syncscope
