#include "core/report/jobs/call.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/report/load_report.h"

namespace syncscope {
namespace {

std::string time_with_interval(const Point& point) {
  const Summary summary = point.summary.value_or(Summary{});
  return format_duration(summary.median, 4) +
         (summary.interval
              ? fmt::format("  (95%: {} to {})", format_duration(summary.interval->low, 4),
                            format_duration(summary.interval->high, 4))
              : "");
}

Table call_table(const Run& run, const CallTime& time) {
  constexpr std::array kLimits{"", "the GPU", "the host: in a loop, the GPU would wait for Python",
                               "the host and the GPU, about equally"};
  const bool is_on_gpu = time.limit != Bottleneck::unknown;
  Properties lines;
  if (time.truth) lines.emplace_back(is_on_gpu ? "GPU" : "Time", time_with_interval(*time.truth));
  const Soak* const soak = time.truth ? run.soak_of(*time.truth) : nullptr;
  if (soak && (soak->is_throttled() || time.truth->timer == "sustained")) {
    lines.emplace_back("Sustained", join({format_duration(soak->time.value_or(Duration{}), 4),
                                          sensor_cell(soak->sensors.sm_mhz, "MHz").text,
                                          sensor_cell(soak->sensors.watts, "W").text,
                                          sensor_cell(soak->joules(), "J").text},
                                         ", "));
  }
  if (time.host) lines.emplace_back("Host", time_with_interval(*time.host));
  if (is_on_gpu) lines.emplace_back("Limit", kLimits.at(static_cast<std::size_t>(time.limit)));
  if (time.truth)
    lines.emplace_back("Timer", fmt::format("{}, {}", time.truth->timer,
                                            format_plural(time.truth->samples.size(), "sample")));
  return table_of("", lines);
}

}  // namespace

Report call_report(const Run& run, const CallTime& time) {
  Report report = report_of(run);
  const bool is_idle = std::ranges::any_of(run.trial_results, &TrialResult::is_idle);
  report.headline =
      time.truth && time.truth->summary
          ? fmt::format("One call takes {}{}.", format_duration(time.truth->summary->median, 4),
                        time.limit != Bottleneck::unknown ? " on the GPU" : "")
          : "The callable has no GPU time.";
  if (time.truth)
    report.headline = join({report.headline, slowdown_sentence(run, *time.truth)}, " ");
  report.key_figures.clear();
  report.sections = {{kPointsSection, "Times",
                      [&run, time](Detail) { return unless_empty(call_table(run, time)); }}};
  // The caller is told both in other ways.
  std::erase_if(report.findings, [&](const Finding& finding) {
    return finding.id == "call-launches" || (is_idle && finding.id == "failed");
  });
  return report;
}

}  // namespace syncscope
