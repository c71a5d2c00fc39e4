#pragma once

#include <QGraphicsItem>
#include <set>
#include <string>
#include <vector>

#include "ui/theme.h"

namespace syncscope {

/// One legend for all the charts of a scene, wrapped to its width.
class LegendItem : public QGraphicsItem {
 public:
  explicit LegendItem(const Theme& theme) : theme_(theme) {}

  void set_entries(const std::vector<Chart>& charts, const std::set<std::string>& hidden);
  /// Gives the height that it takes.
  double wrap(double width);
  /// The series under a point of the scene; empty when there is none.
  std::string series_at(QPointF point) const;
  std::vector<std::string> series_names() const;
  /// With those of bars and shaded areas.
  std::vector<std::string> all_names() const;

  QRectF boundingRect() const override { return bounds_; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  enum class Kind { series, bar, band };
  struct Entry {
    std::string name;
    Color color;
    Stroke stroke;
    Kind kind;
    bool hidden = false;
    QRectF box;
  };

  const Theme& theme_;
  std::vector<Entry> entries_;
  QRectF bounds_;
};

}  // namespace syncscope
