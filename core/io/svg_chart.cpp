#include "core/io/svg_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/io/markup.h"
#include "core/report/heat_scale.h"
#include "core/report/palette.h"
#include "core/report/scale.h"

namespace syncscope {
namespace {

constexpr double kSvgWidth = 760;
constexpr double kSvgLetter = 6.6;  ///< About the width of one, in the picture's font.
constexpr double kSvgLine = 18;
constexpr double kSvgRow = 26;

std::string svg_color(Color color) { return fmt::format("#{:06x}", rgb_of(color)); }

double width_of(const std::string& text) { return kSvgLetter * static_cast<double>(text.size()); }

class SvgChart {
 public:
  explicit SvgChart(const Chart& chart) : chart_(chart) {
    for (const Bar& bar : chart.bars) add_row(bar.row);
    for (const Tile& tile : chart.tiles) add_row(tile.row);
  }

  std::string draw() {
    text(0, 14, chart_.title, R"(font-weight="bold")");
    if (!rows_.empty()) top_ += 8;
    draw_legend();
    bottom_ = top_ + (rows_.empty() ? 280 : kSvgRow * static_cast<double>(rows_.size()));
    draw_axes();
    for (const Series& series : chart_.series) draw_series(series);
    for (const Bar& bar : chart_.bars) draw_bar(bar);
    if (!chart_.tiles.empty()) draw_tiles();
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {} {}" font-size="12" fill="#1b2430">{}{}</svg>)",
        kSvgWidth, bottom_ + 44, html_element("title", chart_.title), svg_);
  }

 private:
  void add_row(const std::string& row) {
    if (std::ranges::count(rows_, row) == 0) rows_.push_back(row);
    left_ = std::clamp(width_of(row) + 12, left_, kSvgWidth / 2);
  }

  double x_at(double position) const {
    return left_ + (position - x_.low) / x_.length() * (kSvgWidth - 24 - left_);
  }
  double y_at(double position) const {
    return bottom_ - (std::min(position, y_.high) - y_.low) / y_.length() * (bottom_ - top_);
  }
  double x_of(double value) const { return x_at(position_of(chart_.x, value).value_or(x_.low)); }
  double top_of(const std::string& row) const {
    return top_ + kSvgRow * static_cast<double>(std::ranges::find(rows_, row) - rows_.begin());
  }

  void text(double x, double y, const std::string& words, std::string_view style = {}) {
    svg_ += html_element("text", words, fmt::format(R"(x="{:.1f}" y="{:.1f}" {})", x, y, style));
  }

  void line(const std::string& points, const std::string& color, double width,
            Stroke stroke = Stroke::solid) {
    svg_ += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}"{}/>)",
                        points, color, width,
                        stroke == Stroke::solid    ? ""
                        : stroke == Stroke::dotted ? R"( stroke-dasharray="2 3")"
                                                   : R"( stroke-dasharray="6 4")");
  }

  static std::string between(double x1, double y1, double x2, double y2) {
    return fmt::format("{:.1f},{:.1f} {:.1f},{:.1f}", x1, y1, x2, y2);
  }

  void draw_legend() {
    double x = kSvgWidth;
    for (const Series& series : chart_.series) {
      const double width = width_of(series.name) + 44;
      if (x + width > kSvgWidth) {
        x = 0;
        top_ += kSvgLine;
      }
      line(between(x, top_ - 4, x + 20, top_ - 4), svg_color(series.color), 2, series.stroke);
      text(x + 26, top_, series.name);
      x += width;
    }
    if (!chart_.series.empty()) top_ += kSvgLine;
  }

  void draw_axes() {
    for (const Tick& tick : ticks_for(chart_.x, x_, 8)) {
      const double x = x_at(tick.position);
      if (chart_.tiles.empty()) line(between(x, top_, x, bottom_), "#e9ecf0", 1);
      text(x, bottom_ + 16, tick.label, R"(text-anchor="middle" fill="#5e6977")");
    }
    text(x_at(x_.low + x_.length() / 2), bottom_ + 36, chart_.x.title,
         R"(text-anchor="middle" fill="#5e6977")");
    for (const std::string& row : rows_)
      text(left_ - 8, top_of(row) + 17, row, R"(text-anchor="end")");
    if (!rows_.empty()) return;
    for (const Tick& tick : ticks_for(chart_.y, y_, 7)) {
      const double y = y_at(tick.position);
      line(between(left_, y, x_at(x_.high), y), "#e9ecf0", 1);
      text(left_ - 8, y + 4, tick.label, R"(text-anchor="end" fill="#5e6977")");
    }
    text(-(top_ + bottom_) / 2, 11, chart_.y.title,
         R"svg(text-anchor="middle" fill="#5e6977" transform="rotate(-90)")svg");
  }

  void draw_series(const Series& series) {
    std::string points;
    for (const Vertex& vertex : series.vertices) {
      const std::optional<double> height = position_of(chart_.y, vertex.y);
      if (!height) continue;
      points += fmt::format("{:.1f},{:.1f} ", x_of(vertex.x), y_at(*height));
      svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}">{}</circle>)",
                          x_of(vertex.x), y_at(*height), svg_color(series.color),
                          html_element("title", fmt::format("{} at {}: {}", series.name,
                                                            label_of(chart_.x, vertex.x),
                                                            label_of(chart_.y, vertex.y))));
    }
    if (series.stroke != Stroke::dots) line(points, svg_color(series.color), 2, series.stroke);
  }

  void draw_bar(const Bar& bar) {
    const double y = top_of(bar.row) + kSvgRow / 2;
    line(between(x_of(bar.from), y, x_of(bar.to), y), svg_color(bar.color), kSvgRow - 10);
    text(x_of(bar.to) + 6, y + 4,
         bar.label.empty() ? label_of(chart_.x, bar.to - bar.from) : bar.label);
  }

  void draw_cell(const Tile& tile, double from, double width, double top) {
    const std::uint32_t fill = tile.is_tied    ? 0xB6D3EF
                               : tile.marked   ? rgb_of(Color::blue)
                               : tile.heat < 0 ? 0xE9ECF0
                                               : rgb_of_heat(tile.heat);
    svg_ += fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" fill="#{:06x}" stroke="#fff">{}</rect>)",
        from, top, width, kSvgRow, fill, html_element("title", tile.detail));
    if (width_of(tile.label) < width)
      text(from + width / 2, top + 17, tile.label,
           fmt::format(R"(text-anchor="middle" fill="#{:06x}")", rgb_of_text_on(fill)));
  }

  void draw_tiles() {
    for (const Tile& tile : chart_.tiles)
      draw_cell(tile, x_of(tile.from), x_of(tile.to) - x_of(tile.from), top_of(tile.row));
    constexpr double kPitch = 48;
    const std::vector<Tile> key = heat_key(chart_);
    double x = (kSvgWidth + width_of(kHeatKeyTitle) - kPitch * static_cast<double>(key.size())) / 2;
    text(x - 8, bottom_ + 63, kHeatKeyTitle, R"(text-anchor="end" fill="#5e6977")");
    for (const Tile& tile : key)
      draw_cell(tile, std::exchange(x, x + kPitch), kPitch, bottom_ + 46);
    bottom_ += kSvgRow + 8;
  }

  const Chart& chart_;
  Range x_ = padded(chart_.x, Direction::x, extent_of(chart_, Direction::x));
  Range y_ = padded(chart_.y, Direction::y, extent_of(chart_, Direction::y));
  std::vector<std::string> rows_;
  double left_ = 80;
  double top_ = kSvgLine;
  double bottom_ = 0;
  std::string svg_;
};

}  // namespace

std::string format_svg(const Chart& chart) { return SvgChart(chart).draw(); }

}  // namespace syncscope
