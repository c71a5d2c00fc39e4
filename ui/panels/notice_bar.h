#pragma once

#include <QFrame>
#include <functional>
#include <vector>

class QHBoxLayout;
class QLabel;

namespace syncscope {

/// A message across the top of the window. Unlike a dialog, it never holds up a run or a script.
class NoticeBar : public QFrame {
  Q_OBJECT

 public:
  /// A link beside a notice.
  struct Offer {
    QString id;
    QString text;
    QString tip;
    std::function<void()> accept;
  };

  explicit NoticeBar(const QString& id);

  void show_notice(const QString& text, const std::vector<Offer>& offers = {});
  /// A notice that gives way to the first result.
  void show_hint(const QString& text, const std::vector<Offer>& offers);
  void clear_hint();
  void show_error(const QString& text);
  /// Takes down an error, and leaves a notice.
  void clear_error();

 private:
  QLabel* text_;
  QHBoxLayout* offers_;
  bool is_hint_ = false;
};

}  // namespace syncscope
