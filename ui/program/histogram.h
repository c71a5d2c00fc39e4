#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

/// How some times are spread, on a logarithmic scale, with a mark at one of them.
class Histogram : public QWidget {
 public:
  Histogram();

  /// It hides with fewer than two.
  void show_times(std::vector<Duration> times, std::optional<Duration> marked, bool is_sample);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  double position_of_time(Duration time) const;

  std::vector<double> counts_;
  Duration shortest_{};
  Duration longest_{};
  std::optional<Duration> marked_;
  QString caption_;
};

}  // namespace syncscope
