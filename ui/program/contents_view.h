#pragma once

#include <QWidget>

#include "core/model/audited_timer.h"
#include "core/report/table.h"

namespace syncscope {

/// What some timers hold: for each, a bar over its key.
class ContentsView : public QWidget {
 public:
  ContentsView();

  /// It hides with none.
  void show_timers(const std::vector<AuditedTimer>& timers);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Shown {
    QString heading;
    std::vector<TimerPart> parts;
    std::vector<BarPart> bar;
  };

  std::vector<Shown> shown_;
};

}  // namespace syncscope
