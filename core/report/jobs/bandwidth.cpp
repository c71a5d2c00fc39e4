// The bandwidth tests, which lead with the verdict on the link to the host.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/analysis/link_rules.h"
#include "core/analysis/transfer_fit.h"
#include "core/report/headline.h"
#include "core/report/jobs/jobs.h"
#include "core/report/run_charts.h"
#include "core/report/sweep_chart.h"

namespace syncscope {
namespace {

/// The gravest comes first among a run's findings.
const Finding* link_verdict(const Run& run) {
  const auto found = std::ranges::find_if(run.findings, [](const Finding& finding) {
    return finding.id.starts_with("link-") || finding.id.ends_with("-link");
  });
  return found != run.findings.end() ? &*found : nullptr;
}

KeyFigure link_key_figure(const Link& link, const Finding& verdict) {
  const std::string shape = format_pcie(link.trained);
  if (verdict.severity == Severity::warning) return {"Link", shape, "falls short", Tone::bad};
  if (verdict.id == "link-healthy") return {"Link", shape, "healthy", Tone::good};
  return {"Link", shape,
          verdict.id == "narrow-link" || verdict.id == "slow-link" ? "usual for a laptop"
                                                                   : "not checked"};
}

std::vector<KeyFigure> transfer_key_figures(const std::vector<CurveSet>& sets) {
  std::vector<KeyFigure> figures;
  for (const auto& [test, label] :
       {std::pair{"h2d", "To the device"}, {"d2h", "From the device"}}) {
    const auto pageable = sustained_rate(sets, fmt::format("{}-pageable", test));
    if (const auto pinned = sustained_rate(sets, fmt::format("{}-pinned", test)))
      figures.push_back({label, format_bandwidth(*pinned),
                         pageable ? "pageable " + format_bandwidth(*pageable) : "pinned"});
  }
  if (const auto rate = sustained_rate(sets, "d2d"))
    figures.push_back({"Within the device", format_bandwidth(*rate), "read plus write"});
  for (const CurveSet& set : sets) {
    if (set.workload.name == "host-latency" && set.truest())
      figures.push_back(
          {"Latency", format_duration(set.truest()->readings.back().time), "of one read"});
  }
  return figures;
}

const CurvePoint* last_rate_in(const CurveSet& set) {
  const CurvePoint* const last = set.truest() ? &set.truest()->readings.back() : nullptr;
  return last && bandwidth_of(*last->point) ? last : nullptr;
}

double rate_in(const CurvePoint& reading) { return bandwidth_of(*reading.point).value_or(0); }

/// With no pinned copies over a link to judge, the headline is on the chart's first bar.
void lead_with_first_test(const AnalysedRun& analysed, Report& report) {
  const auto first = std::ranges::find_if(analysed.sets, last_rate_in);
  if (first == analysed.sets.end()) return;
  const CurvePoint& last = *last_rate_in(*first);
  report.headline = fmt::format(
      "{}: {} at {}.{}", first->title(), format_bandwidth(rate_in(last)),
      format_size(first->workload, last.size()),
      analysed.run.start.device.is_gpu ? "" : " With no GPU, this is a copy within host memory.");
  report.featured_point = last.point;
  report.key_figures = transfer_key_figures(analysed.sets);
}

void write_bandwidth_head(const AnalysedRun& analysed, Report& report) {
  const Run& run = analysed.run;
  write_sweep_head(analysed, report);
  std::vector<std::string> rates;
  for (const auto& [test, words] : {std::pair{"h2d-pinned", "to"}, {"d2h-pinned", "from"}}) {
    if (const auto rate = sustained_rate(analysed.sets, test))
      rates.push_back(fmt::format("{} {} the device", format_bandwidth(*rate), words));
  }
  if (!run.start.device.is_gpu || rates.empty()) return lead_with_first_test(analysed, report);
  const Finding* const verdict = link_verdict(run);
  report.featured_finding = verdict;
  report.featured_point = lead_with_time(run, analysed.sets).point;
  // Several GPUs have a link each, so no one pair of rates stands for the run.
  if (verdict && !verdict->parts.empty()) {
    report.headline = verdict->observation;
    report.key_figures.clear();
    return;
  }
  report.headline = verdict ? fmt::format("{}: {}.", verdict->title, format_list(rates))
                            : fmt::format("Pinned copies sustain {}.", format_list(rates));
  report.key_figures = transfer_key_figures(analysed.sets);
  if (verdict && run.link_check && run.link_check->link.trained.known())
    report.key_figures.insert(report.key_figures.begin(),
                              link_key_figure(run.link_check->link, *verdict));
}

struct Path {
  const char* name;
  Color color;
};

/// How a test's data travels, which has one colour in all the charts.
Path path_taken_by(const WorkloadInfo& test) {
  if (test.name.ends_with("-pageable")) return {"Pageable memory", Color::wine};
  if (test.name.ends_with("-kernel")) return {"By a kernel", Color::olive};
  if (test.name.ends_with("-pinned") || test.name == "bidirectional")
    return {"Pinned memory", Color::teal};
  return {test.name == "d2d" ? "Within the device" : "Other",
          test.name == "d2d" ? Color::grey : Color::sky};
}

/// Of a test that has more placements than fit, as between many GPUs, only the slowest.
std::vector<const CurveSet*> tests_to_draw(const std::vector<CurveSet>& sets,
                                           std::string& omitted) {
  constexpr std::size_t kMostPlacements = 8;
  std::map<std::string, std::vector<double>> rates;
  for (const CurveSet& set : sets) {
    if (const CurvePoint* const last = last_rate_in(set))
      rates[set.workload.name].push_back(rate_in(*last));
  }
  for (auto& [test, its] : rates) std::ranges::sort(its);
  std::vector<const CurveSet*> drawn;
  for (const CurveSet& set : sets) {
    const CurvePoint* const last = last_rate_in(set);
    if (!last) continue;
    const std::vector<double>& its = rates[set.workload.name];
    if (its.size() <= kMostPlacements || rate_in(*last) <= its[kMostPlacements - 1]) {
      drawn.push_back(&set);
    } else {
      omitted = fmt::format("the slowest {} of each test", kMostPlacements);
    }
  }
  return drawn;
}

const CurveSet* same_test_in(const std::vector<CurveSet>& others, const CurveSet& set) {
  const auto found = std::ranges::find_if(others, [&](const CurveSet& other) {
    return other.workload.name == set.workload.name && other.held == set.held && other.truest();
  });
  return found != others.end() ? &*found : nullptr;
}

std::vector<std::vector<CurveSet>> sets_of_each(const std::vector<Overlay>& overlays) {
  std::vector<std::vector<CurveSet>> all;
  all.reserve(overlays.size());
  for (const Overlay& overlay : overlays) all.push_back(curve_sets(*overlay.run));
  return all;
}

std::string rate_against_peak(const Run& run, const CurveSet& set, double rate) {
  const std::optional<Ceiling> peak = bandwidth_ceiling(run, set.workload);
  if (!peak) return format_bandwidth(rate);
  return fmt::format("{} · {}{}", format_bandwidth(rate), format_share(rate / peak->rate),
                     set.workload.limit == Limit::link ? "" : " of the " + peak->name);
}

void mark_link_peak(Chart& chart, const Run& run, const WorkloadInfo& test) {
  const std::optional<Ceiling> peak =
      test.limit == Limit::link ? bandwidth_ceiling(run, test) : std::nullopt;
  if (!peak) return;
  Mark mark{fmt::format("{} {}", test.name == "bidirectional" ? "Both ways" : peak->name,
                        format_bandwidth(peak->rate))};
  (chart.x.quantity == Quantity::bandwidth ? mark.x : mark.y) = peak->rate;
  if (std::ranges::count(chart.marks, mark) == 0) chart.marks.push_back(std::move(mark));
}

Axis transfer_axis(const Run& run, Metric metric) {
  Axis axis = axis_for(metric);
  if (metric == Metric::bandwidth && !run.start.device.is_gpu) axis.title = "Host memory bandwidth";
  return axis;
}

std::vector<Vertex> vertices_along(const Curve& curve, Metric metric) {
  std::vector<Vertex> vertices;
  for (const CurvePoint& reading : curve.readings) {
    if (const auto value = measure_of(metric, *reading.point, reading.time))
      vertices.push_back({reading.x, *value});
  }
  return vertices;
}

/// Adds a bar for each test's rate at its largest size, against the link's peak.
void add_transfer_bars(ChartSet& chart_set, const Run& run, const std::vector<CurveSet>& sets,
                       const std::vector<Overlay>& overlays) {
  Chart chart{.id = "transfers",
              .title = "Each test at its largest size",
              .x = transfer_axis(run, Metric::bandwidth)};
  chart.x.log = false;
  const std::vector<std::vector<CurveSet>> others = sets_of_each(overlays);
  double over_link = 0;
  for (const CurveSet* set : tests_to_draw(sets, chart_set.omitted)) {
    const CurvePoint& last = *last_rate_in(*set);
    const Path path = path_taken_by(set->workload);
    chart.bars.push_back({.row = set->title(),
                          .name = overlays.empty() ? path.name : "This run",
                          .color = overlays.empty() ? path.color : Color::blue,
                          .to = rate_in(last),
                          .label = rate_against_peak(run, *set, rate_in(last))});
    chart_set.anchor_row(run, chart.id, set->title(), *last.point);
    mark_link_peak(chart, run, set->workload);
    if (set->workload.limit == Limit::link) over_link = std::max(over_link, rate_in(last));
    for (std::size_t i = 0; i < overlays.size(); ++i) {
      const CurveSet* const other = same_test_in(others[i], *set);
      if (const CurvePoint* const theirs = other ? last_rate_in(*other) : nullptr)
        chart.bars.push_back({set->title() + " · " + overlays[i].name, overlays[i].name,
                              overlays[i].color, 0, rate_in(*theirs)});
    }
  }
  for (const Mark& mark : chart.marks) over_link = std::max(over_link, mark.x.value_or(0));
  // A copy within the device is fifty times as fast.
  if (over_link > 0) chart.x.most = 1.3 * over_link;
  if (!chart.bars.empty()) chart_set.charts.push_back(std::move(chart));
}

/// Adds a chart of sizes for each direction, which pinned and pageable memory share.
void add_transfer_curves(ChartSet& chart_set, const Run& run, const std::vector<CurveSet>& sets,
                         Metric metric, const std::vector<Overlay>& overlays) {
  const std::vector<std::vector<CurveSet>> others = sets_of_each(overlays);
  for (const CurveSet* set : tests_to_draw(sets, chart_set.omitted)) {
    const WorkloadInfo& test = set->workload;
    const bool has_direction = test.name.starts_with("h2d-") || test.name.starts_with("d2h-");
    const std::string title = has_direction
                                  ? join({test.name[0] == 'h' ? "To the device" : "From the device",
                                          format_coordinates(set->held)},
                                         ", ")
                                  : set->title();
    auto chart = std::ranges::find(chart_set.charts, title, &Chart::id);
    if (chart == chart_set.charts.end())
      chart = chart_set.charts.insert(chart, {.id = title,
                                              .title = join({title, test.accounting}, " · "),
                                              .x = x_axis_of(*set),
                                              .y = transfer_axis(run, metric)});
    if (metric == Metric::bandwidth) {
      chart->y.log = false;
      // Axes of one title share their range, which a copy within the device would flatten.
      if (!has_direction)
        chart->y.title = join({transfer_axis(run, metric).title, lower_case(test.title)}, ", ");
    }
    const Path path = path_taken_by(test);
    chart->series.push_back(
        {path.name, path.color, Stroke::solid, vertices_along(*set->truest(), metric)});
    chart_set.anchor(run, title, path.name, *set->truest());
    if (metric == Metric::bandwidth) mark_link_peak(*chart, run, test);
    for (std::size_t i = 0; i < overlays.size(); ++i) {
      if (const CurveSet* const other = same_test_in(others[i], *set))
        chart->series.push_back({fmt::format("{} · {}", path.name, overlays[i].name), path.color,
                                 Stroke::dotted, vertices_along(*other->truest(), metric)});
    }
  }
}

ChartSet bandwidth_job_charts(const AnalysedRun& analysed, const ChartChoice& wanted,
                              const std::vector<Overlay>& overlays) {
  const auto& [run, ranking, sets, is_live] = analysed;
  ChartChoice choice = resolved_choice(run, sets, ranking, wanted);
  if (choice.metric == Metric::error) choice.group = Grouping::timers;
  if (choice.group == Grouping::timers) return run_charts(run, sets, ranking, choice, overlays);
  ChartSet chart_set{.group = Grouping::kernels};
  if (choice.metric == Metric::bandwidth && choice.x.empty()) {
    add_transfer_bars(chart_set, run, sets, overlays);
  } else {
    add_transfer_curves(chart_set, run, sets, choice.metric, overlays);
  }
  return chart_set;
}

constexpr std::array kBandwidthSections{kPointTables, kPeerTables, kDeviceTables};

}  // namespace

constinit const JobReport kBandwidthReport{write_bandwidth_head, kBandwidthSections,
                                           bandwidth_job_charts};

}  // namespace syncscope
