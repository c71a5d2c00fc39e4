#pragma once

#include <QWidget>
#include <array>

#include "core/model/location.h"

class QLabel;
class QToolButton;

namespace syncscope {

/// Two source lines that belong together, each with its code and a link to it, however far apart
/// they are: a race's two accesses, or a wait and what needs it.
class LinePair : public QWidget {
  Q_OBJECT

 public:
  struct Line {
    QString role;
    Location location;  ///< With no text, the line is not shown.
    std::string code;
  };

  LinePair();

  void show_lines(const std::array<Line, 2>& lines);

 Q_SIGNALS:
  void line_wanted(const syncscope::Location& location);

 private:
  struct Row {
    QLabel* role = nullptr;
    QToolButton* link = nullptr;
    QLabel* code = nullptr;
    Location location;
  };

  std::array<Row, 2> rows_;
};

}  // namespace syncscope
