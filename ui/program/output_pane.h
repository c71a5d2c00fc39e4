#pragma once

#include <QPlainTextEdit>
#include <map>

#include "core/model/audited_timer.h"

namespace syncscope {

/// What a program printed. Each time in it has its timer's colour, and its true time beside it.
class OutputPane : public QPlainTextEdit {
  Q_OBJECT

 public:
  OutputPane();

  void start_over();
  /// `output` is all of it so far.
  void show_output(const std::string& output, bool is_growing);
  void mark_times(const std::vector<PrintedTime>& times);
  /// What stands beside a line.
  QString remark_on(const QTextBlock& line) const;

 Q_SIGNALS:
  void timer_chosen(const syncscope::Location& location);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  struct Mark {
    int from = 0;  ///< In characters of its line.
    int to = 0;
    Tone tone = Tone::plain;
    Location timer;
    QString remark;
    QString tip;
  };

  std::vector<const Mark*> marks_on(const QTextBlock& line) const;
  const Mark* mark_at(QPoint point) const;
  void highlight();

  std::multimap<std::string, Mark> marks_;  ///< By the text of their lines.
  std::size_t shown_ = 0;                   ///< In bytes.
};

}  // namespace syncscope
