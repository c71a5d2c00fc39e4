#pragma once

#include <QFrame>

class QLabel;

namespace syncscope {

/// A message across the top of the window. Unlike a dialog, it never holds up a run or a script.
class NoticeBar : public QFrame {
  Q_OBJECT

 public:
  explicit NoticeBar(QWidget* parent = nullptr);

  void show_notice(const QString& text, bool offer_example = false);
  void show_error(const QString& text);
  /// Takes down an error, and leaves a notice.
  void clear_error();

 Q_SIGNALS:
  void example_requested();

 private:
  QLabel* text_;
  QWidget* example_;
};

}  // namespace syncscope
