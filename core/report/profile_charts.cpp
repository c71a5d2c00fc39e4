#include "core/report/profile_charts.h"

#include "core/model/kernel_names.h"
#include "core/report/profile_tables.h"
#include "core/report/sweep_chart.h"

namespace syncscope {
namespace {

Chart split_chart(const AuditReport& report) {
  Chart chart{.id = "split", .title = "Where the run's time went", .x = {"Time", Quantity::time}};
  for (const RunSplit& split : report.splits) {
    double from = 0;
    for (const SplitPart& part : kSplitParts) {
      const double to = from + (split.*part.time).count();
      chart.bars.push_back({split.at.empty() ? title_of(split) : format_coordinates(split.at),
                            part.name, part.color, from, to});
      from = to;
    }
  }
  return chart;
}

Chart totals_chart(const std::vector<KernelTotals>& kernels) {
  constexpr std::size_t kMostKernelBars = 8;
  Chart chart{.id = "kernels",
              .title = kernels.size() > kMostKernelBars
                           ? fmt::format("The {} longest of {} kernels and shapes", kMostKernelBars,
                                         kernels.size())
                           : "Kernels",
              .x = {"Time of all launches", Quantity::time}};
  const std::vector<std::string> labels = kernel_row_labels(kernels);
  for (std::size_t i = 0; i < std::min(kernels.size(), kMostKernelBars); ++i)
    chart.bars.push_back(
        {labels[i], kSplitParts[1].name, kSplitParts[1].color, 0, kernels[i].total.count()});
  return chart;
}

/// In each run a kernel stands for its shape that takes the most time, which is listed first.
std::vector<Chart> kernel_curves(const Run& run, const std::vector<KernelTotals>& kernels) {
  constexpr std::size_t kMostKernelCurves = 8;
  std::vector<std::string> names;
  for (const KernelTotals& kernel : kernels) {
    if (kernel.at == kernels.back().at && names.size() < kMostKernelCurves &&
        std::ranges::count(names, kernel.full_name) == 0)
      names.push_back(kernel.full_name);
  }
  const std::string title = "One launch of each kernel";
  Run sweep{.start = {.plan = run.start.plan,
                      .workloads = {{.name = title, .title = title, .size_unit = "n"}}}};
  std::map<std::pair<std::string, Coordinates>, int> shapes;
  for (const KernelTotals& kernel : kernels) {
    if (std::ranges::count(names, kernel.full_name) == 0 ||
        shapes[{kernel.full_name, kernel.at}]++ > 0)
      continue;
    // Each curve of a set is a timer's, so the kernel stands in for one.
    Point& point = sweep.points.emplace_back();
    point.workload = title;
    point.at = kernel.at;
    point.timer = kernel.full_name;
    point.summary = Summary{kernel.count, kernel.median};
  }
  std::vector<Chart> charts;
  for (const CurveSet& set : curve_sets(sweep)) {
    Chart& chart = charts.emplace_back(Chart{.id = "kernels/" + set.title(),
                                             .title = set.title(),
                                             .x = x_axis_of(set),
                                             .y = {"Time", Quantity::time, true},
                                             .names_ends = true});
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Curve* const curve = set.by_timer(names[i]);
      if (!curve) continue;
      Series& series =
          chart.series.emplace_back(Series{abridged(run.workload(names[i]).title), nth_color(i)});
      for (const CurvePoint& reading : curve->readings)
        series.vertices.push_back({reading.x, reading.time.count()});
    }
  }
  return charts;
}

/// The longest replayed kernels of the last run. None if none was replayed.
std::optional<Chart> replay_chart(const AuditReport& report) {
  constexpr std::size_t kMostReplayRows = 8;
  Chart chart{.id = "replays",
              .title = "In the program and replayed alone",
              .x = {"Time ÷ that of a replay with a hot cache", Quantity::ratio}};
  const std::vector<std::string> labels = kernel_row_labels(report.kernels);
  std::size_t rows = 0;
  for (const KernelTotals& kernel : report.kernels) {
    const Replay replay = kernel.replay.value_or(Replay{});
    if (kernel.at != report.kernels.back().at || !replay.difference || rows++ >= kMostReplayRows)
      continue;
    const std::string& row = labels[static_cast<std::size_t>(&kernel - report.kernels.data())];
    const Duration hot = std::max(replay.hot.value_or(Duration{}), Duration{1e-3});
    const auto dot = [&](const char* name, Color color, const std::optional<Duration>& time) {
      const double ratio = time.value_or(hot) / hot;
      return Bar{row, name, color, ratio, ratio, ratio, format_duration(time.value_or(hot))};
    };
    std::array dots{dot("Hot", Color::red, hot), dot("Cold", Color::sky, replay.cold),
                    dot("In the program", Color::black, replay.in_program)};
    // The last has the row's label, and lies on top of those that it agrees with.
    if (dots[1].to > 1.05 * dots[2].to) std::swap(dots[1], dots[2]);
    chart.bars.insert(chart.bars.end(), dots.begin(), dots.end());
  }
  return chart.bars.empty() ? std::nullopt : std::optional(chart);
}

}  // namespace

std::vector<std::string> kernel_row_labels(const std::vector<KernelTotals>& kernels) {
  const auto title_of_kernel = [](const KernelTotals& kernel) {
    return kernel.title.empty() ? abridged(kernel.name) : kernel.title;
  };
  std::map<std::pair<std::string, Coordinates>, int> namesakes;
  for (const KernelTotals& kernel : kernels) ++namesakes[{title_of_kernel(kernel), kernel.at}];
  std::map<std::pair<std::string, Coordinates>, int> uses;
  std::vector<std::string> labels;
  for (const KernelTotals& kernel : kernels) {
    std::string& label = labels.emplace_back(title_of_kernel(kernel));
    if (namesakes[{label, kernel.at}] > 1 && !kernel.grid.empty())
      label += fmt::format(", grid {}, block {}", kernel.grid, kernel.block);
    if (uses[{label, kernel.at}]++ > 0) label += ", " + format_duration(kernel.median) + " each";
    if (const int use = ++uses[{label + '\n', kernel.at}]; use > 1)
      label += fmt::format(" ({})", use);
  }
  return labels;
}

ChartSet profile_job_charts(const AnalysedRun& analysed, const ChartChoice& /*choice*/,
                            const std::vector<Overlay>& /*overlays*/) {
  const Run& run = analysed.run;
  if (!run.audit || run.audit->splits.empty()) return {};
  const AuditReport& report = *run.audit;
  std::vector<Chart> charts;
  if (const ProgramProfile* const profile = last_profile(run);
      !profile || !profile->loops.front().is_selected)
    charts.push_back(split_chart(report));
  if (report.kernels.empty()) return {.charts = std::move(charts)};
  if (report.kernels.back().at.empty()) {
    charts.push_back(totals_chart(report.kernels));
  } else {
    std::ranges::move(kernel_curves(run, report.kernels), std::back_inserter(charts));
  }
  if (auto replays = replay_chart(report)) charts.push_back(*std::move(replays));
  return {.charts = std::move(charts)};
}

}  // namespace syncscope
