#include "core/report/roofline.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"

namespace syncscope {
namespace {

Series roofline_series(const CurveSet& set, const Curve& truth, std::size_t index) {
  Series series{
      join({set.title(), caveat_of(set.launch())}, ", "), nth_ink(index), Stroke::dots, {}};
  for (const Reading& reading : truth.readings) {
    const Work& work = reading.point->work;
    const auto rate = flop_rate_of(*reading.point);
    if (rate && work.bytes > 0) series.vertices.push_back({work.flops / work.bytes, *rate});
  }
  std::ranges::stable_sort(series.vertices, {}, &Vertex::x);
  return series;
}

}  // namespace

std::vector<Roof> roofs_of(const Run& ceilings) {
  std::vector<Roof> roofs;
  for (const CurveSet& set : curve_sets(ceilings)) {
    const Curve* const truth = set.truest();
    if (!truth) continue;
    const Limit limit = set.workload.limit;
    const Point& largest = *truth->readings.back().point;
    const double rate =
        (limit == Limit::memory ? bandwidth_of(largest) : flop_rate_of(largest)).value_or(0);
    auto roof = std::ranges::find(roofs, limit, &Roof::limit);
    if (roof == roofs.end()) roof = roofs.insert(roof, {.limit = limit});
    if (rate > roof->rate) *roof = {limit, rate, set.workload.title};
  }
  std::erase_if(roofs, [](const Roof& roof) { return roof.rate <= 0; });
  return roofs;
}

std::optional<Figure> roofline_figure(const std::vector<CurveSet>& sets,
                                      const std::vector<Roof>& roofs) {
  Figure figure{.id = "roofline",
                .title = "Roofline: a dot for each size",
                .x = {"FLOPs for each byte", Quantity::plain, true},
                .y = {"Arithmetic rate", Quantity::flop_rate, true}};
  double left = HUGE_VAL;
  double right = 0;
  for (const CurveSet& set : sets) {
    if (!set.truest()) continue;
    Series series = roofline_series(set, *set.truest(), figure.series.size());
    if (series.vertices.empty()) continue;
    left = std::min(left, series.vertices.front().x / 2);
    right = std::max(right, series.vertices.back().x * 2);
    figure.series.push_back(std::move(series));
  }
  if (figure.series.empty()) return std::nullopt;

  const auto memory = std::ranges::find(roofs, Limit::memory, &Roof::limit);
  if (memory == roofs.end()) return figure;
  double top = 0;
  for (const Roof& roof : roofs) {
    if (roof.limit == Limit::memory) continue;
    top = std::max(top, roof.rate);
    left = std::min(left, roof.rate / memory->rate / 4);
    figure.marks.push_back(
        {.label = fmt::format("{} {}, by {}", roof.limit == Limit::fp32 ? "FP32" : "Tensor cores",
                              format_flop_rate(roof.rate), roof.workload),
         .y = roof.rate});
  }
  const double ridge = top > 0 ? top / memory->rate : right;
  Series slope{fmt::format("Memory {}, by {}", format_bandwidth(memory->rate), memory->workload),
               Ink::grey,
               Stroke::dotted,
               {{left, left * memory->rate}, {ridge, ridge * memory->rate}}};
  if (top > 0) slope.vertices.push_back({std::max(right, 4 * ridge), top});
  figure.series.push_back(std::move(slope));
  return figure;
}

}  // namespace syncscope
