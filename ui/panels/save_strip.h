#pragma once

#include <QScrollArea>

#include "ui/models/save_series.h"

class QHBoxLayout;

namespace syncscope {

/// The saves so far, each with its time and its verdict. A click shows one.
class SaveStrip : public QScrollArea {
 public:
  explicit SaveStrip(SaveSeries& series);

  /// It is hidden until the first save, and while the page shows a run of something else.
  void refresh();

 private:
  class Card;

  SaveSeries& series_;
  QHBoxLayout* row_;
  std::vector<Card*> cards_;
};

}  // namespace syncscope
